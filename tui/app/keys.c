/* The actions that belong to no one screen. */
#include "tui/app/state.h"

static void show_screen(void *state, int screen)
{
    struct app *app = state;

    app->shows_help = false;
    app_show(app, screen);
}

static void edit_sql(struct app *app, const char *sql)
{
    const struct view view = app_view(app, SCREEN_SQL);

    if (app->place.screen != SCREEN_SQL)
        app_remember(app);
    show_screen(app, SCREEN_SQL);
    view.ops->edit_sql(view.state, sql);
}

static void open_sql_prompt(void *state)
{
    edit_sql(state, NULL);
}

static void open_own_sql(void *state)
{
    struct app *app = state;
    const struct view view = app_focused_view(app);
    const struct query *query = view.ops->query ? view.ops->query(view.state) : NULL;

    if (!query || !*query_text(query)) {
        app_say(app, "No statement is behind this");
        return;
    }

    char *sql = memory_printf("%s", query_text(query));

    edit_sql(app, sql);
    free(sql);
}

static void go_back(void *state)
{
    app_go_back(state);
}

static bool cancel_statements(struct app *app)
{
    if (!queries_cancel(&app->queries, PATIENCE_NS))
        return false;
    app_say(app, "Cancelled");
    return true;
}

static void escape(void *state)
{
    struct app *app = state;
    const struct view view = app_focused_view(app);
    const bool why_is_in_the_way = app->place.shows_why && app_shows_pane(app) && !app_pane_has_focus(app);

    if (cancel_statements(app) || (!why_is_in_the_way && view.ops->escape && view.ops->escape(view.state)))
        return;
    app->place.shows_why = app->place.pane_has_focus = false;
}

static void quit(void *state)
{
    struct app *app = state;

    app->has_quit = true;
}

/* A statement may end just before the Ctrl-C that was meant for it, so on the SQL screen it takes two. */
static void interrupt(void *state)
{
    struct app *app = state;

    if (cancel_statements(app))
        return;
    if (app->place.screen != SCREEN_SQL || app->was_interrupted)
        quit(app);
    app->was_interrupted = true;
    app_say(app, "Nothing is running. Ctrl-C again quits");
}

static void toggle_help(void *state)
{
    struct app *app = state;

    app->shows_help = !app->shows_help;
    app->help_scroll = (struct scroll){0};
}

static void suspend(void *state)
{
    const struct app *app = state;

    app->setup.host_ops->suspend(app->setup.host);
}

static void repaint(void *state)
{
    const struct app *app = state;

    app->setup.host_ops->invalidate(app->setup.host);
}

static bool has_history(const void *state)
{
    const struct app *app = state;

    return app->history.count > 0;
}

static const struct action global_actions[] = {
    {{"1", "Alt-1"}, NULL, "Show the Timeline", .run_with = show_screen, SCREEN_TIMELINE},
    {{"2", "Alt-2"}, NULL, "Show the Overview", .run_with = show_screen, SCREEN_OVERVIEW},
    {{"3", "Alt-3"}, NULL, "Show the Events", .run_with = show_screen, SCREEN_EVENTS},
    {{"4", "Alt-4"}, NULL, "Show the SQL screen", .run_with = show_screen, SCREEN_SQL},
    {{"Backspace"},
     "back",
     "Go back to where you were before a jump",
     .run = go_back,
     .applies = has_history},
    {{":"}, "SQL", "Type a query", .run = open_sql_prompt},
    {{"Q"}, NULL, "Edit the SQL behind this pane", .run = open_own_sql},
    {{"c"}, NULL, "Copy the selection or the details, by OSC 52", .run = app_copy},
    {{"C"}, NULL, "Save the same text to a file", .run = app_copy_to_file},
    {{"Esc"}, NULL, "Cancel what is running, or leave what is open", .run = escape},
    {{"Ctrl-C"}, NULL, "Cancel what is running, or quit", .run = interrupt},
    {{"Ctrl-Z"}, NULL, "Suspend to the shell", .run = suspend},
    {{"Ctrl-L"}, NULL, "Paint the screen again", .run = repaint},
    {{"?", "F1"}, "help", "Show the keys", .run = toggle_help},
    {{"q", "F10"}, "quit", "Quit", .run = quit},
};

const struct action_table global_keys = ACTION_TABLE("Everywhere", global_actions);

static void switch_focus(void *state)
{
    struct app *app = state;

    app->place.pane_has_focus = !app_pane_has_focus(app);
    app->pane_is_hidden = false;
}

static void resize_pane(void *state, int lines)
{
    struct app *app = state;
    const int present = app->pane_height > 0 ? app->pane_height : app->pane_area.height;

    app->pane_height = MAX_OF(present + lines, 1);
    app->pane_is_hidden = false;
}

static void toggle_pane(void *state)
{
    struct app *app = state;

    app->pane_is_hidden = !app->pane_is_hidden;
    app->place.pane_has_focus = false;
}

static const struct action pane_actions[] = {
    {{"Tab", "Shift-Tab"}, "pane", "Move between the screen and the pane under it", .run = switch_focus},
    {{"("}, NULL, "Make the pane smaller", .run_with = resize_pane, -2},
    {{")"}, NULL, "Make the pane larger", .run_with = resize_pane, 2},
    {{"z"}, NULL, "Hide or show the pane", .run = toggle_pane},
};

const struct action_table pane_keys = ACTION_TABLE("The lower pane", pane_actions);

static const struct action list_actions[] = {
    {{"k", "Up"}, NULL, "Up", .run_with = app_move, MOVE_UP},
    {{"j", "Down"}, NULL, "Down", .run_with = app_move, MOVE_DOWN},
    {{"h", "Left"}, NULL, "Left; on the timeline, move the time cursor", .run_with = app_move, MOVE_LEFT},
    {{"l", "Right"}, NULL, "Right; on the timeline, move the time cursor", .run_with = app_move, MOVE_RIGHT},
    {{"PgUp", "Ctrl-B"}, NULL, "Up a page", .run_with = app_move, MOVE_PAGE_UP},
    {{"PgDn", "Ctrl-F"}, NULL, "Down a page", .run_with = app_move, MOVE_PAGE_DOWN},
    {{"g", "Home"}, NULL, "To the first row", .run_with = app_move, MOVE_FIRST},
    {{"G", "End"}, NULL, "To the last row", .run_with = app_move, MOVE_LAST},
};

const struct action_table list_keys = ACTION_TABLE("Moving", list_actions);

static void accept_prompt(void *state)
{
    struct app *app = state;
    char *text = memory_printf("%s", editor_text(&app->prompt_editor));

    app->has_prompt = false;
    app->prompt.accepted(app->prompt.state, text);
    free(text);
}

static void cancel_prompt(void *state)
{
    struct app *app = state;

    app->has_prompt = false;
    if (app->prompt.cancelled)
        app->prompt.cancelled(app->prompt.state);
}

static const struct action prompt_actions[] = {
    {{"Enter"}, NULL, "Accept", .run = accept_prompt},
    {{"Esc", "Ctrl-C"}, NULL, "Cancel", .run = cancel_prompt},
    {{"Ctrl-Z"}, NULL, "Suspend to the shell", .run = suspend},
    {{"Ctrl-L"}, NULL, "Paint the screen again", .run = repaint},
};

const struct action_table prompt_keys = ACTION_TABLE("At a prompt", prompt_actions);

static const struct action help_actions[] = {
    {{"Space"}, "more", "Down a page", .run_with = app_move, MOVE_PAGE_DOWN},
    {{"Esc", "q", "?", "Enter"}, "close", "Close the help", .run = toggle_help},
};

const struct action_table help_keys = ACTION_TABLE("In the help", help_actions);
