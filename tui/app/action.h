/* Named actions between keys and behaviour. The same tables drive dispatch, the key bar, the help screen
 * and the manual, so none of those can disagree. */
#pragma once

#include "tui/terminal/key.h"

#include <stddef.h>

enum {
    ACTION_MAX_KEYS = 4
};

struct action {
    const char *keys[ACTION_MAX_KEYS]; /* as key_spell() spells them: "w", "Space", "Ctrl-S", "Alt-Enter" */
    const char *bar;                   /* a word for the key bar, or NULL; neighbours with one word merge */
    const char *help;                  /* one line, without a full stop */
    void (*run)(void *state);
    /* In place of `run`, for actions that share a function. */
    void (*run_with)(void *state, int argument);
    int argument;
    /* NULL for always. An action that does not apply leaves its keys to others, and the key bar. */
    bool (*applies)(const void *state);
    /* NULL for always. Whether it is worth its place in the key bar just now. */
    bool (*is_timely)(const void *state);
};

struct action_table {
    const char *title;
    const struct action *actions;
    size_t count;
};

#define ACTION_TABLE(title, array)                       \
    {                                                    \
        title, array, sizeof(array) / sizeof((array)[0]) \
    }

/* A table with the state that its actions work on. */
struct action_scope {
    const struct action_table *table;
    void *state;
};

bool action_applies(const struct action *action, const void *state);

/* The first action that applies and has that key, looking through the scopes in order, or NULL.
 * `*scope` is set to the one that holds it. */
const struct action *action_find(const struct action_scope *scopes, size_t count, const char *key,
                                 const struct action_scope **scope);

/* Finds and runs. False if the key is not bound. */
bool action_dispatch(const struct action_scope *scopes, size_t count, struct key key);
