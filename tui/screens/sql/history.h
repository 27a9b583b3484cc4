/* The queries that were run, kept between runs in $XDG_STATE_HOME/tracetty/sql_history. */
#pragma once

#include "model/buffer.h"

struct history {
    char *path;             /* NULL if there is no home folder */
    VECTOR(char *) entries; /* oldest first */
    size_t place;           /* of the entry being shown; `entries.count` for none */
    char *draft;            /* what was typed before that */
};

enum history_step {
    HISTORY_OLDER,
    HISTORY_NEWER,
    HISTORY_OLDER_MATCH, /* one that holds the draft's text */
};

void history_open(struct history *history);
void history_close(struct history *history);

/* False, with errno set, if the entry could not be saved. It is still kept until the program ends. */
bool history_add(struct history *history, const char *sql);
/* The text to show in place of `present`, or NULL if there is no such entry. */
const char *history_step(struct history *history, enum history_step step, const char *present);
/* The next step starts from the newest entry again. */
void history_rewind(struct history *history);
