/* The state of the SQL screen, and its layout. sql_screen.c has its keys. */
#pragma once

#include "tui/screens/sql/browser.h"
#include "tui/screens/sql/completion.h"
#include "tui/screens/sql/history.h"
#include "tui/screens/sql/results.h"

struct console {
    struct app *app;
    struct editor editor;
    struct history history;
    struct query *catalogue;
    struct completion completion;
    struct results results;
    struct browser browser;
    bool is_typing;      /* otherwise the lower pane has the focus */
    bool shows_browser;  /* otherwise it shows the results */
    bool awaits_outcome; /* of the query that was run */
    uint64_t run_text;   /* the editor's count of changes when it was run */
    unsigned pinned_count;
    struct area editor_area;
};

/* As in struct view_ops. */
void *console_open(struct app *app);
void console_close(void *state);
void console_draw(void *state, struct area area, bool has_focus);

/* Takes in what the statements have given since the last call, and returns `state`. Whatever reads rows calls
 * this first. */
struct console *console_updated(void *state);
/* Whether the editor still holds the query that was last run. */
bool console_holds_run_text(const struct console *console);
