/* What the user has picked. All screens and panes share one selection. */
#pragma once

#include "tui/app/rows.h"

enum link_kind {
    LINK_NONE,
    LINK_TIME,         /* a moment, or a span if dur > 0 */
    LINK_RANGE,        /* a span over some rows; id is the utid of the cursor's row, or -1 */
    LINK_SLICE,        /* id is slice.id */
    LINK_THREAD_STATE, /* thread_state.id */
    LINK_SCHED,        /* sched.id */
    LINK_COUNTER,      /* counter.id */
    LINK_THREAD,       /* utid */
    LINK_PROCESS,      /* upid */
    LINK_CPU,          /* the CPU's number */
    LINK_TRACK,        /* track.id */
};

/* A place to go. A slice, state, stay or sample needs only its id. A thread, process, CPU or track may
 * have a time too, and then what it was doing at that time is selected. */
struct link {
    enum link_kind kind;
    int64_t id;
    bool has_time;
    int64_t ts, dur;
};

#define LINK_TO(what, key) ((struct link){.kind = (what), .id = (key)})
#define LINK_AT(what, key, start, length) ((struct link){what, key, true, start, length})

/* A line of the timeline, named so that it can be found again after sorting or folding. */
struct line_key {
    int kind;
    int64_t id;
    int line; /* within its row */
};

struct selection {
    /* With its time filled in if it has one, and a dur that is never negative. LINK_NONE on a heading. */
    struct link item;
    int64_t cursor;   /* the time cursor */
    int64_t from, to; /* what the timeline shows */
    /* For LINK_RANGE, what its rows hold, as JSON arrays for json_each(). A folded row gives all that it
     * hides. Never NULL. */
    const char *utids, *cpus, *track_ids;
    /* The timeline's own: the cursor's line, and the corner where a range began. */
    struct line_key line, anchor_line;
    int64_t anchor;
};

/* The table that the id of such a link is a row of, or "". */
const char *link_table(enum link_kind kind);

/* The most exact place that a row's columns name: slice_id, thread_state_id, sched_id, counter_id, utid,
 * track_id, upid or cpu, with ts and dur. LINK_NONE if they name none. */
struct link link_of_row(const struct rows *rows, size_t row);
