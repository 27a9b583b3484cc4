/* Keeps only the rows that matter to a span of time, while a trace loads.
 *
 * Trackers see every event and write rows as usual, so names and the states at both edges are those of a full
 * load. Behind them a sweep empties the rows that are over and outside the window, which then take next to no
 * memory. At the end the rows that are left are renumbered. A row that crosses an edge is kept whole. */
#pragma once

#include "model/error.h"
#include "model/trace.h"

struct window_edge {
    enum {
        EDGE_NONE,
        EDGE_SINCE_START,
        EDGE_TIMESTAMP
    } kind;
    int64_t ns;
};

struct window_edges {
    struct window_edge from, to;
};

struct window;

struct window *window_new(struct trace *trace, struct window_edges edges);
/* Call often while loading. A tracker may still write to a row that was swept, and reads CELL_NULL from it.
 */
void window_sweep(struct window *window);
/* After the last row, before trace_freeze(). Fails if the window and the trace have no time in common. */
bool window_finish(struct window *window, struct error *err);
void window_free(struct window *window);
