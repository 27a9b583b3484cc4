#include "tui/app/app.h"

#include <stdarg.h>
#include <stdio.h>

#include "tui/app/state.h"

enum {
    MAX_HISTORY = 1000
};

struct app *app_open(struct app_setup setup, struct error *err)
{
    struct app *app = memory_zeroed(1, sizeof *app);

    if (!queries_open(&app->queries, setup.database, err)) {
        free(app);
        return NULL;
    }
    app->setup = setup;
    app->facts = query_new(app, LANE_FRAME);
    app->place.selection = (struct selection){
        .cursor = app_trace_start(app),
        .from = app_trace_start(app),
        .to = app_trace_end(app),
        .utids = "[]",
        .cpus = "[]",
        .track_ids = "[]",
    };
    return app;
}

void app_close(struct app *app)
{
    for (int id = 0; id < VIEW_COUNT; id++) {
        if (app->states[id])
            app->setup.views[id]->close(app->states[id]);
    }
    queries_close(&app->queries);
    vector_free(&app->history);
    vector_free(&app->keys);
    canvas_free(&app->canvas);
    editor_free(&app->prompt_editor);
    free(app->message);
    free(app->last_failure);
    free(app);
}

struct view app_view(struct app *app, enum view_id id)
{
    if (!app->states[id])
        app->states[id] = app->setup.views[id]->open(app);
    return (struct view){app->setup.views[id], app->states[id]};
}

enum view_id app_pane_id(const struct app *app)
{
    if (app->place.shows_why)
        return PANE_WHY;
    return app->place.selection.item.kind == LINK_RANGE ? PANE_TOTALS : PANE_DETAILS;
}

bool app_shows_pane(const struct app *app)
{
    return app->setup.views[app->place.screen]->has_pane && !app->pane_is_hidden;
}

bool app_pane_has_focus(const struct app *app)
{
    return app_shows_pane(app) && app->place.pane_has_focus;
}

struct view app_focused_view(struct app *app)
{
    return app_view(app, app_pane_has_focus(app) ? app_pane_id(app) : app->place.screen);
}

const struct selection *app_selection(const struct app *app)
{
    return &app->place.selection;
}

struct selection *app_edit_selection(struct app *app)
{
    return &app->place.selection;
}

struct link *app_why_subject(struct app *app)
{
    return &app->place.why_subject;
}

int64_t app_trace_start(const struct app *app)
{
    return database_trace(app->setup.database)->start_ts;
}

int64_t app_trace_end(const struct app *app)
{
    return database_trace(app->setup.database)->end_ts;
}

bool app_has_window(const struct app *app)
{
    return database_trace(app->setup.database)->is_window;
}

void app_remember(struct app *app)
{
    if (app->history.count == MAX_HISTORY)
        memmove(app->history.items, app->history.items + 1,
                --app->history.count * sizeof *app->history.items);
    vector_push(&app->history, app->place);
}

void app_go_back(struct app *app)
{
    if (app->history.count == 0) {
        app_say(app, "There is nowhere to go back to");
        return;
    }

    const struct view timeline = app_view(app, SCREEN_TIMELINE);

    app->place = app->history.items[--app->history.count];
    timeline.ops->returned(timeline.state);
}

void app_pick(struct app *app, struct link item)
{
    const struct link *former = &app->place.selection.item;

    /* An explanation gives way to what is picked next, but Backspace brings it back. */
    if (app->place.shows_why && (item.kind != former->kind || item.id != former->id)) {
        app_remember(app);
        app->place.shows_why = app->place.pane_has_focus = false;
    }
    app->place.selection.item = item;
}

void app_select(struct app *app, struct link link)
{
    const struct view timeline = app_view(app, SCREEN_TIMELINE);
    const bool showed_why = app->place.shows_why;

    app->place.shows_why = false;
    if (link.kind != LINK_NONE)
        timeline.ops->reveal(timeline.state, link);
    app->place.shows_why = showed_why && app->place.screen == SCREEN_TIMELINE;
}

void app_go(struct app *app, struct link link)
{
    if (link.kind == LINK_NONE) {
        app_say(app, "There is nowhere to go from here");
        return;
    }
    app_remember(app);
    app_select(app, link);
    app->place.screen = SCREEN_TIMELINE;
    app->place.pane_has_focus &= app->place.shows_why;
}

void app_show(struct app *app, enum view_id id)
{
    const struct view view = app_view(app, id);

    app->place.pane_has_focus = id >= SCREEN_COUNT;
    if (id < SCREEN_COUNT) {
        app->place.screen = id;
    } else {
        app->place.shows_why = id == PANE_WHY;
        app->pane_is_hidden = false;
        if (!app_shows_pane(app))
            app->place.screen = SCREEN_TIMELINE;
    }
    if (view.ops->shown)
        view.ops->shown(view.state);
}

void app_add_row(struct app *app, const char *title, const struct rows *rows)
{
    const struct view timeline = app_view(app, SCREEN_TIMELINE);

    if (rows_column(rows, "ts") < 0) {
        app_warn(app, "A timeline row needs a ts column, and may have dur and name");
        return;
    }
    if (app->place.screen != SCREEN_TIMELINE) {
        app_remember(app);
        app_show(app, SCREEN_TIMELINE);
    }
    timeline.ops->add_row(timeline.state, title, rows);
}

__attribute__((format(printf, 3, 0))) static void set_message(struct app *app, struct style style,
                                                              const char *format, va_list arguments)
{
    char text[1024];

    vsnprintf(text, sizeof text, format, arguments);
    free(app->message);
    app->message = memory_copy_text(bytes_of_text(text));
    app->message_style = style;
}

void app_say(struct app *app, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    set_message(app, STYLE_HEADING, format, arguments);
    va_end(arguments);
}

void app_warn(struct app *app, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    set_message(app, STYLE(COLOUR_WARNING, COLOUR_DEFAULT, EMPHASIS_BOLD), format, arguments);
    va_end(arguments);
}

void app_prompt(struct app *app, struct prompt prompt)
{
    app->prompt = prompt;
    app->has_prompt = true;
    editor_set(&app->prompt_editor, prompt.text);
}
