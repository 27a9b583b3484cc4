/* Reads the spans of a table a block at a time, passing over blocks that lie outside a time range. */
#pragma once

#include "sql/triage/analysis.h"

struct time_range {
    int64_t from, to;
};

#define ALL_TIME ((struct time_range){-INT64_MAX, INT64_MAX})

/* Two arguments of a table function, either of which may be NULL for no limit. */
#define RANGE_ARGUMENTS                                            \
    {"range_start", SQL_INTEGER, "Count only the time from here"}, \
    {                                                              \
        "range_end", SQL_INTEGER, "And before here"                \
    }

static inline struct time_range range_of_arguments(const struct sql_value *arguments)
{
    const int64_t from = time_of_value(arguments[0], ALL_TIME.from);
    const int64_t to = time_of_value(arguments[1], ALL_TIME.to);

    return (struct time_range){from, MAX_OF(from, to)};
}

/* When only a window is loaded, the rows that cross its edges reach outside the trace's bounds. */
static inline int64_t time_in_trace(const struct trace *trace, int64_t ts)
{
    return CLAMPED(ts, trace->start_ts, trace->end_ts);
}

struct block_scan {
    const struct column *ts_column, *dur_column;
    uint32_t rows;
    struct time_range range;

    uint32_t next_block;
    uint32_t first, count; /* the rows that were read */
    int64_t ts[BLOCK_ROWS], dur[BLOCK_ROWS];
};

#define BLOCK_SCAN_OF(table, time_range)              \
    ((struct block_scan){.ts_column = &(table)->ts,   \
                         .dur_column = &(table)->dur, \
                         .rows = (table)->rows,       \
                         .range = (time_range)})

/* False after the last block. */
bool block_scan_next(struct block_scan *scan);

/* Another column of the rows that were read. */
static inline void block_scan_read(const struct block_scan *scan, const struct column *column,
                                   int64_t cells[BLOCK_ROWS])
{
    column_read_block(column, scan->first >> BLOCK_SHIFT, cells);
}

/* How much of a span lies in the range; negative if none of it does. An instant at the start is inside. */
static inline int64_t range_overlap(struct time_range range, int64_t ts, int64_t end)
{
    if (ts >= range.to || (end <= range.from && ts < range.from))
        return -1;
    return time_subtract(MIN_OF(end, range.to), MAX_OF(ts, range.from));
}
