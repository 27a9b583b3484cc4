/* What the triage functions of one connection share. Each part is worked out when first needed. */
#pragma once

#include "sql/table_function.h"
#include "sql/triage/series.h"
#include "sql/triage/states.h"

/* One thread may write slices in several ways, such as trace markers and track events, each to a track. */
enum {
    MOST_STACKS = 3
};

struct stacks {
    struct series tracks[MOST_STACKS];
    size_t count;
};

struct thread_series {
    struct series states;
    struct stacks stacks; /* on its own tracks; the first has the most slices */
};

struct cpu_series {
    struct series stays, interrupts, softirqs, frequency;
};

struct analysis {
    const struct trace *trace;
    struct database *database;
    struct arena arena;

    /* What a look through the small tables finds. */
    struct thread_facts *threads; /* by utid */
    VECTOR(struct cpu_facts) cpus;
    uint32_t *main_threads; /* by upid */
    bool has_interrupts;    /* whether hardware interrupts were recorded */
    struct series events;

    uint8_t *state_classes;           /* by string id, plus 1 */
    struct column latest_completions; /* of the disk requests up to each one */
    struct series completions;
    VECTOR(struct kept_rows) kept;
};

/* For the package. */
void *analysis_open(const struct trace *trace);
void analysis_close(void *state);

/* The connection's analysis, ready for use. */
struct analysis *analysis_of_call(const struct table_call *call);
struct analysis *analysis_of_function(sqlite3_context *context);

/* Once the statement is cancelled these may give empty series. `utid` must be a row of the thread table. */
struct thread_series *analysis_thread(struct analysis *analysis, uint32_t utid);
/* NULL for a CPU that the trace says nothing about. */
struct cpu_series *analysis_cpu(struct analysis *analysis, int64_t cpu);
struct series analysis_slices(struct analysis *analysis, uint32_t track);
struct series analysis_samples(struct analysis *analysis, uint32_t track);

/* Of the innermost slices of the stacks, the one that began last. */
struct piece stacks_slice_at(struct stacks *stacks, const struct slice_table *slices, int64_t ts);

/* The first row of block_request that completed after `ts`. Later rows may have completed before. */
uint32_t analysis_first_request_after(struct analysis *analysis, int64_t ts);

static inline bool analysis_is_idle_thread(const struct analysis *analysis, uint32_t utid)
{
    return column_get(&analysis->trace->thread.is_idle, utid) == 1;
}

enum state_class analysis_classify(struct analysis *analysis, string_id state);

static inline enum state_class analysis_state_class(struct analysis *analysis, string_id state)
{
    const uint8_t known = analysis->state_classes[state];
    return known ? (enum state_class)(known - 1) : analysis_classify(analysis, state);
}

/* Runs `add_rows`. With no arguments it covers the whole trace, which the summary asks for several times, so
 * those rows are kept. Their texts must outlive the call. */
bool analysis_keep_rows(struct table_call *call, void (*add_rows)(struct table_call *call));

/* The row that an argument names, or ROW_NONE if it is NULL or the table has no such row. */
static inline uint32_t row_of_value(struct sql_value value, uint32_t rows)
{
    return value.type == SQLITE_INTEGER && value.integer >= 0 && value.integer < rows
               ? (uint32_t)value.integer
               : ROW_NONE;
}

/* An argument as a valid time, or `otherwise` if it is NULL. */
static inline int64_t time_of_value(struct sql_value value, int64_t otherwise)
{
    return value.type == SQLITE_INTEGER ? CLAMPED(value.integer, -TIME_MAX, TIME_MAX) : otherwise;
}
