/* Converts readings of any clock to the trace's time, through snapshots that read several clocks at once.
 *
 * A reading goes by the shortest chain of snapshots. At each link it uses the latest snapshot that is not
 * after it, or else the first. */
#pragma once

#include "model/trace.h"

struct clocks;
struct clock;

enum clock_id {
    CLOCK_ID_REALTIME = 1,
    CLOCK_ID_MONOTONIC = 3,
    CLOCK_ID_BOOTTIME = 6,
    CLOCK_ID_FILE = 11, /* the time line of a file that names no clock for itself */
};

enum {
    CLOCKS_PER_SNAPSHOT = 32
};

struct clock_reading {
    struct clock *clock;
    int64_t value;
    int64_t unit_ns;
    bool is_incremental; /* each later reading is the step from the one before it */
};

struct clocks *clocks_new(struct trace *trace);
void clocks_free(struct clocks *clocks);

/* `scope` is 0 for a clock of the whole machine, and otherwise names the one writer that uses this id.
 * The clock lives as long as `clocks`. */
struct clock *clocks_get(struct clocks *clocks, uint32_t id, uint32_t scope);

/* Makes `id` the trace's clock. Without effect once a reading has been converted. */
void clocks_choose(struct clocks *clocks, uint32_t id);
/* For a trace whose times lead to none of the usual clocks: takes the first machine-wide clock that any
 * snapshot read, or else `fallback`, to be the trace's time. */
void clocks_assume(struct clocks *clocks, struct clock *fallback);

/* Also adds the readings to the clock_snapshot table. A snapshot that makes no sense is counted. */
void clocks_add_snapshot(struct clocks *clocks, const struct clock_reading *readings, size_t count);

uint32_t clock_number(const struct clock *clock);
bool clock_is_incremental(const struct clock *clock);
/* False, changing nothing, if no snapshots lead from `clock` to the trace's clock. `ts` saturates. */
bool clocks_convert(struct clocks *clocks, struct clock *clock, int64_t reading, int64_t *ts);
