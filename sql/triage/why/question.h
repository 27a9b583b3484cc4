/* Accounts for every nanosecond of a slice, or of a thread between two times. */
#pragma once

#include "sql/triage/analysis.h"
#include "sql/triage/why/parts.h"

/* Wake-ups are followed back through at most this many threads. */
enum {
    WHY_MOST_HOPS = 24
};

struct question {
    uint32_t utid;  /* ROW_NONE for a slice that belongs to no thread */
    uint32_t slice; /* ROW_NONE for a thread's time range */
    int64_t from, to;
    bool is_about_frame; /* the range is an Android frame's, and the thread one that worked on it */
};

/* A stretch of the critical path: the state of the last thread that the wake-ups lead to. */
struct step {
    int64_t from, to;
    uint32_t utid;
    uint32_t state; /* ROW_NONE if unknown */
    uint32_t slice; /* the innermost, in the middle of the stretch */
    uint8_t hops;
    bool is_uncertain;
};

struct answer {
    struct question question;
    struct parts parts;
    bool has_states; /* otherwise the parts are child slices */
    bool wants_steps;
    VECTOR(struct step) steps;
};

/* A slice that never ended lasts until the end of the trace. */
struct question question_about_slice(const struct trace *trace, uint32_t slice);
/* For a slice of an actual frame timeline, the same time on the thread that was busiest with the frame. Any
 * other question about a slice comes back as it is. */
struct question question_about_frame(struct analysis *analysis, struct question about_slice);

/* Start from all zeros but for `question` and `wants_steps`. False if the statement was cancelled. */
bool answer_find(struct answer *answer, struct analysis *analysis);
void answer_free(struct answer *answer);

/* The two ways to answer. Each adds parts under the root. */
bool answer_by_states(struct answer *answer, struct analysis *analysis);
void answer_by_children(struct answer *answer, struct analysis *analysis);
