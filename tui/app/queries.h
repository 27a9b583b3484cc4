/* All of the app's queries together, as the event loop sees them. */
#pragma once

#include "tui/app/lane.h"

struct queries {
    struct lane *lanes[LANE_COUNT];
    struct doorbell bell;
    VECTOR(struct query *) all;
};

/* How the running statements stand. Ages are in nanoseconds. */
struct query_activity {
    bool is_busy;
    bool fills_frame; /* one of them is in LANE_FRAME */
    int64_t youngest, oldest;
};

bool queries_open(struct queries *queries, struct database *database, struct error *err);
void queries_close(struct queries *queries);

/* Takes in the rows that have arrived. Returns the error of one of our own statements that has just
 * failed, or NULL. `*has_news` is set if anything changed. */
const struct error *queries_collect(struct queries *queries, bool *has_news);

struct query_activity queries_activity(const struct queries *queries);

/* Cancels the user's statements, and those of panes that are at least `age` old. False if there were none. */
bool queries_cancel(struct queries *queries, int64_t age);

int64_t clock_now(void);
