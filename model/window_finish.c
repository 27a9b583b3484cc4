/* Closes up the rows that the window keeps. */
#include "model/metadata.h"
#include "model/window_state.h"

static const struct {
    const char *table, *column, *target;
} references[] = {
    {"slice", "parent_id", "slice"},
    {"flow", "slice_out", "slice"},
    {"flow", "slice_in", "slice"},
    {"thread_state", "waker_id", "thread_state"},
};

static int compare_rows(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;

    return (a > b) - (a < b);
}

static int64_t new_number(const struct swept_table *table, int64_t old_cell)
{
    const uint32_t old = (uint32_t)old_cell;
    const uint32_t *found =
        old_cell == CELL_NULL || !table->kept.count
            ? NULL
            : bsearch(&old, table->kept.items, table->kept.count, sizeof old, compare_rows);

    return found ? found - table->kept.items : CELL_NULL;
}

static const struct swept_table *swept_table_named(const struct window *window, const char *name)
{
    const struct swept_table *table = window->tables.items;

    while (strcmp(table->info->name, name) != 0)
        table++;
    return table;
}

/* The table whose rows `column` refers to, if they are renumbered; otherwise NULL. */
static const struct swept_table *target_of(const struct window *window, const struct swept_table *table,
                                           const struct column_info *column)
{
    for (size_t i = 0; i < COUNT_OF(references); i++)
        if (strcmp(references[i].table, table->info->name) == 0 &&
            strcmp(references[i].column, column->name) == 0)
            return swept_table_named(window, references[i].target);
    return NULL;
}

static void choose_rows(struct window *window, struct swept_table *table)
{
    const uint32_t rows = table_rows(window->trace, table->info);

    window_note_series(window, table, rows);
    for (uint32_t row = 0; row < rows; row++)
        if (window_fate(window, table, row) >= ROW_OPEN_BEFORE)
            vector_push(&table->kept, row);
}

static void close_up(struct window *window, const struct swept_table *table)
{
    for (const struct column_info *info = table->info->columns;
         info < table->info->columns + table->info->column_count; info++) {
        if (info->flags & COLUMN_ALIAS)
            continue;
        const struct swept_table *target = target_of(window, table, info);
        struct column *old = window_column(window, table, info);
        struct column closed = {0};

        for (uint32_t row = 0; row < table->kept.count; row++) {
            const int64_t cell = column_get(old, table->kept.items[row]);
            column_set(&closed, row, target ? new_number(target, cell) : cell);
        }
        column_free(old);
        *old = closed;
    }
    *(uint32_t *)((char *)window->trace + table->info->offset) = (uint32_t)table->kept.count;
}

bool window_finish(struct window *window, struct error *err)
{
    struct trace *trace = window->trace;

    window_place(window);
    /* The newest rows are never swept, so the end is still there to be measured. */
    const struct time_span whole = {window->whole.start, MAX_OF(window->whole.end, trace_measure(trace).end)};
    const struct time_span shown = {MAX_OF(whole.start, window->span.start),
                                    MIN_OF(whole.end, window->span.end)};

    if (window->span.start >= window->span.end)
        return fail_with(err, ERROR_USAGE, "--from must be before --to");
    if (shown.start > shown.end)
        return fail_with(
            err, ERROR_NOT_FOUND,
            "nothing lies between --from and --to; the trace lasts %.3f s, from timestamp %lld to %lld",
            (double)(whole.end - whole.start) / NS_PER_S, (long long)whole.start, (long long)whole.end);
    for (size_t i = 0; i < window->tables.count; i++)
        choose_rows(window, &window->tables.items[i]);
    const struct swept_table *events = swept_table_named(window, "ftrace_event");

    trace->is_window = true;
    trace_set_bounds(trace, shown); /* while the last kernel event of the file is still there */
    trace->dropped_events = events->kept.count ? events->kept.items[0] : 0;
    for (size_t i = 0; i < window->tables.count; i++)
        close_up(window, &window->tables.items[i]);
    metadata_set_integer(trace, METADATA_SINGLE, "whole_trace_start_ns", whole.start);
    metadata_set_integer(trace, METADATA_SINGLE, "whole_trace_end_ns", whole.end);
    return true;
}
