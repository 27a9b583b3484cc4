/* Which CPUs a runnable thread was waiting for. */
#pragma once

#include "sql/triage/analysis.h"

/* Either CPU is NULL if it is not known. */
struct queues {
    struct cpu_series *first;
    int64_t moved; /* from the first to the last */
    struct cpu_series *last;
};

/* For the time from `from` to `to` in the runnable state at `place` among a thread's states. */
struct queues queues_of(struct analysis *analysis, const struct series *states, uint32_t place, int64_t from,
                        int64_t to);
