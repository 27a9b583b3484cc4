/* What screens and panes may ask of the viewer. */
#pragma once

#include "tui/app/view.h"

const struct selection *app_selection(const struct app *app);

/* The bounds of the trace. Times are shown as format_time(ts - app_trace_start(app), ...). */
int64_t app_trace_start(const struct app *app);
int64_t app_trace_end(const struct app *app);
/* Whether those bounds are a window's. */
bool app_has_window(const struct app *app);

/* Selects the place, shows it on the timeline, and lets Backspace return to here. It waits, so it is
 * for key handlers. LINK_NONE only says that there is nowhere to go. */
void app_go(struct app *app, struct link link);

/* The same, but stays on this screen and leaves no way back: for keeping in step with the timeline. */
void app_select(struct app *app, struct link link);

/* For the timeline, which keeps the selection up to date. It changes the item through app_pick(), and
 * calls app_remember() before a jump that Backspace should undo. */
struct selection *app_edit_selection(struct app *app);
void app_pick(struct app *app, struct link item);
void app_remember(struct app *app);

/* What the Why pane explains. The pane sets it, and Backspace brings back the one before. */
struct link *app_why_subject(struct app *app);

/* Switches to a screen, or opens a pane with the focus. */
void app_show(struct app *app, enum view_id id);

/* Pins a row to the top of the timeline, in place of any with the same title, and shows the timeline.
 * The rows are copied. They need a `ts` column, and may have `dur`, `name` (the label) and those that
 * link_of_row() knows (where Enter goes). Spans that overlap are stacked. */
void app_add_row(struct app *app, const char *title, const struct rows *rows);

/* A message in place of the key bar, until the next key. */
__attribute__((format(printf, 2, 3))) void app_say(struct app *app, const char *format, ...);
__attribute__((format(printf, 2, 3))) void app_warn(struct app *app, const char *format, ...);

/* A question on the bottom line. The strings must outlive it, except `text`. */
struct prompt {
    const char *label; /* such as "Save to: " */
    const char *text;  /* to start with, or NULL */
    void *state;
    void (*accepted)(void *state, const char *text); /* on Enter; the prompt has closed by then */
    /* Optional. */
    void (*changed)(void *state, const char *text);
    void (*cancelled)(void *state);
    void (*note)(void *state, struct buffer *out); /* shown at the right, such as a count or a hint */
};

void app_prompt(struct app *app, struct prompt prompt);
