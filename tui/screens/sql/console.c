#include "tui/screens/sql/console.h"

#include "model/format.h"
#include "tui/screens/sql/catalogue.h"
#include "tui/screens/sql/input.h"

void *console_open(struct app *app)
{
    struct console *console = memory_zeroed(1, sizeof *console);

    console->app = app;
    console->editor.is_multiline = console->is_typing = console->shows_browser = true;
    console->catalogue = query_new(app, LANE_USER);
    history_open(&console->history);
    results_open(&console->results, app);
    browser_set_catalogue(&console->browser, catalogue_rows(console->catalogue));
    return console;
}

void console_close(void *state)
{
    struct console *console = state;

    browser_free(&console->browser);
    results_close(&console->results);
    completion_free(&console->completion);
    history_close(&console->history);
    editor_free(&console->editor);
    free(console);
}

bool console_holds_run_text(const struct console *console)
{
    return query_state(console->results.query) != QUERY_UNASKED &&
           console->editor.changes == console->run_text;
}

/* The place in the editor that an error points at, or SIZE_MAX. */
static size_t error_offset(const struct console *console)
{
    const int64_t offset = query_error(console->results.query)->offset;

    return console_holds_run_text(console) && offset >= 0 ? MIN_OF((size_t)offset, console->editor.text.size)
                                                          : SIZE_MAX;
}

static void take_outcome(struct console *console)
{
    const struct bytes sql = buffer_bytes(&console->editor.text);

    console->awaits_outcome = false;
    if (query_state(console->results.query) == QUERY_FAILED && console_holds_run_text(console)) {
        console->is_typing = true;
        console->editor.caret = MIN_OF(error_offset(console), sql.size);
    }
    /* The query may have made or dropped a table. */
    query_forget(console->catalogue);
}

struct console *console_updated(void *state)
{
    struct console *console = state;

    results_update(&console->results);
    if (console->awaits_outcome && query_state(console->results.query) != QUERY_RUNNING)
        take_outcome(console);
    /* It would only wait behind the user's query, and is not needed while the results have the focus. */
    if (!console->awaits_outcome && (console->is_typing || console->shows_browser))
        catalogue_rows(console->catalogue);
    if (query_take_change(console->catalogue)) {
        browser_set_catalogue(&console->browser, query_rows(console->catalogue));
        completion_close(&console->completion);
    }
    return console;
}

static void draw_divider(struct console *console, struct area line, bool has_focus)
{
    const struct grid *grid = &console->results.grid;
    struct buffer text = {0};

    buffer_add_byte(&text, ' ');
    if (!console->shows_browser)
        results_print_status(&console->results, &text);
    else if (console->browser.filter.size)
        buffer_printf(&text, "Tables and functions with \"%s\"", buffer_text(&console->browser.filter));
    else
        buffer_add_text(&text, "Tables and functions");
    buffer_add_byte(&text, ' ');
    draw_fill(line, has_focus ? STYLE_LINK : STYLE_DIM, U'─');

    const int end = draw_bytes(line, 2, 0, STYLE_HEADING, buffer_bytes(&text));
    const struct area rest = area_part(line, end + 2, 0, line.width - end - 4, 1);

    text.size = 0;
    if (console->is_typing)
        completion_describe_word(query_rows(console->catalogue), &console->editor, &text);
    else if (!console->shows_browser && grid->rows->count > grid->scroll.height)
        buffer_printf(&text, "row %s", format_count((int64_t)grid->scroll.cursor + 1).text);
    if (text.size)
        draw_format(rest, MAX_OF(rest.width - (int)text_width(buffer_bytes(&text)) - 2, 0), 0, STYLE_PLAIN,
                    " %s ", buffer_text(&text));
    buffer_free(&text);
}

void console_draw(void *state, struct area area, bool has_focus)
{
    struct console *console = console_updated(state);
    const int most = MAX_OF(area.height / (console->is_typing ? 2 : 4), 1);
    const int height = MIN_OF(input_height(&console->editor, area.width), most);
    const struct area lower = area_lines(area, height + 1, area.height);
    const bool lower_has_focus = has_focus && !console->is_typing;

    console->editor_area = area_lines(area, 0, height);
    const int caret_x = input_draw(&console->editor, console->editor_area, has_focus && console->is_typing,
                                   error_offset(console));

    if (console->shows_browser && query_state(console->catalogue) == QUERY_FAILED)
        draw_wrapped(lower, 0, STYLE_ERROR, query_error(console->catalogue)->message);
    else if (console->shows_browser)
        browser_draw(&console->browser, lower, lower_has_focus);
    else
        results_draw(&console->results, lower, lower_has_focus);
    draw_divider(console, area_lines(area, height, 1), !console->is_typing);
    if (completion_is_open(&console->completion, &console->editor))
        completion_draw(&console->completion, area_lines(area, height, area.height), caret_x);
}
