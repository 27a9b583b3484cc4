#include "sql/timeline/spans.h"

#include "model/time.h"

enum {
    CELLS_FETCHED = 16
};

/* One cell while it is being added up. */
struct tally {
    const struct spans *spans;
    int64_t from, to;
    uint64_t time[SPAN_CLASS_COUNT + 1]; /* the last is for SPAN_GONE, and is not used */
    uint32_t best_place;
    int64_t best_rank;
    int64_t first_end; /* of the spans that were counted one by one */
};

static int64_t start_at(const struct spans *spans, uint32_t place)
{
    return column_get(spans->source.ts, spans->rows[place]);
}

static enum span_class class_at(const struct spans *spans, uint32_t place)
{
    const struct span_source *source = &spans->source;

    return source->state ? span_class_of(source, column_get(source->state, spans->rows[place])) : SPAN_BUSY;
}

/* A lane's rows lie far apart in their table. Reading them all before deciding anything lets the waits for
 * memory overlap. */
static void gather(const struct spans *spans, const struct column *column, uint32_t from, uint32_t to,
                   int64_t *cells)
{
    for (uint32_t place = from; place < to; place++)
        column_prefetch(column, spans->rows[place]);
    for (uint32_t place = from; place < to; place++)
        *cells++ = column_get(column, spans->rows[place]);
}

static size_t chunk_from(uint32_t place)
{
    return ((size_t)place + CHUNK - 1) / CHUNK;
}

/* Narrows [*from, *to) to less than a chunk that still holds the first place to start at `ts` or later, or
 * ends at it. */
static void narrow_to_chunk(const struct spans *spans, uint32_t *from, uint32_t *to, int64_t ts)
{
    for (size_t low = chunk_from(*from), high = chunk_from(*to); low < high;) {
        const size_t middle = low + (high - low) / 2;

        if (spans->chunk_starts[middle] < ts) {
            low = middle + 1;
            *from = (uint32_t)(middle * CHUNK) + 1;
        } else {
            high = middle;
            *to = (uint32_t)(middle * CHUNK);
        }
    }
}

/* The first place in [from, to) that starts at `ts` or later, or `to`. */
static uint32_t first_from(const struct spans *spans, uint32_t from, uint32_t to, int64_t ts)
{
    narrow_to_chunk(spans, &from, &to, ts);
    /* Two rounds of three reads, whose waits for memory overlap, find the place in the chunk. */
    for (uint32_t stride = CHUNK / 4; stride > 0; stride /= 4) {
        const uint32_t end = MIN_OF(to, from + 3 * stride);
        uint32_t earlier = 0;

        for (uint32_t place = from + stride - 1; place < end; place += stride)
            column_prefetch(spans->source.ts, spans->rows[place]);
        for (uint32_t place = from + stride - 1; place < end; place += stride)
            earlier += start_at(spans, place) < ts;
        from += earlier * stride;
    }
    return from;
}

static void offer(struct tally *tally, uint32_t place, int64_t rank)
{
    if (rank > tally->best_rank ||
        (rank == tally->best_rank && rank != INT64_MIN && place < tally->best_place)) {
        tally->best_rank = rank;
        tally->best_place = place;
    }
}

enum scan {
    SCAN_ADD_AND_OFFER,
    SCAN_ADD,
    SCAN_TAKE_AWAY
};

/* For up to two chunks of places, each counted at its full length. */
static void scan_whole(struct tally *tally, uint32_t from, uint32_t to, enum scan scan)
{
    const struct spans *spans = tally->spans;
    const struct span_source *source = &spans->source;
    int64_t amounts[2 * CHUNK];
    int64_t states[2 * CHUNK] = {0};

    gather(spans, source->dur ? source->dur : source->value, from, to, amounts);
    if (source->state)
        gather(spans, source->state, from, to, states);
    for (uint32_t place = from; place < to; place++) {
        if (!source->dur) {
            offer(tally, place, sample_rank(amounts[place - from]));
            continue;
        }

        const int64_t dur = span_duration(source, spans->rows[place], amounts[place - from]);
        const enum span_class class = span_class_of(source, states[place - from]);

        tally->time[class] += (uint64_t)(scan == SCAN_TAKE_AWAY ? -dur : dur);
        if (scan == SCAN_ADD_AND_OFFER)
            offer(tally, place, span_rank(class, dur));
    }
}

static void add_chunks(struct tally *tally, size_t first, size_t end)
{
    const struct spans *spans = tally->spans;

    for (unsigned class = 0; class < spans->class_count; class ++)
        tally->time[class] += spans->totals[end * spans->class_count + class] -
                              spans->totals[first * spans->class_count + class];
}

/* For a part of one chunk. Each place read is a wait for memory, so when none of them can be the best, only
 * the smaller of the part and the rest of its chunk is read. */
static void add_ragged_end(struct tally *tally, uint32_t from, uint32_t to)
{
    const struct spans *spans = tally->spans;
    const uint32_t chunk = from / CHUNK;

    if (from == to)
        return;
    if (peaks_leaf(&spans->ranks, chunk) >= tally->best_rank) {
        scan_whole(tally, from, to, SCAN_ADD_AND_OFFER);
    } else if (spans->source.dur && to - from <= CHUNK / 2) {
        scan_whole(tally, from, to, SCAN_ADD);
    } else if (spans->source.dur) {
        add_chunks(tally, chunk, chunk + 1);
        scan_whole(tally, chunk * CHUNK, from, SCAN_TAKE_AWAY);
        scan_whole(tally, to, MIN_OF((chunk + 1) * CHUNK, spans->lane_starts[spans->source.lane_count]),
                   SCAN_TAKE_AWAY);
    }
}

/* For places that lie wholly inside the cell. */
static void add_whole(struct tally *tally, uint32_t from, uint32_t to)
{
    const struct spans *spans = tally->spans;
    const size_t first = chunk_from(from);
    const size_t end = to / CHUNK;

    if (first >= end) {
        scan_whole(tally, from, to, SCAN_ADD_AND_OFFER);
        return;
    }

    const size_t highest = peaks_highest(&spans->ranks, first, end);

    add_chunks(tally, first, end);
    offer(tally, (uint32_t)(highest * CHUNK) + spans->best_in_chunk[highest],
          peaks_leaf(&spans->ranks, highest));
    add_ragged_end(tally, from, (uint32_t)(first * CHUNK));
    add_ragged_end(tally, (uint32_t)(end * CHUNK), to);
}

/* For up to a chunk of spans that may reach out of the cell, or end before it. */
static void add_parts(struct tally *tally, uint32_t from, uint32_t to)
{
    const struct spans *spans = tally->spans;
    int64_t starts[CHUNK];
    int64_t durations[CHUNK];

    gather(spans, spans->source.ts, from, to, starts);
    gather(spans, spans->source.dur, from, to, durations);
    for (uint32_t place = from; place < to; place++) {
        const int64_t start = starts[place - from];
        const int64_t end =
            start + span_duration(&spans->source, spans->rows[place], durations[place - from]);

        if (end <= tally->from && start < tally->from)
            continue;

        const int64_t time = MIN_OF(end, tally->to) - MAX_OF(start, tally->from);
        const enum span_class class = class_at(spans, place);

        tally->time[class] += (uint64_t)time;
        tally->first_end = MIN_OF(tally->first_end, end);
        offer(tally, place, span_rank(class, time));
    }
}

/* Where spans overlap, any earlier one may reach into a cell, and any in it may reach out. The tree of ends
 * tells which chunks hold such spans. Those are counted one by one, and the stretches between them whole. */
struct chunk_list {
    VECTOR(size_t) chunks;
};

static void list_chunk(void *context, size_t chunk)
{
    struct chunk_list *list = context;

    vector_push(&list->chunks, chunk);
}

static void add_reaching(struct tally *tally, uint32_t from, uint32_t to, bool are_inside,
                         struct chunk_list *list)
{
    uint32_t done = from;

    list->chunks.count = 0;
    if (from < to)
        peaks_visit_above(&tally->spans->ends, from / CHUNK, chunk_from(to),
                          are_inside ? tally->to : tally->from, list_chunk, list);
    for (size_t i = 0; i < list->chunks.count; i++) {
        const uint32_t first = (uint32_t)MAX_OF(list->chunks.items[i] * CHUNK, from);

        if (are_inside)
            add_whole(tally, done, first);
        done = (uint32_t)MIN_OF((list->chunks.items[i] + 1) * CHUNK, to);
        add_parts(tally, first, done);
    }
    if (are_inside)
        add_whole(tally, done, to);
}

/* The places from `inside` to `end` start in the cell, and those from `first` before it. */
static void add_up(struct tally *tally, uint32_t first, uint32_t inside, uint32_t end,
                   struct chunk_list *list)
{
    const struct spans *spans = tally->spans;

    if (!spans->source.dur) {
        const bool is_carried = inside > first && (inside == end || start_at(spans, inside) > tally->from);

        add_whole(tally, inside - is_carried, end);
    } else if (spans->ends.nodes) {
        add_reaching(tally, first, inside, false, list);
        add_reaching(tally, inside, end, true, list);
    } else {
        if (inside > first)
            add_parts(tally, inside - 1, inside);
        if (inside < end) {
            add_whole(tally, inside, end - 1);
            add_parts(tally, end - 1, end);
        }
    }
}

/* Starts to fetch what the next few cells will read at their ends, so that all the waits overlap. */
static void fetch_cell_ends(const struct spans *spans, uint32_t from, uint32_t last, int64_t start,
                            int64_t step, int count)
{
    const struct span_source *source = &spans->source;
    size_t chunks[CELLS_FETCHED];
    size_t found = 0;

    for (int cell = 1; cell <= MIN_OF(count, CELLS_FETCHED); cell++) {
        uint32_t to = last;

        narrow_to_chunk(spans, &from, &to, start + cell * step);
        if (from / CHUNK < last / CHUNK && (found == 0 || chunks[found - 1] != from / CHUNK)) {
            chunks[found++] = from / CHUNK;
            __builtin_prefetch(&spans->rows[from]);
            __builtin_prefetch(&spans->totals[from / CHUNK * spans->class_count]);
            __builtin_prefetch(&spans->ranks.nodes[spans->ranks.count + from / CHUNK]);
        }
    }
    for (size_t i = 0; i < found; i++) {
        for (const uint32_t *row = &spans->rows[chunks[i] * CHUNK];
             row < &spans->rows[(chunks[i] + 1) * CHUNK]; row++) {
            column_prefetch(source->ts, *row);
            column_prefetch(source->dur ? source->dur : source->value, *row);
        }
    }
}

size_t spans_cells(const struct spans *spans, uint32_t lane, int64_t start, int64_t step, int count,
                   struct span_cell *out)
{
    const uint32_t first = spans->lane_starts[lane];
    const uint32_t last = spans->lane_starts[lane + 1];
    struct chunk_list list = {0};
    uint32_t inside = first_from(spans, first, last, start);
    size_t written = 0;

    for (int cell = 0, fetched = 0; cell < count;) {
        const int64_t from = start + cell * step;

        if (cell >= fetched) {
            fetch_cell_ends(spans, inside, last, from, step, count - cell);
            fetched = cell + CELLS_FETCHED;
        }
        struct tally tally = {spans, from, from + step, .best_rank = INT64_MIN, .first_end = INT64_MAX};
        const uint32_t end = first_from(spans, inside, last, tally.to);
        struct span_cell result = {cell, 1, end - inside, .row = ROW_NONE};

        add_up(&tally, first, inside, end, &list);
        if (inside == end) {
            const int64_t change = MIN_OF(tally.first_end, end < last ? start_at(spans, end) : INT64_MAX);

            result.width = (int)MAX_OF(MIN_OF(time_subtract(change, from) / step, count - cell), 1);
        }
        for (int class = 0; class < SPAN_CLASS_COUNT; class ++)
            result.time[class] = (int64_t)MIN_OF(tally.time[class], (uint64_t)INT64_MAX);
        if (tally.best_rank != INT64_MIN) {
            result.row = tally.best_place;
            __builtin_prefetch(&spans->rows[tally.best_place]);
            out[written++] = result;
        }
        cell += result.width;
        inside = end;
    }
    /* Places become rows only now, so that the waits for them, and for what the caller reads next, overlap.
     */
    for (struct span_cell *cell = out; cell < out + written; cell++) {
        cell->row = spans->rows[cell->row];
        column_prefetch(spans->source.ts, cell->row);
        column_prefetch(spans->source.dur ? spans->source.dur : spans->source.value, cell->row);
    }
    vector_free(&list.chunks);
    return written;
}

uint32_t spans_neighbour(const struct spans *spans, uint32_t lane, int64_t ts, int64_t row, int direction)
{
    const uint32_t first = spans->lane_starts[lane];
    const uint32_t last = spans->lane_starts[lane + 1];
    uint32_t place = first_from(spans, first, last, ts);

    while (place < last && start_at(spans, place) == ts && spans->rows[place] < time_add(row, direction > 0))
        place++;
    if (direction > 0)
        return place < last ? spans->rows[place] : ROW_NONE;
    return place > first ? spans->rows[place - 1] : ROW_NONE;
}
