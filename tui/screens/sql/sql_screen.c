#include "tui/screens/sql/sql_screen.h"

#include <errno.h>

#include "model/format.h"
#include "tui/screens/sql/console.h"
#include "tui/screens/sql/input.h"
#include "tui/screens/sql/save.h"

enum {
    WHEEL_ROWS = 3
};

static bool is_typing(const void *state)
{
    const struct console *console = state;

    return console->is_typing;
}

static bool is_not_typing(const void *state)
{
    return !is_typing(state);
}

static bool is_completing(const void *state)
{
    const struct console *console = state;

    return console->is_typing && completion_is_open(&console->completion, &console->editor);
}

static bool is_in_results(const void *state)
{
    const struct console *console = state;

    return !console->is_typing && !console->shows_browser;
}

static bool is_in_browser(const void *state)
{
    const struct console *console = state;

    return !console->is_typing && console->shows_browser;
}

static bool is_on_first_line(const void *state)
{
    const struct console *console = state;
    const struct bytes before = bytes_take(buffer_bytes(&console->editor.text), console->editor.caret);

    return console->is_typing && !text_contains(before, text_of("\n"));
}

static bool is_on_last_line(const void *state)
{
    const struct console *console = state;
    const struct bytes after = bytes_drop(buffer_bytes(&console->editor.text), console->editor.caret);

    return console->is_typing && !text_contains(after, text_of("\n"));
}

static void run_query(void *state)
{
    struct console *console = state;
    const char *const sql = editor_text(&console->editor);

    if (!sql[strspn(sql, " \n")])
        return;
    if (!history_add(&console->history, sql))
        app_warn(console->app, "Cannot save the history in %s: %s", console->history.path, strerror(errno));
    results_run(&console->results, sql);
    console->run_text = console->editor.changes;
    console->awaits_outcome = true;
    console->is_typing = console->shows_browser = false;
}

static void add_line(void *state)
{
    struct console *console = state;

    editor_insert(&console->editor, text_of("\n"));
}

static void switch_focus(void *state)
{
    struct console *console = state;

    console->is_typing = !console->is_typing;
    completion_close(&console->completion);
}

static void complete(void *state)
{
    struct console *console = console_updated(state);

    if (!completion_is_wanted(&console->editor)) {
        switch_focus(console);
        return;
    }
    if (query_state(console->catalogue) == QUERY_RUNNING && !console->awaits_outcome)
        query_wait(console->catalogue);
    if (!completion_start(&console_updated(console)->completion, query_rows(console->catalogue),
                          &console->editor))
        app_say(console->app, "No table, column or function starts like that");
}

static void choose_completion(void *state, int direction)
{
    struct console *console = console_updated(state);

    completion_choose(&console->completion, &console->editor, direction);
}

static void close_completion(void *state)
{
    struct console *console = state;

    completion_close(&console->completion);
}

static void recall(void *state, int step)
{
    struct console *console = state;
    const char *const text = history_step(&console->history, step, editor_text(&console->editor));

    if (text)
        editor_set(&console->editor, text);
    else if (step == HISTORY_NEWER)
        switch_focus(console);
    else
        app_say(console->app,
                step == HISTORY_OLDER ? "There is no earlier query" : "No earlier query holds that text");
}

static void toggle_browser(void *state)
{
    struct console *console = state;

    if (!is_in_browser(console))
        console->shows_browser = true;
    else if (query_state(console->results.query) != QUERY_UNASKED)
        console->shows_browser = false;
    console->is_typing = is_in_browser(console) && query_state(console->results.query) == QUERY_UNASKED;
}

static void edit_sql(void *state, const char *sql)
{
    struct console *console = state;

    /* What was run is in the history, and a draft that is replaced goes there too. */
    if (sql && console->editor.text.size && !console_holds_run_text(console))
        history_add(&console->history, editor_text(&console->editor));
    if (sql || console_holds_run_text(console))
        editor_set(&console->editor, sql ? sql : "");
    history_rewind(&console->history);
    console->is_typing = true;
}

static void use_object(void *state)
{
    struct console *console = console_updated(state);
    struct buffer sql = {0};
    const bool is_complete = browser_print_example(&console->browser, &sql);

    if (sql.size)
        edit_sql(console, buffer_text(&sql));
    if (is_complete)
        run_query(console);
    buffer_free(&sql);
}

static void filter_browser(void *state, const char *text)
{
    browser_set_filter(&console_updated(state)->browser, text);
}

static void show_all_objects(void *state)
{
    filter_browser(state, "");
}

static void ask_for_filter(void *state)
{
    struct console *console = state;

    app_prompt(console->app, (struct prompt){.label = "Find a table, column or function: ",
                                             .state = console,
                                             .accepted = filter_browser,
                                             .changed = filter_browser,
                                             .cancelled = show_all_objects});
}

static void go_to_row(void *state)
{
    struct console *console = console_updated(state);
    const struct link link = results_selected_link(&console->results);

    if (link.kind == LINK_NONE)
        app_say(console->app, "To go to the timeline, a row needs ts, slice_id, utid, upid, track_id or cpu");
    else
        app_go(console->app, link);
}

static void pin_rows(void *state, const char *title)
{
    struct console *console = console_updated(state);

    console->pinned_count++;
    app_add_row(console->app, *title ? title : "query", console->results.grid.rows);
}

static void ask_for_title(void *state)
{
    struct console *console = console_updated(state);
    char *title = memory_printf("query %u", console->pinned_count + 1);

    if (rows_column(console->results.grid.rows, "ts") < 0)
        app_say(console->app, "A timeline row needs a column called ts, and may have dur and name");
    else
        app_prompt(console->app, (struct prompt){.label = "Title of the timeline row: ",
                                                 .text = title,
                                                 .state = console,
                                                 .accepted = pin_rows});
    free(title);
}

static void save(void *state, const char *path)
{
    struct console *console = console_updated(state);
    const size_t count = console->results.grid.rows->count;
    const bool is_whole =
        query_state(console->results.query) == QUERY_DONE && !query_is_cut_short(console->results.query);
    struct error err;

    if (!save_rows(&console->results.grid, path, &err))
        app_warn(console->app, "Not saved: %s", err.message);
    else
        app_say(console->app, "Saved %s%s row%s to %s", is_whole ? "" : "only the first ",
                format_count((int64_t)count).text, count == 1 ? "" : "s", path);
}

static void explain_formats(void *state, struct buffer *out)
{
    (void)state;
    buffer_add_text(out, "CSV, or JSON lines if it ends in .jsonl");
}

static void ask_for_path(void *state)
{
    struct console *console = console_updated(state);

    if (console->results.grid.rows->column_count == 0)
        app_say(console->app, "There are no rows to save");
    else
        app_prompt(console->app, (struct prompt){.label = "Save to a new file: ",
                                                 .state = console,
                                                 .accepted = save,
                                                 .note = explain_formats});
}

static const struct action actions[] = {
    {{"Tab", "Down"}, "next", "Take the next completion", .run_with = choose_completion, 1, is_completing},
    {{"Shift-Tab", "Up"},
     NULL,
     "Take the previous completion",
     .run_with = choose_completion,
     -1,
     is_completing},
    {{"Enter", "Esc"},
     "accept",
     "Close the list of completions",
     .run = close_completion,
     .applies = is_completing},
    {{"Enter"}, "run", "Run the query", .run = run_query, .applies = is_typing},
    {{"Tab"}, "complete", "Complete a table, column or function", .run = complete, .applies = is_typing},
    {{"Alt-Enter", "Ctrl-J"}, "new line", "Start a new line", .run = add_line, .applies = is_typing},
    {{"Up", "Ctrl-P"},
     "history",
     "Recall the query before",
     .run_with = recall,
     HISTORY_OLDER,
     is_on_first_line},
    {{"Down", "Ctrl-N"},
     NULL,
     "Recall the query after, or go to the lower pane",
     .run_with = recall,
     HISTORY_NEWER,
     is_on_last_line},
    {{"Ctrl-R"},
     NULL,
     "Recall an earlier query that holds what is typed",
     .run_with = recall,
     HISTORY_OLDER_MATCH,
     is_typing},
    {{"Enter"},
     "timeline",
     "Go to the row's slice, thread or time",
     .run = go_to_row,
     .applies = is_in_results},
    {{"Enter"},
     "query",
     "Write a query on the table or function",
     .run = use_object,
     .applies = is_in_browser},
    {{"/", "&"}, "find", "Find a table, column or function", .run = ask_for_filter, .applies = is_in_browser},
    {{"e", "i", "Tab"},
     "edit",
     "Edit the query; : starts a new one",
     .run = switch_focus,
     .applies = is_not_typing},
    {{"Shift-Tab"}, NULL, "Move between the editor and the lower pane", .run = switch_focus},
    {{"p"},
     "pin",
     "Pin the rows to the timeline, by their ts and dur",
     .run = ask_for_title,
     .applies = is_in_results},
    {{">"}, "save", "Save the rows as CSV or JSON lines", .run = ask_for_path, .applies = is_in_results},
    {{"t", "Ctrl-T"},
     "tables",
     "Browse the tables and functions, or return from them",
     .run = toggle_browser},
};

static void shown(void *state)
{
    struct console *console = console_updated(state);

    console->is_typing |= console->results.grid.rows->count == 0 && !console->awaits_outcome;
}

static struct editor *editor_of(void *state)
{
    struct console *console = state;

    return console->is_typing ? &console->editor : NULL;
}

static void edited(void *state)
{
    struct console *console = console_updated(state);

    browser_follow_query(&console->browser, buffer_bytes(&console->editor.text));
}

static struct grid *grid_of(void *state)
{
    return is_in_results(state) ? &console_updated(state)->results.grid : NULL;
}

static void move_in_lower_pane(void *state, enum move move)
{
    struct console *console = console_updated(state);

    if (console->shows_browser)
        browser_move(&console->browser, move);
    else
        grid_move(&console->results.grid, move);
}

static void handle_mouse(void *state, struct key key)
{
    struct console *console = console_updated(state);
    const bool was_typing = console->is_typing;

    for (int i = 0; i < WHEEL_ROWS && (key.code == KEYCODE_WHEEL_UP || key.code == KEYCODE_WHEEL_DOWN); i++)
        move_in_lower_pane(console, key.code == KEYCODE_WHEEL_UP ? MOVE_UP : MOVE_DOWN);
    if (key.code != KEYCODE_CLICK)
        return;
    completion_close(&console->completion);
    console->is_typing = area_holds(console->editor_area, key.x, key.y);
    if (console->is_typing)
        input_click(&console->editor, console->editor_area, key.x, key.y);
    else if (is_in_browser(console) && browser_click(&console->browser, key) && !was_typing)
        use_object(console);
    else if (is_in_results(console) && grid_mouse(&console->results.grid, key) && !was_typing)
        go_to_row(console);
}

static bool escape(void *state)
{
    struct console *console = state;

    if (console->is_typing)
        switch_focus(console);
    else if (console->shows_browser && console->browser.filter.size)
        show_all_objects(console);
    else if (console->shows_browser && query_state(console->results.query) != QUERY_UNASKED)
        console->shows_browser = false;
    else
        return false;
    return true;
}

static const struct query *query_of(void *state)
{
    const struct console *console = state;

    return console->shows_browser ? console->catalogue : console->results.query;
}

const struct view_ops sql_screen = {
    .keys = ACTION_TABLE("SQL", actions),
    .open = console_open,
    .close = console_close,
    .draw = console_draw,
    .shown = shown,
    .editor = editor_of,
    .edited = edited,
    .grid = grid_of,
    .move = move_in_lower_pane,
    .mouse = handle_mouse,
    .escape = escape,
    .query = query_of,
    .edit_sql = edit_sql,
};
