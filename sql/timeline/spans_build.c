#include "sql/timeline/spans.h"

/* One block of the source's columns. `second` and `third` hold keys at first, and then what is summarised. */
struct block {
    uint32_t first_row, count;
    uint32_t lanes[BLOCK_ROWS];
    int64_t ts[BLOCK_ROWS], second[BLOCK_ROWS], third[BLOCK_ROWS];
};

struct lane_progress {
    int64_t last_start, last_end;
    uint32_t next_place;
};

struct builder {
    struct spans *spans;
    struct lane_progress *lanes;
    bool is_unsorted, has_overlap;
    struct block block;
};

static size_t chunk_count(const struct spans *spans)
{
    return (size_t)spans->lane_starts[spans->source.lane_count] / CHUNK + 1;
}

static void deal_block(const struct span_source *source, uint32_t index, struct block *block)
{
    block->first_row = index * BLOCK_ROWS;
    block->count = rows_in_block(source->rows, index);
    column_read_block(source->key, index, block->second);
    for (uint32_t i = 0; i < block->count; i++)
        block->lanes[i] =
            source->lane_of_key ? source->lane_of_key[block->second[i]] : (uint32_t)block->second[i];
    if (source->offset)
        column_read_block(source->offset, index, block->second);
    for (uint32_t i = 0; source->offset && i < block->count; i++)
        block->lanes[i] += block->lanes[i] != ROW_NONE ? (uint32_t)block->second[i] : 0;
    if (source->must_be_zero)
        column_read_block(source->must_be_zero, index, block->second);
    for (uint32_t i = 0; source->must_be_zero && i < block->count; i++)
        block->lanes[i] = block->second[i] == 0 ? block->lanes[i] : ROW_NONE;
    for (uint32_t i = 0; source->is_wanted && i < block->count; i++)
        block->lanes[i] = source->is_wanted[block->first_row + i] ? block->lanes[i] : ROW_NONE;
}

static void measure_lanes(struct spans *spans, struct block *block)
{
    const struct span_source *source = &spans->source;
    uint32_t *starts = memory_zeroed((size_t)source->lane_count + 1, sizeof *starts);

    for (uint32_t index = 0; index < block_count(source->rows); index++) {
        deal_block(source, index, block);
        for (uint32_t i = 0; i < block->count; i++) {
            if (block->lanes[i] != ROW_NONE)
                starts[block->lanes[i] + 1]++;
        }
    }
    for (uint32_t lane = 0; lane < source->lane_count; lane++)
        starts[lane + 1] += starts[lane];
    spans->lane_starts = starts;
}

static void start_summaries(struct builder *builder)
{
    struct spans *spans = builder->spans;

    free(spans->totals);
    peaks_free(&spans->ranks);
    spans->totals = memory_zeroed((chunk_count(spans) + 1) * spans->class_count, sizeof *spans->totals);
    peaks_init(&spans->ranks, chunk_count(spans));
    for (uint32_t lane = 0; lane < spans->source.lane_count; lane++)
        builder->lanes[lane] = (struct lane_progress){INT64_MIN, INT64_MIN, spans->lane_starts[lane]};
    builder->has_overlap = false;
}

/* Puts a row in its lane's next place. `amount` is its dur or its value. */
static inline void add_row(struct builder *builder, uint32_t lane_number, uint32_t row, int64_t ts,
                           int64_t amount, int64_t state)
{
    struct spans *spans = builder->spans;
    struct lane_progress *lane = &builder->lanes[lane_number];
    const uint32_t place = lane->next_place++;
    const size_t chunk = place / CHUNK;

    spans->rows[place] = row;
    if (place % CHUNK == 0)
        spans->chunk_starts[chunk] = ts;
    builder->is_unsorted |= ts < lane->last_start;
    lane->last_start = ts;
    if (!spans->source.dur) {
        peaks_raise(&spans->ranks, chunk, sample_rank(amount));
        return;
    }

    const int64_t dur = span_duration(&spans->source, row, amount);
    const enum span_class class = span_class_of(&spans->source, state);

    builder->has_overlap |= ts < lane->last_end;
    lane->last_end = ts + dur;
    if (class != SPAN_GONE)
        spans->totals[(chunk + 1) * spans->class_count + class] += (uint64_t)dur;
    peaks_raise(&spans->ranks, chunk, span_rank(class, dur));
}

static const struct column *amounts_of(const struct span_source *source)
{
    return source->dur ? source->dur : source->value;
}

static void add_rows_in_table_order(struct builder *builder)
{
    const struct span_source *source = &builder->spans->source;
    struct block *block = &builder->block;

    for (uint32_t index = 0; index < block_count(source->rows); index++) {
        deal_block(source, index, block);
        column_read_block(source->ts, index, block->ts);
        column_read_block(amounts_of(source), index, block->second);
        if (source->state)
            column_read_block(source->state, index, block->third);
        for (uint32_t i = 0; i < block->count; i++) {
            if (block->lanes[i] != ROW_NONE)
                add_row(builder, block->lanes[i], block->first_row + i, block->ts[i], block->second[i],
                        block->third[i]);
        }
    }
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
    struct spans *spans = builder->spans;
    const struct span_source *source = &spans->source;

    start_summaries(builder);
    for (uint32_t lane = 0; lane < source->lane_count; lane++) {
        const uint32_t first = spans->lane_starts[lane];
        const uint32_t end = spans->lane_starts[lane + 1];

        qsort_r(spans->rows + first, end - first, sizeof *spans->rows, compare_starts, (void *)source->ts);
        for (uint32_t place = first; place < end; place++) {
            const uint32_t row = spans->rows[place];

            add_row(builder, lane, row, column_get(source->ts, row), column_get(amounts_of(source), row),
                    source->state ? column_get(source->state, row) : CELL_NULL);
        }
    }
}

static void index_ends(struct spans *spans)
{
    const struct span_source *source = &spans->source;

    peaks_init(&spans->ends, chunk_count(spans));
    for (uint32_t place = 0; place < spans->lane_starts[source->lane_count]; place++) {
        const struct span_time time = span_time_of(source, spans->rows[place]);

        peaks_raise(&spans->ends, place / CHUNK, time.ts + time.dur);
    }
    peaks_finish(&spans->ends);
}

struct spans *spans_build(const struct span_source *source)
{
    struct builder *builder = memory_zeroed(1, sizeof *builder);
    struct spans *spans = memory_zeroed(1, sizeof *spans);

    spans->source = *source;
    spans->class_count = source->state ? SPAN_CLASS_COUNT : 1;
    measure_lanes(spans, &builder->block);
    spans->rows = memory_allocate(spans->lane_starts[source->lane_count], sizeof *spans->rows);
    spans->chunk_starts = memory_allocate(chunk_count(spans), sizeof *spans->chunk_starts);

    builder->spans = spans;
    builder->lanes = memory_allocate(source->lane_count, sizeof *builder->lanes);
    start_summaries(builder);
    add_rows_in_table_order(builder);
    if (builder->is_unsorted)
        add_rows_in_time_order(builder);

    for (size_t i = 0; i < chunk_count(spans) * spans->class_count; i++)
        spans->totals[i + spans->class_count] += spans->totals[i];
    peaks_finish(&spans->ranks);
    if (builder->has_overlap)
        index_ends(spans);
    free(builder->lanes);
    free(builder);
    return spans;
}

void spans_free(struct spans *spans)
{
    if (!spans)
        return;
    free(spans->lane_starts);
    free(spans->rows);
    free(spans->chunk_starts);
    free(spans->totals);
    peaks_free(&spans->ranks);
    peaks_free(&spans->ends);
    free(spans);
}
