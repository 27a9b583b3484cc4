/* What the sweep (window.c) and the final renumbering (window_finish.c) share. */
#pragma once

#include "model/bounds.h"
#include "model/window.h"

struct swept_table {
    const struct table_info *info;
    const struct column *starts, *durations, *keys; /* each may be NULL */
    VECTOR(uint32_t) last_before; /* by key: the last row up to the window's start, plus 1 */
    VECTOR(uint32_t) unsettled;   /* blocks that hold open rows outside the window */
    uint32_t seen_blocks;
    VECTOR(uint32_t) kept; /* at the end: the old numbers of the rows that stay */
};

/* Of one event type's rows of fields. Those that stay are neighbours, as events are in time order. */
struct field_rows {
    uint32_t first_kept, end_of_kept, seen, swept_blocks;
};

struct window {
    struct trace *trace;
    struct window_edges edges;
    struct time_span span;  /* set by window_place() */
    struct time_span whole; /* of the trace, as it was then */
    VECTOR(struct swept_table) tables;
    VECTOR(struct field_rows) fields; /* by event type */
};

/* An open row has no end yet, so its tracker may still need it. */
enum fate {
    ROW_GOES,
    ROW_OPEN_AFTER,
    ROW_OPEN_BEFORE,
    ROW_STAYS
};

/* Turns the edges into times, once. It waits for the first sweep, as the trace's start is known by then. */
void window_place(struct window *window);
/* Must have seen a row before its fate is asked. */
void window_note_series(const struct window *window, struct swept_table *table, uint32_t end_row);
enum fate window_fate(const struct window *window, const struct swept_table *table, uint32_t row);

static inline struct column *window_column(struct window *window, const struct swept_table *table,
                                           const struct column_info *column)
{
    return (struct column *)table_column(window->trace, table->info, column);
}
