/* A loaded trace: every table, and the strings and args that their cells refer to. */
#pragma once

#include "model/args.h"
#include "model/event_fields.h"
#include "model/stats.h"
#include "model/table.h"
#include "model/tables/kernel.h"
#include "model/tables/perfetto.h"
#include "model/tables/system.h"
#include "model/tables/timeline.h"
#include "model/time.h"

#define TRACE_TABLES(TABLE) \
    SYSTEM_TABLES(TABLE) KERNEL_TABLES(TABLE) TIMELINE_TABLES(TABLE) PERFETTO_TABLES(TABLE)

#define AS_COLUMN_MEMBER(name, kind, flags, description) struct column name;
#define AS_NO_MEMBER(name, other, description)
#define AS_TABLE_STRUCT(name, COLUMNS, description) \
    struct name##_table {                           \
        uint32_t rows;                              \
        COLUMNS(AS_COLUMN_MEMBER, AS_NO_MEMBER)     \
    };
#define AS_TABLE_MEMBER(name, COLUMNS, description) struct name##_table name;

TRACE_TABLES(AS_TABLE_STRUCT)

struct trace {
    TRACE_TABLES(AS_TABLE_MEMBER)
    struct string_pool strings;
    struct arg_store args;
    struct event_fields event_fields;
    struct stat_counters stat_counters;
    struct map metadata_rows; /* from the name of a single-valued fact to its row */
    /* Kernel events that came before a window. Add it to a row of ftrace_event to get the number that the row
     * had while loading. */
    uint32_t dropped_events;
    bool is_window;           /* only a span of the file's time was loaded */
    int64_t start_ts, end_ts; /* as in trace_bounds; set by trace_freeze() */
    int64_t scheduling_end;   /* states and stays that never ended are known to last until then */
};

struct trace *trace_new(void);
/* Ends loading: fills `stats` and `trace_bounds`. After this any thread may read and none may write. */
void trace_freeze(struct trace *trace);
void trace_free(struct trace *trace);

/* The declared tables in turn; NULL after the last. */
const struct table_info *table_at(size_t index);
/* NULL if there is no such table or column. An alias gives its original. */
const struct table_info *table_find(const char *name);
const struct column_info *table_find_column(const struct table_info *table, const char *name);
/* The column that `column` is another name for, or itself. */
const struct column_info *column_original(const struct table_info *table, const struct column_info *column);

/* The first column with `flag`, or NULL. */
const struct column *table_column_with(const struct trace *trace, const struct table_info *table,
                                       enum column_flag flag);

static inline uint32_t table_rows(const struct trace *trace, const struct table_info *table)
{
    return *(const uint32_t *)((const char *)trace + table->offset);
}

static inline const struct column *table_column(const struct trace *trace, const struct table_info *table,
                                                const struct column_info *column)
{
    return (const struct column *)((const char *)trace + table->offset + column->offset);
}
