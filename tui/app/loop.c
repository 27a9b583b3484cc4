#include "tui/app/state.h"

enum {
    PROGRESS_INTERVAL_MS = 200,
    TIMELINE_PATIENCE_MS = 8 /* for the pane under it, which must not hold up the cursor */
};

/* With nothing running, a ring of the bell is only a late one, and no reason for another frame. */
static void wait_on_host(struct app *app, int timeout_ms)
{
    const int bell = app_is_busy(app) ? app->queries.bell.read_fd : -1;

    if (!app->setup.host_ops->wait(app->setup.host, bell, timeout_ms))
        app->has_quit = true;
}

static void read_keys(struct app *app)
{
    for (struct key key; !app->has_quit && app->setup.host_ops->read(app->setup.host, &key);)
        vector_push(&app->keys, key);
}

static bool collect_rows(struct app *app)
{
    bool has_news = false;
    const struct error *failure = queries_collect(&app->queries, &has_news);

    if (failure) {
        free(app->last_failure);
        app->last_failure = memory_printf("%s", failure->message);
        app_warn(app, "A query failed: %s", failure->message);
    }
    return has_news;
}

/* The timeline's own lines are waited for in any case. */
static int64_t patience_left(const struct app *app, int64_t since, int64_t for_panes)
{
    const struct query_activity activity = queries_activity(&app->queries);

    if (activity.youngest >= PATIENCE_NS)
        return 0;
    return since + (activity.fills_frame ? PATIENCE_NS : for_panes) - clock_now();
}

/* True if rows arrived. */
static bool await_quick_answers(struct app *app, int64_t since, int64_t for_panes)
{
    bool has_news = false;

    for (int64_t left; !app->has_quit && (left = patience_left(app, since, for_panes)) > 0;) {
        wait_on_host(app, (int)(left / NS_PER_MS) + 1);
        read_keys(app);
        has_news |= collect_rows(app);
    }
    return has_news;
}

/* Drawing asks questions, and their answers may lead to more, so draw until the quick ones are in. */
static void settle(struct app *app, int64_t patience_for_panes)
{
    const int64_t since = clock_now();

    collect_rows(app);
    do
        app_draw(app);
    while (await_quick_answers(app, since, patience_for_panes));
}

static bool is_cancel_waiting(const struct app *app)
{
    for (size_t i = app->next_key; i < app->keys.count; i++) {
        if (app->keys.items[i].code == KEYCODE_ESCAPE || app->keys.items[i].code == KEYCODE_CTRL('C'))
            return true;
    }
    return false;
}

/* Views are in the middle of a key, so only the bottom line is drawn anew. */
static void show_progress(struct app *app)
{
    const struct area whole = {&app->canvas, 0, 0, app->canvas.width, app->canvas.height};

    app_draw_progress(app, area_lines(whole, whole.height - 1, 1));
    app->setup.host_ops->show(app->setup.host, &app->canvas, false);
}

void app_wait_for(struct app *app, struct query *query, bool may_cancel)
{
    int64_t next_report = clock_now() + 2 * PATIENCE_NS;

    for (collect_rows(app); query_state(query) == QUERY_RUNNING; collect_rows(app)) {
        if (app->has_quit || (may_cancel && clock_now() >= next_report && is_cancel_waiting(app))) {
            query_cancel(query);
            app->next_key = app->keys.count;
            app_say(app, "Cancelled");
            return;
        }
        if (clock_now() >= next_report) {
            show_progress(app);
            next_report = clock_now() + (int64_t)PROGRESS_INTERVAL_MS * NS_PER_MS;
        }
        wait_on_host(app, (int)(PATIENCE_NS / NS_PER_MS));
        read_keys(app);
    }
}

/* A key typed ahead must find the panes as the user would have seen them. Repeats of one key and plain
 * typing do not depend on that, so they cost no frames. */
static bool depends_on_frame(struct app *app, struct key key, struct key previous)
{
    return key.code != previous.code && !key.pasted && !(key_is_text(key) && app_active_editor(app));
}

void app_step(struct app *app)
{
    if (!app->canvas.cells) {
        app_draw(app);
        app_show(app, SCREEN_TIMELINE);
        settle(app, PATIENCE_NS);
    }
    read_keys(app);
    while (app->next_key < app->keys.count && !app->has_quit) {
        const size_t index = app->next_key++;
        const struct key key = app->keys.items[index];

        if (index > 0 && depends_on_frame(app, key, app->keys.items[index - 1]))
            settle(app, PATIENCE_NS);
        app_handle_key(app, key);
    }
    app->keys.count = app->next_key = 0;
    settle(app, app->place.screen == SCREEN_TIMELINE ? TIMELINE_PATIENCE_MS * NS_PER_MS : PATIENCE_NS);
    if (!app->has_quit)
        app->setup.host_ops->show(app->setup.host, &app->canvas, !app_is_busy(app));
}

void app_sleep(struct app *app)
{
    const struct query_activity activity = queries_activity(&app->queries);
    const int until_progress = activity.oldest < PATIENCE_NS
                                   ? (int)((PATIENCE_NS - activity.oldest) / NS_PER_MS) + 1
                                   : PROGRESS_INTERVAL_MS;

    if (app->keys.count == 0 && !app->has_quit)
        wait_on_host(app, activity.is_busy ? until_progress : -1);
}

bool app_has_quit(const struct app *app)
{
    return app->has_quit;
}

bool app_is_busy(const struct app *app)
{
    return queries_activity(&app->queries).is_busy;
}

const char *app_last_failure(const struct app *app)
{
    return app->last_failure ? app->last_failure : "";
}
