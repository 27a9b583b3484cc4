#include "model/bounds.h"

struct bounds {
    int64_t start, end;
};

/* An empty column if the table has none with `flag`. */
static const struct column *column_with(const struct trace *trace, const struct table_info *table,
                                        enum column_flag flag)
{
    static const struct column empty;

    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].flags & flag)
            return table_column(trace, table, &table->columns[i]);
    return &empty;
}

static void include_block(struct bounds *bounds, const struct column *starts, const struct column *durations,
                          uint32_t block)
{
    const struct cell_range range = column_block_range(starts, block);
    const int64_t longest = column_block_range(durations, block).high;
    int64_t ts[BLOCK_ROWS];
    int64_t dur[BLOCK_ROWS];

    if (range.low >= bounds->start && time_add(range.high, MAX_OF(longest, 0)) <= bounds->end)
        return;
    column_read_block(starts, block, ts);
    column_read_block(durations, block, dur);
    for (size_t i = 0; i < BLOCK_ROWS; i++) {
        if (ts[i] == CELL_NULL)
            continue;
        const int64_t end = time_add(ts[i], MAX_OF(dur[i], 0));
        bounds->start = MIN_OF(bounds->start, ts[i]);
        bounds->end = MAX_OF(bounds->end, end);
    }
}

void trace_find_bounds(struct trace *trace)
{
    struct bounds bounds = {INT64_MAX, INT64_MIN};
    const struct table_info *table;

    for (size_t i = 0; (table = table_at(i)); i++) {
        const struct column *starts = column_with(trace, table, COLUMN_START);
        const struct column *durations = column_with(trace, table, COLUMN_DURATION);
        const uint32_t blocks = block_count(table_rows(trace, table));

        /* The first and the last block nearly always settle it, and the rest are then skipped. */
        for (uint32_t step = 0; step < blocks; step++)
            include_block(&bounds, starts, durations, (blocks - step) % blocks);
    }
    if (bounds.start > bounds.end)
        bounds = (struct bounds){0, 0};
    trace->start_ts = bounds.start;
    trace->end_ts = bounds.end;
    const uint32_t row = row_add(&trace->trace_bounds.rows);
    column_set(&trace->trace_bounds.start_ts, row, bounds.start);
    column_set(&trace->trace_bounds.end_ts, row, bounds.end);
}
