/* Replays the survey's facts through the importer's process tracker, and notes for each life that the
 * tracker tells apart when it held its id and what was seen of it. */
#pragma once

#include "importers/redact/target.h"

#define TIME_BEFORE_ALL INT64_MIN
#define TIME_AFTER_ALL INT64_MAX

/* Both ends are included. It is empty if from > until. */
struct period {
    int64_t from, until;
};

struct thread_history {
    struct period held;
    int64_t last_heard;    /* the latest fact about it */
    int64_t first_renamed; /* these two are TIME_AFTER_ALL if it never was */
    int64_t first_listed;
    uint32_t creator; /* a utid; ROW_NONE if its birth was not seen */
};

struct process_history {
    uint32_t main_utid;
    enum verdict verdict;  /* of its latest sighting that gave one */
    struct period matched; /* when its sightings make it the target */
    int64_t last_matched;
    const struct fact *last_sighting;
};

/* All zeros is an empty timeline. */
struct timeline {
    VECTOR(struct thread_history) threads;    /* by utid */
    VECTOR(struct process_history) processes; /* by upid */
};

void timeline_build(struct timeline *timeline, struct survey *survey, const struct target *target);
void timeline_free(struct timeline *timeline);
