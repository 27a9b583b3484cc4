/* Cuts a lane into cells, by sweeping along it from the edge of one cell to the next. */
#include "model/time.h"
#include "sql/timeline/places.h"

enum {
    TIME_SLOTS = SPAN_CLASS_COUNT + 1 /* the last is for SPAN_GONE, and is not used */
};

struct open_span {
    int64_t start, end;
    uint32_t place;
    enum span_class class;
};

struct sweep {
    const struct spans *spans;
    uint32_t first, last; /* the lane's places */
    bool overlaps, wants_best;

    int64_t edge;
    uint32_t place;                /* the first that starts at the edge or later */
    uint64_t before[TIME_SLOTS];   /* the durations of all the places before that one; they may wrap */
    VECTOR(struct open_span) open; /* those of the lane's that end after the edge, in order */
};

/* One cell while it is being added up. */
struct tally {
    uint64_t time[TIME_SLOTS];
    uint32_t best_place;
    int64_t best_rank;
    int64_t first_end; /* of the spans that reach into it */
};

static enum span_class class_at(const struct spans *spans, uint32_t place)
{
    const struct span_source *source = &spans->source;

    return source->state ? span_class_of(source, column_get(source->state, spans->rows[place])) : SPAN_BUSY;
}

static int64_t duration_at(const struct spans *spans, uint32_t place)
{
    const uint32_t row = spans->rows[place];

    return span_duration(&spans->source, row, column_get(spans->source.dur, row));
}

static void prefetch_amounts(const struct spans *spans, uint32_t from, uint32_t to)
{
    places_prefetch(spans, span_amounts(&spans->source), from, to);
    if (spans->source.state)
        places_prefetch(spans, spans->source.state, from, to);
}

static void offer(struct tally *tally, uint32_t place, int64_t rank)
{
    if (rank > tally->best_rank ||
        (rank == tally->best_rank && rank != INT64_MIN && place < tally->best_place)) {
        tally->best_rank = rank;
        tally->best_place = place;
    }
}

/* For a part of one chunk. It is read only if the chunk's best is outside it, and could win. */
static void offer_part(const struct spans *spans, struct tally *tally, uint32_t from, uint32_t to)
{
    const uint32_t chunk = from / CHUNK;

    if (from == to || peaks_leaf(&spans->ranks, chunk) < tally->best_rank)
        return;

    const uint32_t best = chunk * CHUNK + spans->best_in_chunk[chunk];

    if (best >= from && best < to) {
        offer(tally, best, peaks_leaf(&spans->ranks, chunk));
        return;
    }
    prefetch_amounts(spans, from, to);
    for (uint32_t place = from; place < to; place++)
        offer(tally, place,
              spans->source.dur ? span_rank(class_at(spans, place), duration_at(spans, place))
                                : sample_rank(column_get(spans->source.value, spans->rows[place])));
}

/* For places that lie wholly inside the cell. */
static void offer_whole(const struct spans *spans, struct tally *tally, uint32_t from, uint32_t to)
{
    const size_t first = chunk_from(from);
    const size_t end = to / CHUNK;

    if (first > end) {
        offer_part(spans, tally, from, to);
        return;
    }
    if (first < end) {
        const uint32_t highest = (uint32_t)peaks_highest(&spans->ranks, first, end);

        offer_part(spans, tally, highest * CHUNK, (uint32_t)MIN_OF(((size_t)highest + 1) * CHUNK, to));
    }
    offer_part(spans, tally, from, (uint32_t)(first * CHUNK));
    offer_part(spans, tally, (uint32_t)(end * CHUNK), to);
}

/* The nearest place to `place` before which the durations are known: `known`, or the start of a chunk. */
static uint32_t anchor_for(const struct sweep *sweep, uint32_t known, uint32_t place)
{
    const uint32_t below = MAX_OF(known, place / CHUNK * CHUNK);
    const size_t above = chunk_from(place) * CHUNK;

    return above <= sweep->last && above - place < place - below ? (uint32_t)above : below;
}

static void add_up_to(struct sweep *sweep, uint32_t end)
{
    const struct spans *spans = sweep->spans;
    const uint32_t anchor = anchor_for(sweep, sweep->place, end);

    if (anchor != sweep->place)
        memcpy(sweep->before, &spans->totals[(size_t)anchor / CHUNK * spans->class_count],
               spans->class_count * sizeof *sweep->before);
    for (uint32_t place = anchor; place < end; place++)
        sweep->before[class_at(spans, place)] += (uint64_t)duration_at(spans, place);
    for (uint32_t place = end; place < anchor; place++)
        sweep->before[class_at(spans, place)] -= (uint64_t)duration_at(spans, place);
    sweep->place = end;
}

/* None of them starts after `latest`, so the starts of the short ones need not be read. */
static void keep_open(struct sweep *sweep, uint32_t from, uint32_t to, int64_t latest)
{
    const struct spans *spans = sweep->spans;

    for (uint32_t place = from; place < to; place++) {
        const int64_t dur = duration_at(spans, place);

        if (dur <= time_subtract(sweep->edge, latest))
            continue;

        const int64_t start = start_at(spans, place);

        if (start + dur > sweep->edge)
            vector_push(&sweep->open, (struct open_span){start, start + dur, place, class_at(spans, place)});
    }
}

/* Adds the spans in [from, to) that end after the edge. Where spans overlap any of them may, and the tree of
 * ends tells in which chunks. */
static void find_open(struct sweep *sweep, uint32_t from, uint32_t to)
{
    const struct spans *spans = sweep->spans;
    const size_t end = chunk_from(to);

    if (from == to)
        return;
    if (!sweep->overlaps) {
        keep_open(sweep, to - 1, to, sweep->edge);
        return;
    }
    for (size_t chunk = from / CHUNK;
         (chunk = peaks_first_above(&spans->ends, chunk, end, sweep->edge)) < end; chunk++) {
        const uint32_t low = (uint32_t)MAX_OF(chunk * CHUNK, from);
        const uint32_t high = (uint32_t)MIN_OF((chunk + 1) * CHUNK, to);

        if (high < to)
            prefetch_amounts(spans, low, high);
        keep_open(sweep, low, high, high < to ? spans->chunk_starts[chunk + 1] : sweep->edge);
    }
}

/* Counts the spans that reach into the cell, and keeps those that reach through it. */
static void carry_open(struct sweep *sweep, struct tally *tally, int64_t from)
{
    size_t kept = 0;

    for (size_t i = 0; i < sweep->open.count; i++) {
        const struct open_span span = sweep->open.items[i];
        const int64_t time = MIN_OF(span.end, sweep->edge) - from;

        tally->time[span.class] += (uint64_t)time;
        tally->first_end = MIN_OF(tally->first_end, span.end);
        offer(tally, span.place, span_rank(span.class, time));
        if (span.end > sweep->edge)
            sweep->open.items[kept++] = span;
    }
    sweep->open.count = kept;
}

static bool has_time(const struct tally *tally)
{
    uint64_t any = 0;

    for (int class = 0; class < SPAN_CLASS_COUNT; class ++)
        any |= tally->time[class];
    return any != 0;
}

/* The places up to `end` start in the cell. All count in full, less what the open ones have beyond it. */
static void sweep_spans(struct sweep *sweep, struct tally *tally, int64_t from, uint32_t end)
{
    uint32_t inside = sweep->place;

    carry_open(sweep, tally, from);

    const size_t carried = sweep->open.count;

    find_open(sweep, inside, end);
    for (int class = 0; class < SPAN_CLASS_COUNT; class ++)
        tally->time[class] -= sweep->before[class];
    add_up_to(sweep, end);
    for (int class = 0; class < SPAN_CLASS_COUNT; class ++)
        tally->time[class] += sweep->before[class];
    for (size_t i = carried; i < sweep->open.count; i++) {
        const struct open_span *span = &sweep->open.items[i];

        tally->time[span->class] -= (uint64_t)(span->end - sweep->edge);
        offer(tally, span->place, span_rank(span->class, sweep->edge - span->start));
    }
    /* Only its best tells a cell that holds spans of no length from an empty one. */
    if (!sweep->wants_best && has_time(tally))
        return;
    for (size_t i = carried; i < sweep->open.count; inside = sweep->open.items[i++].place + 1)
        offer_whole(sweep->spans, tally, inside, sweep->open.items[i].place);
    offer_whole(sweep->spans, tally, inside, end);
}

static void sweep_samples(struct sweep *sweep, struct tally *tally, int64_t from, uint32_t end)
{
    const uint32_t inside = sweep->place;
    const bool is_carried = inside > sweep->first && (inside == end || start_at(sweep->spans, inside) > from);

    offer_whole(sweep->spans, tally, inside - is_carried, end);
    sweep->place = end;
}

/* Starts to fetch what the sweep will read at each of these edges. */
static void prefetch_edges(const struct sweep *sweep, const uint32_t *places, int count)
{
    const struct spans *spans = sweep->spans;
    uint32_t known = sweep->place;

    for (int i = 0; i < count; known = places[i++]) {
        const uint32_t place = places[i];
        const uint32_t anchor = spans->source.dur ? anchor_for(sweep, known, place) : place;

        if (place == known)
            continue;

        const uint32_t tail = sweep->overlaps ? MAX_OF(known, (place - 1) / CHUNK * CHUNK) : place - 1;

        __builtin_prefetch(&spans->totals[(size_t)anchor / CHUNK * spans->class_count]);
        prefetch_amounts(spans, MIN_OF(anchor, tail), MAX_OF(anchor, place));
        if (sweep->overlaps) {
            places_prefetch(spans, spans->source.ts, tail, place);
            peaks_prefetch(&spans->ends, place / CHUNK);
        }
        if (sweep->wants_best) {
            peaks_prefetch(&spans->ranks, place / CHUNK);
            __builtin_prefetch(&spans->best_in_chunk[place / CHUNK]);
        }
    }
}

static struct sweep start_sweep(const struct spans *spans, const struct cells_wanted *wanted)
{
    struct sweep sweep = {spans,
                          spans->lane_starts[wanted->lane],
                          spans->lane_starts[wanted->lane + 1],
                          .overlaps = spans->lane_overlaps && spans->lane_overlaps[wanted->lane],
                          .wants_best = !wanted->without_rows || !spans->source.dur,
                          .edge = wanted->start};
    const uint32_t place = place_from(spans, sweep.first, sweep.last, wanted->start);

    if (spans->source.dur) {
        add_up_to(&sweep, place);
        find_open(&sweep, sweep.first, place);
    }
    sweep.place = place;
    return sweep;
}

/* Sweeps over the cell whose places end at `end`, and those after it that are alike, up to `most`. The
 * result's `row` is still a place. False if they are empty. */
static bool sweep_cells(struct sweep *sweep, int64_t step, uint32_t end, int most, struct span_cell *cell)
{
    const int64_t from = sweep->edge;
    struct tally tally = {.best_rank = INT64_MIN, .first_end = INT64_MAX};

    cell->width = 1;
    cell->events = end - sweep->place;
    sweep->edge += step;
    (sweep->spans->source.dur ? sweep_spans : sweep_samples)(sweep, &tally, from, end);
    if (cell->events == 0) {
        const int64_t change =
            MIN_OF(tally.first_end, end < sweep->last ? start_at(sweep->spans, end) : INT64_MAX);

        cell->width = (int)MAX_OF(MIN_OF(time_subtract(change, from) / step, most), 1);
        sweep->edge = from + cell->width * step;
        /* Drops the spans that end just where the last of those cells does. */
        carry_open(sweep, &(struct tally){0}, from);
    }
    for (int class = 0; class < SPAN_CLASS_COUNT; class ++)
        cell->time[class] = (int64_t)MIN_OF(tally.time[class], (uint64_t)INT64_MAX);
    cell->row = tally.best_place;
    return tally.best_rank != INT64_MIN || has_time(&tally);
}

/* Places become rows all at once, so that the waits for them, and for what the caller reads next, overlap. */
static void look_up_rows(const struct spans *spans, struct span_cell *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cells[i].row = spans->rows[cells[i].row];
    for (size_t i = 0; i < count; i++) {
        column_prefetch(spans->source.ts, cells[i].row);
        column_prefetch(span_amounts(&spans->source), cells[i].row);
        if (spans->source.label)
            column_prefetch(spans->source.label, cells[i].row);
    }
}

size_t spans_cells(const struct spans *spans, const struct cells_wanted *wanted, struct span_cell *out)
{
    struct sweep sweep = start_sweep(spans, wanted);
    size_t written = 0;

    for (int cell = 0; cell < wanted->count;) {
        const int batch = cell;
        const int count = MIN_OF(wanted->count - batch, (int)MOST_PLACES_SOUGHT);
        uint32_t ends[MOST_PLACES_SOUGHT];

        places_find(spans, sweep.place, sweep.last, sweep.edge + wanted->step, wanted->step, count, ends);
        prefetch_edges(&sweep, ends, count);
        while (cell < batch + count) {
            struct span_cell *next = &out[written];

            next->cell = cell;
            written += sweep_cells(&sweep, wanted->step, ends[cell - batch], wanted->count - cell, next);
            cell += next->width;
        }
    }
    if (!wanted->without_rows)
        look_up_rows(spans, out, written);
    vector_free(&sweep.open);
    return written;
}
