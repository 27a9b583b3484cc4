#include "sql/timeline/places.h"

enum {
    MOST_COLUMNS = 6,
    LANES_THAT_STAY_CACHED = 2048,
    ROWS_AHEAD = 12
};

/* One block of a table. A column is unpacked once, however many summaries read it. */
struct block {
    uint32_t index, count;
    size_t column_count;
    const struct column *columns[MOST_COLUMNS];
    int64_t cells[MOST_COLUMNS][BLOCK_ROWS];
    uint32_t lanes[BLOCK_ROWS];
};

struct lane_progress {
    int64_t last_start, last_end;
    uint32_t next_place;
    bool overlaps;
};

struct builder {
    struct spans spans;
    struct lane_progress *lanes;
    bool is_unsorted;
};

static void turn_to_block(struct block *block, uint32_t rows, uint32_t index)
{
    block->index = index;
    block->count = rows_in_block(rows, index);
    block->column_count = 0;
}

static const int64_t *cells_of(struct block *block, const struct column *column)
{
    for (size_t i = 0; i < block->column_count; i++) {
        if (block->columns[i] == column)
            return block->cells[i];
    }
    block->columns[block->column_count] = column;
    column_read_block(column, block->index, block->cells[block->column_count]);
    return block->cells[block->column_count++];
}

static const uint32_t *deal(struct block *block, const struct span_source *source)
{
    const int64_t *keys = cells_of(block, source->key);
    const int64_t *offsets = source->offset ? cells_of(block, source->offset) : NULL;
    const uint32_t *lane_of_key = source->lane_of_key;
    const uint32_t count = block->count;
    uint32_t *lanes = block->lanes;

    for (uint32_t i = 0; i < count; i++)
        lanes[i] = lane_of_key ? lane_of_key[keys[i]] : (uint32_t)keys[i];
    for (uint32_t i = 0; offsets && i < count; i++)
        lanes[i] += (uint32_t)offsets[i] * (lanes[i] != ROW_NONE);
    for (uint32_t i = 0; source->is_wanted && i < count; i++)
        lanes[i] |= ROW_NONE * !source->is_wanted[block->index * BLOCK_ROWS + i];
    return lanes;
}

/* ROW_NONE plus 1 is 0, so the rows that are left out are counted in the first slot, which is cleared later.
 */
static void count_rows(struct builder *builder, struct block *block)
{
    const uint32_t *lanes = deal(block, &builder->spans.source);
    uint32_t *counts = builder->spans.lane_starts;

    for (uint32_t i = 0, count = block->count; i < count; i++)
        counts[lanes[i] + 1]++;
}

static uint32_t chunk_count(const struct spans *spans)
{
    return (uint32_t)chunk_from(spans->lane_starts[spans->source.lane_count]);
}

static void start_summaries(struct builder *builder)
{
    struct spans *spans = &builder->spans;

    free(spans->totals);
    free(spans->best_in_chunk);
    peaks_free(&spans->ranks);
    peaks_free(&spans->ends);
    spans->totals =
        memory_zeroed(((size_t)chunk_count(spans) + 1) * spans->class_count, sizeof *spans->totals);
    peaks_init(&spans->ranks, chunk_count(spans));
    spans->best_in_chunk = memory_zeroed(chunk_count(spans), 1);
    if (spans->source.dur && !spans->source.state)
        peaks_init(&spans->ends, chunk_count(spans));
    for (uint32_t lane = 0; lane < spans->source.lane_count; lane++)
        builder->lanes[lane] = (struct lane_progress){INT64_MIN, INT64_MIN, spans->lane_starts[lane], false};
}

static void lay_out_lanes(struct builder *builder)
{
    struct spans *spans = &builder->spans;

    spans->lane_starts[0] = 0;
    for (uint32_t lane = 0; lane < spans->source.lane_count; lane++)
        spans->lane_starts[lane + 1] += spans->lane_starts[lane];
    spans->rows = memory_allocate(spans->lane_starts[spans->source.lane_count], sizeof *spans->rows);
    spans->chunk_starts = memory_allocate(chunk_count(spans), sizeof *spans->chunk_starts);
    builder->lanes = memory_allocate(spans->source.lane_count, sizeof *builder->lanes);
    start_summaries(builder);
}

/* Of equal ranks the first stays. A chunk that lanes share is filled out of order, but each lane's part is in
 * order. */
static inline void rank_place(struct spans *spans, uint32_t place, int64_t rank)
{
    uint8_t *best = &spans->best_in_chunk[place / CHUNK];

    *best = rank > peaks_leaf(&spans->ranks, place / CHUNK) ? place % CHUNK : *best;
    peaks_raise(&spans->ranks, place / CHUNK, rank);
}

/* Puts a row in its lane's next place. `amount` is its dur or its value. */
__attribute__((always_inline)) static inline void add_row(struct builder *builder, uint32_t lane_number,
                                                          uint32_t row, int64_t ts, int64_t amount,
                                                          int64_t state)
{
    struct spans *spans = &builder->spans;
    struct lane_progress *lane = &builder->lanes[lane_number];
    const uint32_t place = lane->next_place++;
    const size_t chunk = place / CHUNK;

    spans->rows[place] = row;
    if (place % CHUNK == 0)
        spans->chunk_starts[chunk] = ts;
    builder->is_unsorted |= ts < lane->last_start;
    lane->last_start = ts;
    if (!spans->source.dur) {
        rank_place(spans, place, sample_rank(amount));
        return;
    }

    const int64_t dur = span_duration(&spans->source, row, amount);
    const enum span_class class = span_class_of(&spans->source, state);

    if (class != SPAN_GONE)
        spans->totals[(chunk + 1) * spans->class_count + class] += (uint64_t)dur;
    rank_place(spans, place, span_rank(class, dur));
    if (spans->ends.levels[0]) {
        lane->overlaps |= ts < lane->last_end;
        lane->last_end = ts + dur;
        peaks_raise(&spans->ends, chunk, ts + dur);
    }
}

/* With many lanes, every row would wait for memory, first for its lane and then for its place. */
__attribute__((always_inline)) static inline void fetch_ahead(const struct builder *builder,
                                                              uint32_t near_lane, uint32_t far_lane)
{
    const struct spans *spans = &builder->spans;
    const uint32_t place = builder->lanes[near_lane].next_place;

    __builtin_prefetch(&builder->lanes[far_lane]);
    __builtin_prefetch(&spans->rows[place]);
    __builtin_prefetch(&spans->totals[((size_t)place / CHUNK + 1) * spans->class_count]);
    __builtin_prefetch(&spans->ranks.levels[0][place / CHUNK]);
}

static void add_rows(struct builder *builder, struct block *block)
{
    /* The compiler can keep a local copy in registers, as the arrays that are written cannot overlap it. */
    struct builder local = *builder;
    const uint32_t *lanes = deal(block, &builder->spans.source);
    const int64_t *starts = cells_of(block, local.spans.source.ts);
    const int64_t *amounts = cells_of(block, span_amounts(&local.spans.source));
    const int64_t *states = local.spans.source.state ? cells_of(block, local.spans.source.state) : starts;
    uint16_t taken[BLOCK_ROWS];
    uint32_t count = 0;

    /* Which rows are left out is too irregular for a branch. */
    for (uint32_t i = 0; i < block->count; i++) {
        taken[count] = (uint16_t)i;
        count += lanes[i] != ROW_NONE;
    }
    for (const uint16_t *i = taken; i < taken + count; i++) {
        if (local.spans.source.lane_count > LANES_THAT_STAY_CACHED && taken + count - i > 2 * ROWS_AHEAD)
            fetch_ahead(&local, lanes[i[ROWS_AHEAD]], lanes[i[2 * ROWS_AHEAD]]);
        add_row(&local, lanes[*i], block->index * BLOCK_ROWS + *i, starts[*i], amounts[*i], states[*i]);
    }
    *builder = local;
}

static int compare_starts(const void *left, const void *right, void *context)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    const int64_t a_start = column_get(context, a);
    const int64_t b_start = column_get(context, b);

    return a_start != b_start ? (a_start > b_start) - (a_start < b_start) : (a > b) - (a < b);
}

/* Tables are nearly always in time order. When one is not, its lanes are sorted and summarised again. */
static void add_rows_in_time_order(struct builder *builder)
{
    const struct spans *spans = &builder->spans;
    const struct span_source *source = &spans->source;

    start_summaries(builder);
    for (uint32_t lane = 0; lane < source->lane_count; lane++) {
        const uint32_t first = spans->lane_starts[lane];
        const uint32_t end = spans->lane_starts[lane + 1];

        qsort_r(spans->rows + first, end - first, sizeof *spans->rows, compare_starts, (void *)source->ts);
        for (uint32_t place = first; place < end; place++) {
            const uint32_t row = spans->rows[place];

            add_row(builder, lane, row, column_get(source->ts, row), column_get(span_amounts(source), row),
                    source->state ? column_get(source->state, row) : CELL_NULL);
        }
    }
}

static struct spans *finish(struct builder *builder)
{
    struct spans *spans = memory_allocate(1, sizeof *spans);

    if (builder->is_unsorted)
        add_rows_in_time_order(builder);
    *spans = builder->spans;
    for (size_t i = 0; i < (size_t)chunk_count(spans) * spans->class_count; i++)
        spans->totals[i + spans->class_count] += spans->totals[i];
    for (uint32_t lane = 0; lane < spans->source.lane_count; lane++) {
        if (builder->lanes[lane].overlaps && !spans->lane_overlaps)
            spans->lane_overlaps = memory_zeroed(spans->source.lane_count, sizeof *spans->lane_overlaps);
        if (builder->lanes[lane].overlaps)
            spans->lane_overlaps[lane] = true;
    }
    if (!spans->lane_overlaps)
        peaks_free(&spans->ends);
    peaks_finish(&spans->ranks);
    peaks_finish(&spans->ends);
    free(builder->lanes);
    return spans;
}

static void read_table(struct builder *builders, size_t count, void (*read)(struct builder *, struct block *))
{
    const uint32_t rows = builders[0].spans.source.rows;
    struct block *block = memory_allocate(1, sizeof *block);

    for (uint32_t index = 0; index < block_count(rows); index++) {
        turn_to_block(block, rows, index);
        for (size_t i = 0; i < count; i++)
            read(&builders[i], block);
    }
    free(block);
}

void spans_build_all(const struct span_source *sources, size_t count, struct spans **out)
{
    struct builder *builders = memory_zeroed(count, sizeof *builders);

    for (size_t i = 0; i < count; i++)
        builders[i].spans = (struct spans){
            .source = sources[i],
            .lane_starts = memory_zeroed((size_t)sources[i].lane_count + 1, sizeof(uint32_t)),
            .class_count = sources[i].state ? SPAN_CLASS_COUNT : 1,
        };
    read_table(builders, count, count_rows);
    for (size_t i = 0; i < count; i++)
        lay_out_lanes(&builders[i]);
    read_table(builders, count, add_rows);
    for (size_t i = 0; i < count; i++)
        out[i] = finish(&builders[i]);
    free(builders);
}

struct spans *spans_build(const struct span_source *source)
{
    struct spans *spans = NULL;

    spans_build_all(source, 1, &spans);
    return spans;
}

void spans_free(struct spans *spans)
{
    if (!spans)
        return;
    free(spans->lane_starts);
    free(spans->rows);
    free(spans->chunk_starts);
    free(spans->lane_overlaps);
    free(spans->best_in_chunk);
    free(spans->totals);
    peaks_free(&spans->ranks);
    peaks_free(&spans->ends);
    free(spans);
}
