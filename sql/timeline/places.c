#include "sql/timeline/places.h"

#include "model/time.h"

/* For each time, the first chunk in [low, high) that starts then or later, or `high`. The searches go in
 * step and without branches. */
static void find_chunks(const struct spans *spans, size_t low, size_t high, int64_t ts, int64_t step,
                        int count, size_t *chunks)
{
    for (int i = 0; i < count; i++)
        chunks[i] = low;
    for (size_t left = high - low; left > 0; left /= 2) {
        for (int i = 0; i < count; i++)
            chunks[i] += (left + 1) / 2 * (spans->chunk_starts[chunks[i] + (left - 1) / 2] < ts + i * step);
    }
}

void places_find(const struct spans *spans, uint32_t from, uint32_t to, int64_t ts, int64_t step, int count,
                 uint32_t *places)
{
    const size_t low = chunk_from(from);
    size_t high = 0;
    size_t chunks[MOST_PLACES_SOUGHT];
    uint32_t ends[MOST_PLACES_SOUGHT];

    find_chunks(spans, low, chunk_from(to), ts + (count - 1) * step, 0, 1, &high);
    find_chunks(spans, low, high, ts, step, count, chunks);
    for (int i = 0; i < count; i++) {
        places[i] = chunks[i] > low ? (uint32_t)((chunks[i] - 1) * CHUNK) + 1 : from;
        ends[i] = (uint32_t)MIN_OF(chunks[i] * CHUNK, to);
        __builtin_prefetch(&spans->rows[places[i]]);
    }
    for (uint32_t stride = CHUNK / 2; stride > 0; stride /= 2) {
        for (int i = 0; i < count; i++) {
            if (ends[i] - places[i] >= stride)
                column_prefetch(spans->source.ts, spans->rows[places[i] + stride - 1]);
        }
        for (int i = 0; i < count; i++) {
            if (ends[i] - places[i] >= stride)
                places[i] += stride * (start_at(spans, places[i] + stride - 1) < ts + i * step);
        }
    }
}

uint32_t spans_neighbour(const struct spans *spans, uint32_t lane, int64_t ts, int64_t row, int direction)
{
    const uint32_t first = spans->lane_starts[lane];
    const uint32_t last = spans->lane_starts[lane + 1];
    uint32_t place = place_from(spans, first, last, ts);

    while (place < last && start_at(spans, place) == ts && spans->rows[place] < time_add(row, direction > 0))
        place++;
    if (direction > 0)
        return place < last ? spans->rows[place] : ROW_NONE;
    return place > first ? spans->rows[place - 1] : ROW_NONE;
}
