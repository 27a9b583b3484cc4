/* Finding and reading places in a lane. A lane's rows lie far apart in their table, so each read is a wait
 * for memory; these ask for many at once, which lets the waits overlap. */
#pragma once

#include "sql/timeline/spans.h"

enum {
    MOST_PLACES_SOUGHT = 64
};

/* The first chunk that starts at `place` or later. */
static inline size_t chunk_from(uint32_t place)
{
    return ((size_t)place + CHUNK - 1) / CHUNK;
}

static inline int64_t start_at(const struct spans *spans, uint32_t place)
{
    return column_get(spans->source.ts, spans->rows[place]);
}

static inline void places_prefetch(const struct spans *spans, const struct column *column, uint32_t from,
                                   uint32_t to)
{
    for (uint32_t place = from; place < to; place++)
        column_prefetch(column, spans->rows[place]);
}

/* For each of `count` times, `step` apart from `ts`: the first place in [from, to) that starts then or later,
 * or `to`. */
void places_find(const struct spans *spans, uint32_t from, uint32_t to, int64_t ts, int64_t step, int count,
                 uint32_t *places);

static inline uint32_t place_from(const struct spans *spans, uint32_t from, uint32_t to, int64_t ts)
{
    uint32_t place = to;

    places_find(spans, from, to, ts, 0, 1, &place);
    return place;
}
