/* A queue of statements, which start in the order that they were given, on threads with connections of their
 * own. Each lane has one such thread, and LANE_FRAME adds a second if it has much to do. */
#pragma once

#include "model/arena.h"
#include "sql/database.h"
#include "tui/app/query.h"
#include "tui/terminal/doorbell.h"

struct lane;
struct job;

/* What a job has produced. Its text lives until the job is released. */
struct job_output {
    enum query_state state;
    unsigned statement; /* counts the statements that had columns; the rows are the latest one's */
    const char *text;
    const char *const *names;
    int column_count;
    VECTOR(struct datum) data;
    bool is_cut_short;
    const struct error *error;
};

/* A thread starts with the first job, and `bell` rings when a job ends. The user's lane runs scripts on
 * `parent` itself. Any other opens a sibling of it, and a job there is one statement, which stays prepared
 * for the next job with the same text. */
struct lane *lane_new(struct database *parent, const struct doorbell *bell, enum query_lane kind);
/* Every job must have been released. */
void lane_free(struct lane *lane);

struct job *lane_submit(struct lane *lane, const char *sql, const struct parameter *parameters, size_t count);

/* Brings `output`, which starts as all zeros, up to date. Unless `wants_part`, it is left alone until the
 * job has ended. True if anything changed. */
bool job_collect(struct job *job, struct job_output *output, bool wants_part);
void job_cancel(struct job *job);
/* Cancels it if need be. NULL is allowed. */
void job_release(struct job *job);
