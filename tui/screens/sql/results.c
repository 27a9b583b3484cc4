#include "tui/screens/sql/results.h"

#include <inttypes.h>

#include "model/format.h"
#include "model/time.h"
#include "sql/statements.h"

enum {
    /* Text up to this long is never cut by the grid, so it is not shown again below. */
    SHORT_TEXT = 16,
    MOST_CELL_LINES = 4,
};

/* Whether a column is called `word`, or ends in it, as "waker_utid" does. */
static bool is_named(const char *column, const char *word)
{
    const struct bytes name = text_of(column);
    const size_t length = strlen(word);

    return bytes_end_with(name, text_of(word)) &&
           (name.size == length || strchr("_.", column[name.size - length - 1]));
}

static enum id_kind id_kind_of(const char *column)
{
    if (is_named(column, "utid"))
        return ID_OF_THREAD;
    return is_named(column, "upid") ? ID_OF_PROCESS : ID_NONE;
}

/* The name goes first, so that the numbers stay in line under their heading. */
static void add_name(void *context, size_t row, int column, struct buffer *text)
{
    const struct results *results = context;
    const struct datum id = rows_datum(results->grid.rows, row, column);
    const enum id_kind kind = id_kind_of(results->grid.rows->names[column]);

    if (kind == ID_NONE || id.type != DATUM_INTEGER || id.integer < 0)
        return;
    const struct rows *names = query_rows(results->names[kind]);

    if ((uint64_t)id.integer >= names->count)
        return;
    const int digits = snprintf(NULL, 0, "%zu", names->count - 1);

    text->size = 0;
    buffer_printf(text, "(%s) %*" PRId64, rows_text(names, (size_t)id.integer, 0), digits, id.integer);
}

void results_open(struct results *results, struct app *app)
{
    *results = (struct results){
        .app = app,
        .query = query_new(app, LANE_USER),
        .names = {query_new(app, LANE_PANE), query_new(app, LANE_PANE)},
        .slice_check = query_new(app, LANE_PANE),
        .grid = {.annotate = add_name, .context = results},
    };
    grid_set_rows(&results->grid, query_rows(results->query));
}

void results_close(struct results *results)
{
    grid_free(&results->grid);
}

void results_run(struct results *results, const char *sql)
{
    query_forget(results->query);
    grid_reset(&results->grid);
    query_ask(results->query, sql, NULL, 0);
}

static void ask_for_names(struct results *results)
{
    static const char *const statements[] = {
        [ID_OF_THREAD] = editor_help_thread_names_sql, [ID_OF_PROCESS] = editor_help_process_names_sql};
    const struct rows *rows = results->grid.rows;

    for (int column = 0; column < rows->column_count; column++) {
        const enum id_kind kind = id_kind_of(rows->names[column]);

        if (kind != ID_NONE)
            query_ask(results->names[kind], statements[kind], NULL, 0);
    }
}

void results_update(struct results *results)
{
    bool has_changed = query_take_change(results->query);

    for (int kind = 0; kind < ID_KIND_COUNT; kind++)
        has_changed |= query_take_change(results->names[kind]);
    if (has_changed) {
        grid_set_rows(&results->grid, query_rows(results->query));
        ask_for_names(results);
    }
}

/* Adds what the grid cannot show of a cell: a time or a duration in its units, or the whole of a long text.
 */
static void explain_cell(const struct results *results, size_t row, int column, struct buffer *out)
{
    const struct datum cell = rows_datum(results->grid.rows, row, column);

    if (cell.type == DATUM_NULL)
        return;
    const char *const name = results->grid.rows->names[column];

    if (id_kind_of(name) != ID_NONE && cell.type == DATUM_INTEGER)
        buffer_printf(out, "%s %" PRId64 ": %s", name, cell.integer,
                      rows_text(query_rows(results->names[id_kind_of(name)]), (size_t)cell.integer, 0));
    else if (cell.type == DATUM_TEXT && cell.size > SHORT_TEXT)
        buffer_printf(out, "%s: %.*s", name, (int)MIN_OF(cell.size, 4096U), cell.text);
    else if (cell.type == DATUM_INTEGER && is_named(name, "ts"))
        buffer_printf(out, "%s: %s into the trace", name,
                      format_time(time_subtract(cell.integer, app_trace_start(results->app)), 1).text);
    else if (cell.type != DATUM_TEXT && (is_named(name, "dur") || strstr(name, "(dur)")) &&
             !strstr(name, "count("))
        buffer_printf(out, "%s: %s", name,
                      rows_integer(results->grid.rows, row, column) == DURATION_UNKNOWN
                          ? "unfinished"
                          : format_duration(rows_integer(results->grid.rows, row, column)).text);
}

static void draw_rows(struct results *results, struct area area, bool has_focus)
{
    const struct area inside = area_part(area, 1, 0, area.width - 2, area.height);
    struct buffer note = {0};

    if (has_focus)
        explain_cell(results, grid_selected_row(&results->grid), results->grid.column, &note);
    /* Drawing in no lines only measures. */
    const int needed = draw_wrapped(area_lines(inside, 0, 0), 0, STYLE_DIM, buffer_text(&note));
    const int lines = CLAMPED(needed, 1, MIN_OF(MOST_CELL_LINES, area.height / 3));

    grid_draw(&results->grid, area_lines(area, 0, area.height - lines), has_focus);
    draw_wrapped(area_lines(inside, area.height - lines, lines), 0, STYLE_DIM, buffer_text(&note));
    buffer_free(&note);
}

void results_draw(struct results *results, struct area area, bool has_focus)
{
    const struct error *err = query_error(results->query);
    const struct area inside = area_part(area, 1, 0, area.width - 2, area.height);
    int y = 0;

    if (query_state(results->query) == QUERY_FAILED) {
        y = draw_wrapped(inside, y, STYLE_ERROR, err->message);
        y = err->hint ? draw_wrapped(inside, y, STYLE_PLAIN, err->hint) : y;
    }
    if (y == 0 || results->grid.rows->count)
        draw_rows(results, area_lines(area, y, area.height), has_focus);
}

void results_print_status(const struct results *results, struct buffer *out)
{
    const struct rows *rows = query_rows(results->query);
    const enum query_state state = query_state(results->query);
    const struct formatted count = format_count((int64_t)rows->count);
    const char *const noun = rows->count == 1 ? "row" : "rows";
    /* Finer digits would only be noise. */
    const int64_t elapsed = MAX_OF(query_elapsed_ns(results->query) / NS_PER_MS, 1) * NS_PER_MS;

    if (state == QUERY_RUNNING)
        buffer_printf(out, "Running: %s %s so far", count.text, noun);
    else if (state == QUERY_CANCELLED)
        buffer_printf(out, "Cancelled after %s %s", count.text, noun);
    else if (state == QUERY_FAILED)
        buffer_add_text(out, "Error");
    else if (query_is_cut_short(results->query))
        buffer_printf(out, "Only the first %s %s fit in memory; tracetty query has no limit", count.text,
                      noun);
    else if (rows->column_count == 0)
        buffer_printf(out, "Done in %s", format_duration(elapsed).text);
    else
        buffer_printf(out, "%s %s in %s", count.text, noun, format_duration(elapsed).text);
}

static struct parameter bind_cell(const char *parameter, const struct rows *rows, size_t row)
{
    return (struct parameter){parameter, rows_datum(rows, row, rows_column(rows, parameter + strlen(":")))};
}

struct link results_selected_link(struct results *results)
{
    const struct rows *rows = results->grid.rows;
    const size_t row = grid_selected_row(&results->grid);
    const struct link named = link_of_row(rows, row);

    if (named.kind == LINK_SLICE || rows_is_null(rows, row, rows_column(rows, "id")))
        return named;
    QUERY_ASK(results->slice_check, editor_help_slice_of_id_sql, bind_cell(":id", rows, row),
              bind_cell(":ts", rows, row), bind_cell(":name", rows, row));
    const struct link slice = link_of_row(query_wait(results->slice_check), 0);

    return slice.kind == LINK_SLICE ? slice : named;
}
