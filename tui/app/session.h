/* Starting and running the viewer. Screens have no use for this: they see app.h. */
#pragma once

#include "tui/app/app.h"

struct database;

/* What the viewer needs of a terminal; see terminal.h for the contracts. Screen tests supply their own. */
struct host_ops {
    void (*size)(void *host, int *width, int *height);
    bool (*wait)(void *host, int other_fd, int timeout_ms);
    bool (*read)(void *host, struct key *key);
    void (*show)(void *host, const struct canvas *canvas, bool is_finished);
    void (*invalidate)(void *host);
    void (*suspend)(void *host);
    void (*copy)(void *host, struct bytes text);
};

/* Everything here is borrowed for the life of the app. */
struct app_setup {
    struct database *database; /* runs the user's SQL; our own runs on its siblings */
    const char *name;
    const struct view_ops *const *views; /* VIEW_COUNT of them */
    const struct host_ops *host_ops;
    void *host;
};

/* NULL on failure. */
struct app *app_open(struct app_setup setup, struct error *err);
void app_close(struct app *app);

/* Acts on all the keys that are waiting, then shows one frame. */
void app_step(struct app *app);
/* Sleeps until there is a reason for another step. */
void app_sleep(struct app *app);

bool app_has_quit(const struct app *app);
/* Whether a statement is still running. */
bool app_is_busy(const struct app *app);
/* The message of the last of our own statements to fail, or "". */
const char *app_last_failure(const struct app *app);
