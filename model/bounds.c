#include "model/bounds.h"

static void include_block(struct time_span *bounds, const struct column *starts,
                          const struct column *durations, uint32_t block)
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

struct time_span trace_measure(const struct trace *trace)
{
    static const struct column no_durations;
    struct time_span bounds = {INT64_MAX, INT64_MIN};
    const struct table_info *table;

    for (size_t i = 0; (table = table_at(i)); i++) {
        const struct column *starts = table_column_with(trace, table, COLUMN_START);
        const struct column *durations = table_column_with(trace, table, COLUMN_DURATION);
        const uint32_t blocks = starts ? block_count(table_rows(trace, table)) : 0;

        /* The first and the last block nearly always settle it, and the rest are then skipped. */
        for (uint32_t step = 0; step < blocks; step++)
            include_block(&bounds, starts, durations ? durations : &no_durations, (blocks - step) % blocks);
    }
    return bounds.start <= bounds.end ? bounds : (struct time_span){0, 0};
}

void trace_set_bounds(struct trace *trace, struct time_span span)
{
    const struct ftrace_event_table *events = &trace->ftrace_event;
    const uint32_t row = row_add(&trace->trace_bounds.rows);

    trace->start_ts = span.start;
    trace->end_ts = span.end;
    trace->scheduling_end =
        events->rows ? MIN_OF(column_get(&events->ts, events->rows - 1), span.end) : span.end;
    column_set(&trace->trace_bounds.start_ts, row, span.start);
    column_set(&trace->trace_bounds.end_ts, row, span.end);
}
