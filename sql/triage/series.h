/* The rows of one thread, track or CPU in time order, and what they hold at a given moment. */
#pragma once

#include "model/trace.h"

struct series {
    const struct column *ts, *dur; /* `dur` is NULL for counter samples */
    const uint32_t *rows;          /* NULL for all the rows of the table */
    uint32_t count;
    /* The last answer, and the times for which it holds. A look-up costs the logarithm of its distance from
     * here. */
    uint32_t finger;
    int64_t finger_from, finger_until;
    int64_t clear_from, clear_until; /* a time that is known to have no slices */
};

/* What lies at a moment, and the later moment at which that may change. */
struct piece {
    uint32_t row; /* ROW_NONE in a gap */
    int64_t until;
};

static inline uint32_t series_row(const struct series *series, uint32_t place)
{
    return place >= series->count ? ROW_NONE : series->rows ? series->rows[place] : place;
}

/* The place of a row that the series holds. */
uint32_t series_place_of(const struct series *series, uint32_t row);

uint32_t series_move_finger(struct series *series, int64_t ts);

/* How many of the rows begin at or before `ts`. */
static inline uint32_t series_seek(struct series *series, int64_t ts)
{
    return ts >= series->finger_from && ts < series->finger_until ? series->finger
                                                                  : series_move_finger(series, ts);
}

/* For rows that follow one another: states, stays and samples. The last row, if its end is unknown, goes on
 * for ever. Any other row with an unknown end marks lost events, and so is a gap. */
struct piece series_piece_at(struct series *series, int64_t ts);

/* For the slices of a track: the innermost. */
struct piece series_slice_at(struct series *series, const struct slice_table *slices, int64_t ts);

/* INT64_MAX if the slice never ended. */
int64_t slice_end(const struct slice_table *slices, uint32_t slice);
