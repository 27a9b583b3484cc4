/* The app's state, shared by the files of this folder only. */
#pragma once

#include "tui/app/queries.h"
#include "tui/app/session.h"
#include "tui/widgets/editor.h"

/* A statement that ends within this time is waited for, so that a key gives a single frame. */
#define PATIENCE_NS (INT64_C(50) * NS_PER_MS)

enum {
    MAX_SCOPES = 8,
    MIN_WIDTH = 40,
    MIN_HEIGHT = 10
};

/* Where the user is: all that Backspace brings back. */
struct place {
    enum view_id screen;
    bool shows_why, pane_has_focus;
    struct selection selection;
    struct link why_subject;
};

struct app {
    struct app_setup setup;
    void *states[VIEW_COUNT]; /* NULL until first needed */
    struct queries queries;
    struct query *facts;
    char *last_failure;

    struct place place;
    VECTOR(struct place) history;

    VECTOR(struct key) keys; /* read, and from `next_key` on not yet acted on */
    size_t next_key;
    bool has_quit, was_interrupted;

    struct canvas canvas;
    struct area screen_area, divider_area, pane_area, tab_areas[SCREEN_COUNT];
    int pane_height; /* 0 until the user chooses one */
    bool pane_is_hidden;
    enum {
        DRAG_NOTHING,
        DRAG_VIEW,
        DRAG_DIVIDER
    } drag;

    char *message;
    struct style message_style;
    bool has_prompt;
    struct prompt prompt;
    struct editor prompt_editor;
    bool shows_help;
    struct scroll help_scroll;
};

/* A view together with its state. */
struct view {
    const struct view_ops *ops;
    void *state;
};

/* app.c */
struct view app_view(struct app *app, enum view_id id);
enum view_id app_pane_id(const struct app *app);
bool app_shows_pane(const struct app *app);
bool app_pane_has_focus(const struct app *app);
struct view app_focused_view(struct app *app);
void app_go_back(struct app *app);

/* loop.c */
void app_wait_for(struct app *app, struct query *query, bool may_cancel);

/* dispatch.c */
void app_handle_key(struct app *app, struct key key);
/* The editor that text would go to, or NULL. */
struct editor *app_active_editor(struct app *app);
/* Whether a character would be typed, rather than looked up among the actions. */
bool app_would_type(struct app *app, uint32_t code);
/* The tables that a key is looked up in, the first first. */
size_t app_scopes(struct app *app, struct action_scope scopes[static MAX_SCOPES]);

/* keys.c; their state is the app. */
extern const struct action_table global_keys, pane_keys, list_keys, prompt_keys, help_keys;
void app_move(void *state, int move);

/* copy.c; actions whose state is the app. */
void app_copy(void *state);
void app_copy_to_file(void *state);

/* frame.c */
void app_draw(struct app *app);

/* status.c */
void app_draw_status(struct app *app, struct area line);
void app_draw_progress(const struct app *app, struct area line);

/* help.c */
void app_draw_help(struct app *app, struct area area);
