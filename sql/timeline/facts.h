/* What the timeline needs to know of each thread, CPU and track as a whole. */
#pragma once

#include "model/trace.h"

struct thread_facts {
    int64_t busy; /* time on a CPU; or, if the trace has no scheduling, in slices */
    bool is_kernel, is_idle;
};

struct cpu_facts {
    int64_t busy;
    bool has_stays;
};

/* The tracks of a group are stacked into one row. Each of its lines is a lane of the slice summary. */
struct track_facts {
    uint32_t first_lane;
    uint32_t first_line;              /* within its group */
    uint32_t group_lane, group_lines; /* set on the first track of a group */
    double lowest, highest;           /* of its samples; lowest > highest if there are none */
    bool has_states;                  /* rows in the table `state` */
};

struct facts {
    struct thread_facts *threads;
    VECTOR(struct cpu_facts) cpus;
    struct track_facts *tracks;
    uint32_t slice_lanes;
    struct map stay_ends;
    bool *is_work; /* by slice, in a trace with no scheduling: whether it counts as its thread being busy */
};

void facts_gather(struct facts *facts, const struct trace *trace);
void facts_free(struct facts *facts);

/* The thread whose own stack of slices the track is, or ROW_NONE. */
uint32_t thread_of_main_track(const struct trace *trace, uint32_t track);

/* For each row whose length is unknown, notes in `ends` when the next row with the same key starts. */
void find_open_ends(struct map *ends, uint32_t rows, const struct column *ts, const struct column *dur,
                    const struct column *key);
