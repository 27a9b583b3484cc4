/* Intersects two lists of spans of time.
 *
 * A span covers ts up to but not including ts + dur. One with no length, or with a negative dur, is an
 * instant: it meets the spans that cover its ts or start there. Spans of one list may overlap each other. */
#pragma once

#include "sql/database.h"

struct span {
    int64_t ts, dur;
    int64_t reach; /* the latest end of this span and those before it */
};

/* In order of ts. All zeros is an empty list. */
struct span_list {
    struct span *items;
    size_t count, capacity;
};

void span_list_add(struct span_list *list, int64_t ts, int64_t dur);

enum span_side {
    SPAN_LEFT,
    SPAN_RIGHT,
    SPAN_SIDES
};

#define SPAN_NONE SIZE_MAX

struct span_piece {
    int64_t ts, dur;
    size_t of[SPAN_SIDES]; /* the span on each side, or SPAN_NONE */
};

struct piece_list {
    struct span_piece *items;
    size_t count, capacity;
};

/* Replaces `pieces`, in order of ts, with where each pair of spans meets, and for each side that
 * `keeps_gaps`, with the parts of its spans that meet nothing. It stops early if the database is cancelled.
 */
void spans_join(const struct span_list sides[SPAN_SIDES], const bool keeps_gaps[SPAN_SIDES],
                struct piece_list *pieces, const struct database *database);
