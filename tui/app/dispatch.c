#include "tui/app/state.h"
#include "tui/widgets/grid.h"

enum {
    WHEEL_LINES = 3
};

struct editor *app_active_editor(struct app *app)
{
    if (app->has_prompt)
        return &app->prompt_editor;

    const struct view view = app_focused_view(app);

    return !app->shows_help && view.ops->editor ? view.ops->editor(view.state) : NULL;
}

/* No statement starts with these, so passing through the SQL screen does not leave them in its editor. */
bool app_would_type(struct app *app, uint32_t code)
{
    const struct editor *editor = app_active_editor(app);

    return editor &&
           (app->has_prompt || editor->text.size > 0 || code > 'z' || !strchr("1234:?q", (int)code));
}

static struct grid *grid_of(struct view view)
{
    return view.ops->grid ? view.ops->grid(view.state) : NULL;
}

static size_t add_view_scopes(struct app *app, struct action_scope *scopes)
{
    const struct view view = app_focused_view(app);
    const struct view screen = app_view(app, app->place.screen);
    struct editor *editor = app_active_editor(app);
    struct grid *grid = grid_of(view);
    size_t count = 0;

    scopes[count++] = (struct action_scope){&view.ops->keys, view.state};
    if (editor)
        scopes[count++] = (struct action_scope){&editor_keys, editor};
    if (grid && !editor)
        scopes[count++] = (struct action_scope){&grid_keys, grid};
    if (grid || view.ops->move)
        scopes[count++] = (struct action_scope){&list_keys, app};
    if (screen.ops->has_pane)
        scopes[count++] = (struct action_scope){&pane_keys, app};
    if (screen.ops != view.ops)
        scopes[count++] = (struct action_scope){&screen.ops->keys, screen.state};
    /* The tabs of a range's totals are in sight as soon as it is made, so their keys work from there. */
    if (screen.ops == view.ops && app_shows_pane(app) && app_pane_id(app) == PANE_TOTALS) {
        const struct view totals = app_view(app, PANE_TOTALS);

        scopes[count++] = (struct action_scope){&totals.ops->keys, totals.state};
    }
    scopes[count++] = (struct action_scope){&global_keys, app};
    return count;
}

size_t app_scopes(struct app *app, struct action_scope scopes[static MAX_SCOPES])
{
    if (app->has_prompt) {
        scopes[0] = (struct action_scope){&prompt_keys, app};
        scopes[1] = (struct action_scope){&editor_keys, &app->prompt_editor};
        return 2;
    }
    if (app->shows_help) {
        scopes[0] = (struct action_scope){&help_keys, app};
        scopes[1] = (struct action_scope){&list_keys, app};
        scopes[2] = (struct action_scope){&global_keys, app};
        return 3;
    }
    return add_view_scopes(app, scopes);
}

void app_move(void *state, int move)
{
    struct app *app = state;
    const struct view view = app_focused_view(app);

    if (app->shows_help)
        scroll_move(&app->help_scroll, move);
    else if (view.ops->move)
        view.ops->move(view.state, move);
    else if (grid_of(view))
        grid_move(grid_of(view), move);
}

static bool dispatch(struct app *app, struct key key)
{
    struct action_scope scopes[MAX_SCOPES];
    const size_t count = app_scopes(app, scopes);

    /* Some terminals send a newline for Enter. */
    return action_dispatch(scopes, count, key) ||
           (key.code == '\n' && action_dispatch(scopes, count, (struct key){.code = KEYCODE_ENTER}));
}

static void send_mouse_to_view(struct app *app, struct key key)
{
    const struct view view = app_focused_view(app);

    if (view.ops->mouse && !app->shows_help) {
        view.ops->mouse(view.state, key);
    } else if (key.code == KEYCODE_WHEEL_UP || key.code == KEYCODE_WHEEL_DOWN) {
        for (int i = 0; i < WHEEL_LINES; i++)
            app_move(app, key.code == KEYCODE_WHEEL_UP ? MOVE_UP : MOVE_DOWN);
    } else if (!app->shows_help && grid_of(view) && grid_mouse(grid_of(view), key)) {
        dispatch(app, (struct key){.code = KEYCODE_ENTER});
    }
}

static void click_frame(struct app *app, struct key key)
{
    if (area_holds(app->divider_area, key.x, key.y))
        app->drag = DRAG_DIVIDER;
    for (int screen = 0; screen < SCREEN_COUNT; screen++) {
        if (area_holds(app->tab_areas[screen], key.x, key.y)) {
            app->shows_help = false;
            app_show(app, screen);
        }
    }
}

/* A drag belongs to where it began, wherever the mouse has got to. */
static void handle_mouse(struct app *app, struct key key)
{
    const bool in_pane = area_holds(app->pane_area, key.x, key.y);

    if (key.code == KEYCODE_DRAG || key.code == KEYCODE_RELEASE) {
        if (app->drag == DRAG_VIEW)
            send_mouse_to_view(app, key);
        if (app->drag == DRAG_DIVIDER)
            app->pane_height = MAX_OF(app->canvas.height - key.y - 2, 1);
        if (key.code == KEYCODE_RELEASE)
            app->drag = DRAG_NOTHING;
    } else if (in_pane || area_holds(app->screen_area, key.x, key.y)) {
        app->place.pane_has_focus = in_pane;
        app->drag = key.code == KEYCODE_CLICK ? DRAG_VIEW : DRAG_NOTHING;
        send_mouse_to_view(app, key);
    } else if (key.code == KEYCODE_CLICK) {
        app->drag = DRAG_NOTHING;
        click_frame(app, key);
    }
}

static void report_edit(struct app *app, struct view view, struct editor *editor)
{
    if (editor != &app->prompt_editor && view.ops->edited)
        view.ops->edited(view.state);
    else if (editor == &app->prompt_editor && app->has_prompt && app->prompt.changed)
        app->prompt.changed(app->prompt.state, editor_text(editor));
}

static bool handle_keyboard(struct app *app, struct key key)
{
    const struct view view = app_focused_view(app);
    struct editor *editor = app_active_editor(app);
    const uint64_t changes = editor ? editor->changes : 0;
    const bool is_handled =
        ((key.pasted ? editor != NULL : app_would_type(app, key.code)) && editor_type(editor, key)) ||
        key.pasted || dispatch(app, key);

    if (editor && editor->changes != changes)
        report_edit(app, view, editor);
    return is_handled;
}

void app_handle_key(struct app *app, struct key key)
{
    if (key.code != KEYCODE_RELEASE) {
        free(app->message);
        app->message = NULL;
    }
    app->was_interrupted &= key.code == KEYCODE_CTRL('C');
    if (key_is_mouse(key)) {
        if (!app->has_prompt)
            handle_mouse(app, key);
    } else if (!handle_keyboard(app, key) && key.alt) {
        /* On a slow link, Esc and the key after it can arrive together. */
        handle_keyboard(app, (struct key){.code = KEYCODE_ESCAPE});
        handle_keyboard(app, (struct key){.code = key.code});
    }
}
