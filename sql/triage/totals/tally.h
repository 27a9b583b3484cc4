/* Counts, totals and percentiles of durations, by group. Percentiles need every duration, so the rows are
 * added twice: once to learn the size of each group, and once to fill one array of exactly that size. */
#pragma once

#include "sql/table_function.h"

struct tally {
    int64_t count, total, longest;
    uint32_t longest_row;
    int64_t median, p90, p99; /* by nearest rank, so each is a duration that occurred */
    int64_t *next_sample;     /* while sampling */
};

static inline void tally_add(struct tally *tally, uint32_t row, int64_t dur)
{
    if (tally->next_sample) {
        *tally->next_sample++ = dur;
        return;
    }
    if (tally->count++ == 0 || dur > tally->longest) {
        tally->longest = dur;
        tally->longest_row = row;
    }
    if (__builtin_add_overflow(tally->total, dur, &tally->total))
        tally->total = INT64_MAX;
}

/* Between the two passes. Free the result after tallies_rank(). */
int64_t *tallies_start_sampling(struct tally *tallies, size_t count);
/* After the second pass, which must have added the same rows as the first. */
void tallies_rank(struct tally *tallies, size_t count);

/* The columns of a tally, and their values. `what` is "state" or "slice". */
#define TALLY_COLUMNS(what)                                                                                 \
    {"count", SQL_INTEGER, "How many there are"}, {"total_dur", SQL_INTEGER, "The sum of their durations"}, \
        {"median_dur", SQL_INTEGER, "Half took at most this long"},                                         \
        {"p90_dur", SQL_INTEGER, "The 90th percentile"}, {"p99_dur", SQL_INTEGER, "The 99th percentile"},   \
        {"max_dur", SQL_INTEGER, "The longest duration"},                                                   \
    {                                                                                                       \
        "max_id", SQL_INTEGER, "The id of the longest " what                                                \
    }

void tally_add_values(const struct tally *tally, struct table_call *call);
