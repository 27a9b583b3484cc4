/* The words of an event filter, which docs/sql-screen.md describes. */
#pragma once

#include "model/buffer.h"

enum term_kind {
    TERM_WORD,   /* journal */
    TERM_FIELD,  /* pid=167 */
    TERM_NAME,   /* name:sched_wak */
    TERM_THREAD, /* thread:journal, thread:167 */
    TERM_CPU,    /* cpu:2 */
    TERM_KIND,   /* kind:slice */
};

struct term {
    enum term_kind kind;
    bool is_negated; /* by a minus before it */
    bool is_quoted;
    bool is_number;
    int64_t number;
    struct bytes key;   /* of a TERM_FIELD */
    struct bytes value; /* in quotes, a quote is doubled */
};

/* Takes the next term from the front of `filter`. Any text is a filter. False when none is left. */
bool term_take(struct bytes *filter, struct term *term);
