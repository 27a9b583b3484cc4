#include "tui/screens/overview/overview.h"

#include "sql/statements.h"
#include "tui/app/app.h"
#include "tui/screens/overview/chart.h"
#include "tui/screens/overview/histogram.h"
#include "tui/screens/overview/page.h"

enum {
    TABLE_ROWS = 10,
    LEAST_PAGE_LINES = 6
};

struct overview {
    struct app *app;
    struct query *queries[SECTION_COUNT];
    struct query *histogram;
    struct sheet sheet;
    size_t time_bar, duration_bar; /* the cursors in the two charts; NO_BAR until they are moved */
};

static void *open_overview(struct app *app)
{
    struct overview *overview = memory_zeroed(1, sizeof *overview);

    overview->app = app;
    for (int i = 0; i < SECTION_COUNT; i++)
        overview->queries[i] = query_new(app, LANE_PANE);
    overview->histogram = query_new(app, LANE_PANE);
    overview->time_bar = overview->duration_bar = NO_BAR;
    return overview;
}

static void close_overview(void *state)
{
    struct overview *overview = state;

    sheet_free(&overview->sheet);
    free(overview);
}

static const struct section *selected_section(const struct overview *overview)
{
    const struct sheet_item *item = sheet_selected(&overview->sheet);
    return item ? &sections[item->group] : NULL;
}

static bool is_on_chart(const struct overview *overview)
{
    return selected_section(overview) && selected_section(overview)->kind == SECTION_CHART;
}

static bool is_on_slices(const struct overview *overview)
{
    return selected_section(overview) && selected_section(overview)->has_histogram;
}

/* There must be a selected item. */
static const struct rows *selected_rows(const struct overview *overview)
{
    return query_rows(overview->queries[sheet_selected(&overview->sheet)->group]);
}

/* Until it is moved, the cursor is on the busiest time. */
static size_t time_bar(const struct overview *overview)
{
    const struct rows *rows = selected_rows(overview);
    const int share = rows_column(rows, "share");
    size_t bar = 0;

    if (overview->time_bar < rows->count)
        return overview->time_bar;
    for (size_t row = 1; row < rows->count; row++)
        bar = rows_real(rows, row, share) > rows_real(rows, bar, share) ? row : bar;
    return bar;
}

/* Until it is moved, the cursor is on the slowest slices. */
static size_t duration_bar(const struct overview *overview)
{
    return MIN_OF(overview->duration_bar, MAX_OF(query_rows(overview->histogram)->count, 1) - 1);
}

static const char *ask_histogram(struct overview *overview)
{
    const struct rows *rows = selected_rows(overview);
    const size_t row = sheet_selected(&overview->sheet)->row;
    const int column = rows_column(rows, "name");
    const char *const name = rows_text(rows, row, column);

    QUERY_ASK(overview->histogram, triage_summary_histogram_sql,
              BIND_TEXT(":name", rows_is_null(rows, row, column) ? NULL : name));
    return name;
}

static void ask_sections(struct overview *overview, int width)
{
    for (int i = 0; i < SECTION_COUNT; i++)
        QUERY_ASK(overview->queries[i], sections[i].sql, BIND_INTEGER(":rows", TABLE_ROWS),
                  BIND_INTEGER(":buckets", sections[i].kind == SECTION_CHART ? page_buckets(width) : 0));
}

static void paint(struct overview *overview, int width)
{
    struct page page = {.selected_bar = is_on_chart(overview) ? time_bar(overview) : NO_BAR};

    for (int i = 0; i < SECTION_COUNT; i++)
        page.rows[i] = query_rows(overview->queries[i]);
    sheet_paint(&overview->sheet, width, page_paint, &page);
}

static void draw_overview(void *state, struct area area, bool has_focus)
{
    struct overview *overview = state;

    ask_sections(overview, area.width - 1);
    paint(overview, area.width - 1);
    if (is_on_slices(overview) && area.height >= HISTOGRAM_LINES + LEAST_PAGE_LINES) {
        const char *const name = ask_histogram(overview);

        histogram_draw(query_rows(overview->histogram), name, duration_bar(overview),
                       area_lines(area, area.height - HISTOGRAM_LINES, HISTOGRAM_LINES));
        area.height -= HISTOGRAM_LINES;
    }
    sheet_show(&overview->sheet, area, has_focus);
}

/* What was cancelled gets another try. */
static void ask_again(void *state)
{
    struct overview *overview = state;

    for (int i = 0; i < SECTION_COUNT; i++) {
        if (query_state(overview->queries[i]) == QUERY_CANCELLED)
            query_forget(overview->queries[i]);
    }
}

/* A key that was typed ahead must find the page as the user would have seen it. */
static void await_page(struct overview *overview)
{
    for (int i = 0; i < SECTION_COUNT; i++)
        query_wait(overview->queries[i]);
    paint(overview, overview->sheet.canvas.width);
}

static struct link selected_link(struct overview *overview)
{
    await_page(overview);

    const struct sheet_item *item = sheet_selected(&overview->sheet);

    if (!item)
        return LINK_TO(LINK_NONE, 0);
    if (is_on_slices(overview) && overview->duration_bar != NO_BAR)
        return link_of_row(query_rows(overview->histogram), duration_bar(overview));
    return link_of_row(selected_rows(overview), is_on_chart(overview) ? time_bar(overview) : item->row);
}

static void go_there(void *state)
{
    struct overview *overview = state;

    app_go(overview->app, selected_link(overview));
}

static void explain(void *state)
{
    struct overview *overview = state;
    const struct link link = selected_link(overview);

    app_go(overview->app, link);
    if (link.kind != LINK_NONE)
        app_show(overview->app, PANE_WHY);
}

/* The next bar in a direction that has something in `column`, or the same one if there is none. */
static size_t step_bar(const struct rows *rows, const char *column, size_t bar, int direction)
{
    for (size_t next = bar + (size_t)direction; next < rows->count; next += (size_t)direction) {
        if (!rows_is_null(rows, next, rows_column(rows, column)))
            return next;
    }
    return bar;
}

static bool has_bars(const void *state)
{
    return is_on_chart(state) || is_on_slices(state);
}

static void change_bar(void *state, int direction)
{
    struct overview *overview = state;

    if (is_on_chart(overview)) {
        overview->time_bar = step_bar(selected_rows(overview), "ts", time_bar(overview), direction);
        return;
    }
    ask_histogram(overview);

    const struct rows *rows = query_wait(overview->histogram);
    overview->duration_bar = step_bar(rows, "slice_id", duration_bar(overview), direction);
}

static void move(void *state, enum move move)
{
    struct overview *overview = state;

    await_page(overview);
    sheet_move(&overview->sheet, move);
    overview->duration_bar = NO_BAR;
}

static void change_section(void *state, int direction)
{
    struct overview *overview = state;
    struct sheet *sheet = &overview->sheet;

    await_page(overview);
    if (!sheet_selected(sheet))
        return;
    do
        sheet->cursor = (sheet->cursor + sheet->items.count + (size_t)direction) % sheet->items.count;
    while (sheet_selected(sheet)->row != 0);
    sheet->top = sheet_selected(sheet)->y;
    overview->duration_bar = NO_BAR;
}

static void mouse(void *state, struct key key)
{
    struct overview *overview = state;

    if (sheet_mouse(&overview->sheet, key))
        go_there(overview);
    else
        overview->duration_bar = NO_BAR;
}

static const struct query *selected_query(void *state)
{
    const struct overview *overview = state;
    const struct sheet_item *item = sheet_selected(&overview->sheet);

    return overview->queries[item ? item->group : 0];
}

static void copy(void *state, struct buffer *out)
{
    const struct overview *overview = state;

    sheet_write(&overview->sheet, out, false);
}

static const struct action actions[] = {
    {{"Enter"}, "go there", "Show this row, or the chart's bar, on the timeline", .run = go_there},
    {{"y"}, "why", "Go there and explain it", .run = explain},
    {{"h", "Left"}, "bar", "To the chart's bar before", .run_with = change_bar, -1, .applies = has_bars},
    {{"l", "Right"}, "bar", "To the chart's next bar", .run_with = change_bar, 1, .applies = has_bars},
    {{"Tab"}, "section", "To the next section", .run_with = change_section, 1},
    {{"Shift-Tab"}, NULL, "To the section before", .run_with = change_section, -1},
};

const struct view_ops overview_screen = {
    .keys = ACTION_TABLE("Overview", actions),
    .open = open_overview,
    .close = close_overview,
    .draw = draw_overview,
    .shown = ask_again,
    .move = move,
    .mouse = mouse,
    .query = selected_query,
    .copy = copy,
};
