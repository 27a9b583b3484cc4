/* The sweep: empties rows outside the window while the trace loads. */
#include "model/window_state.h"

/* A table is swept once it has more new blocks than this, and more than the last sweep had to leave. */
enum {
    SWEEP_STEP = 16
};

/* In these tables a row lasts, at the most, until the next one with the same key. */
static const struct {
    const char *table, *key;
} series[] = {{"counter", "track_id"}, {"sched", "cpu"}, {"thread_state", "utid"}};

struct window *window_new(struct trace *trace, struct window_edges edges)
{
    struct window *window = memory_allocate(1, sizeof *window);
    const struct table_info *info;

    *window = (struct window){.trace = trace, .edges = edges, .whole = {INT64_MAX, INT64_MIN}};
    for (size_t i = 0; (info = table_at(i)); i++) {
        struct swept_table table = {
            .info = info,
            .starts = table_column_with(trace, info, COLUMN_START),
            .durations = table_column_with(trace, info, COLUMN_DURATION),
        };
        for (size_t s = 0; s < COUNT_OF(series); s++)
            if (info == table_find(series[s].table))
                table.keys = table_column(trace, info, table_find_column(info, series[s].key));
        if (table.starts || info == table_find("flow"))
            vector_push(&window->tables, table);
    }
    return window;
}

void window_free(struct window *window)
{
    if (!window)
        return;
    for (size_t i = 0; i < window->tables.count; i++) {
        vector_free(&window->tables.items[i].last_before);
        vector_free(&window->tables.items[i].unsettled);
        vector_free(&window->tables.items[i].kept);
    }
    vector_free(&window->tables);
    vector_free(&window->fields);
    free(window);
}

static int64_t time_of_edge(struct window_edge edge, int64_t trace_start, int64_t otherwise)
{
    return edge.kind == EDGE_NONE ? otherwise
                                  : time_add(edge.ns, edge.kind == EDGE_SINCE_START ? trace_start : 0);
}

void window_place(struct window *window)
{
    if (window->whole.start <= window->whole.end)
        return;
    window->whole = trace_measure(window->trace);
    window->span.start = time_of_edge(window->edges.from, window->whole.start, INT64_MIN);
    window->span.end = time_of_edge(window->edges.to, window->whole.start, INT64_MAX);
}

static inline enum fate fate_of_times(const struct window *window, const struct swept_table *table,
                                      uint32_t row)
{
    const int64_t ts = column_get(table->starts, row);
    const int64_t dur = table->durations ? column_get(table->durations, row)
                        : table->keys    ? DURATION_UNKNOWN
                                         : 0;

    if (ts == CELL_NULL)
        return ROW_GOES;
    if (ts > window->span.end)
        return table->durations && dur < 0 ? ROW_OPEN_AFTER : ROW_GOES;
    if (ts >= window->span.start || (dur >= 0 && time_add(ts, dur) > window->span.start))
        return ROW_STAYS;
    if (dur >= 0 || (table->keys && table->last_before.items[column_get_row(table->keys, row)] != row + 1))
        return ROW_GOES;
    return ROW_OPEN_BEFORE;
}

enum fate window_fate(const struct window *window, const struct swept_table *table, uint32_t row)
{
    if (table->starts)
        return fate_of_times(window, table, row);
    /* A flow has no time of its own, and needs both its slices. */
    const struct trace *trace = window->trace;
    const struct swept_table slices = {.starts = &trace->slice.ts, .durations = &trace->slice.dur};
    const enum fate out = fate_of_times(window, &slices, column_get_row(&trace->flow.slice_out, row));
    const enum fate in = fate_of_times(window, &slices, column_get_row(&trace->flow.slice_in, row));

    return MIN_OF(out, in);
}

void window_note_series(const struct window *window, struct swept_table *table, uint32_t end_row)
{
    for (uint32_t row = table->seen_blocks * BLOCK_ROWS; table->keys && row < end_row; row++) {
        const uint32_t key = column_get_row(table->keys, row);
        uint32_t *last = vector_slot(&table->last_before, key);

        if (column_get(table->starts, row) <= window->span.start)
            *last = row + 1;
    }
}

static void note_event(struct window *window, uint32_t event, bool kept)
{
    const struct trace *trace = window->trace;
    const string_id name = column_get_string(&trace->ftrace_event.name, event);
    const uint64_t type = *map_find(&trace->event_fields.type_of_name, MAP_KEY(name, 0)) - 1;
    struct field_rows *rows = vector_slot(&window->fields, type);

    rows->seen = column_get_row(&trace->ftrace_event.field_row, event) + 1;
    if (kept && !rows->end_of_kept)
        rows->first_kept = rows->seen - 1;
    if (kept)
        rows->end_of_kept = rows->seen;
}

static void sweep_event_fields(struct window *window)
{
    static const bool none[BLOCK_ROWS];

    for (size_t number = 0; number < window->fields.count; number++) {
        const struct event_type *type = &window->trace->event_fields.types.items[number];
        struct field_rows *rows = &window->fields.items[number];

        for (; rows->swept_blocks < rows->seen / BLOCK_ROWS; rows->swept_blocks++) {
            const uint32_t first = rows->swept_blocks * BLOCK_ROWS;

            if (first >= rows->end_of_kept || first + BLOCK_ROWS <= rows->first_kept)
                for (size_t field = 0; field < type->fields.count; field++)
                    column_keep_in_block(&type->fields.items[field].values, rows->swept_blocks, none);
        }
    }
}

/* True if the block must be looked at again. */
static bool sweep_block(struct window *window, const struct swept_table *table, uint32_t block)
{
    const bool is_events = table->starts == &window->trace->ftrace_event.ts;
    bool keep[BLOCK_ROWS];
    bool unsettled = false;

    for (uint32_t i = 0; i < BLOCK_ROWS; i++) {
        const enum fate fate = window_fate(window, table, block * BLOCK_ROWS + i);

        keep[i] = fate != ROW_GOES;
        unsettled |= fate == ROW_OPEN_BEFORE || fate == ROW_OPEN_AFTER;
        if (is_events)
            note_event(window, block * BLOCK_ROWS + i, keep[i]);
    }
    for (size_t i = 0; i < table->info->column_count; i++)
        column_keep_in_block(window_column(window, table, &table->info->columns[i]), block, keep);
    return unsettled;
}

static void sweep_table(struct window *window, struct swept_table *table, uint32_t end_block)
{
    size_t left = 0;

    window_note_series(window, table, end_block * BLOCK_ROWS);
    for (; table->seen_blocks < end_block; table->seen_blocks++)
        vector_push(&table->unsettled, table->seen_blocks);
    for (size_t i = 0; i < table->unsettled.count; i++)
        if (sweep_block(window, table, table->unsettled.items[i]))
            table->unsettled.items[left++] = table->unsettled.items[i];
    table->unsettled.count = left;
}

void window_sweep(struct window *window)
{
    for (size_t i = 0; i < window->tables.count; i++) {
        struct swept_table *table = &window->tables.items[i];
        const uint32_t blocks = table_rows(window->trace, table->info) / BLOCK_ROWS;

        /* The newest blocks are left, since most of their open rows are about to end. */
        if (blocks > table->seen_blocks + 2 * SWEEP_STEP + table->unsettled.count) {
            window_place(window);
            sweep_table(window, table, blocks - SWEEP_STEP);
            sweep_event_fields(window);
        }
    }
}
