/* A view is a screen, or a pane that opens under one. To add one, fill in a struct view_ops and name it in
 * tui/commands/view/views.c.
 *
 * A key goes to the first of these that wants it: an open prompt; the focused view's editor, if the key
 * is text; that view's actions; its editor's, grid's or list's keys; the screen's actions, if a pane has
 * the focus; the global actions. */
#pragma once

#include "tui/app/action.h"
#include "tui/app/query.h"
#include "tui/app/selection.h"
#include "tui/terminal/canvas.h"
#include "tui/widgets/scroll.h"

struct app;
struct editor;
struct grid;

enum view_id {
    SCREEN_TIMELINE,
    SCREEN_OVERVIEW,
    SCREEN_EVENTS,
    SCREEN_SQL,
    PANE_DETAILS, /* shown for any selection but a range */
    PANE_TOTALS,  /* shown for LINK_RANGE */
    PANE_WHY,     /* shown by app_show(); it stays while its own links are followed */
    VIEW_COUNT,
    SCREEN_COUNT = PANE_DETAILS,
};

struct view_ops {
    struct action_table keys; /* its title also names the view */
    bool has_pane;            /* a screen with the selection's pane under it */

    /* Called when the view is first needed. The result is the `state` of all the rest. */
    void *(*open)(struct app *app);
    void (*close)(void *state);
    /* The area is blank. It may be called several times for one frame, and must not wait. */
    void (*draw)(void *state, struct area area, bool has_focus);

    /* All that follows is optional. */

    /* Called each time the user comes to the view by app_show() or a key. It may wait. */
    void (*shown)(void *state);
    /* For a pane: the words in the line above it, such as "Slice: load state". Called after draw(). */
    void (*title)(void *state, struct buffer *out);
    /* For a screen with a pane: draws against the right edge of that line. */
    void (*legend)(void *state, struct area area);

    /* The editor that is being typed in, or NULL. `edited` follows each change of its text. */
    struct editor *(*editor)(void *state);
    void (*edited)(void *state);
    /* The grid that has the focus, or NULL. It then gets the keys for moving and sorting, the mouse and
     * copying, unless the view has a function of its own for that. */
    struct grid *(*grid)(void *state);
    /* The keys for moving through a list. */
    void (*move)(void *state, enum move move);
    /* The position is on the canvas. Without this, the wheel moves through the list, and a click on the
     * grid's selected row is Enter. */
    void (*mouse)(void *state, struct key key);
    /* Esc, when no statement was running. False if there was nothing to leave. */
    bool (*escape)(void *state);
    /* The query behind what is selected or shown, for `Q`. */
    const struct query *(*query)(void *state);
    /* What `c` copies. Newlines and tabs pass; the rest is cleaned later. */
    void (*copy)(void *state, struct buffer *out);

    /* For SCREEN_SQL: put this text in the editor, and the focus there. NULL keeps the text (`:`). */
    void (*edit_sql)(void *state, const char *sql);
    /* For SCREEN_TIMELINE: see app_go() and app_add_row(). */
    void (*reveal)(void *state, struct link link);
    void (*returned)(void *state); /* Backspace has put back an earlier selection */
    void (*add_row)(void *state, const char *title, const struct rows *rows);
};
