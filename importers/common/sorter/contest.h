/* Inside the sorter: finds the run whose next record is earliest.
 *
 * Runs wait in a heap until their time comes. Then they join a knock-out tournament, which stays as small as
 * the number of runs that overlap, and is replayed without a branch that depends on who wins. */
#pragma once

#include "importers/common/sorter/stream.h"

struct contender {
    int64_t ts;      /* INT64_MAX for an empty seat */
    struct run *run; /* NULL for one */
};

/* All zeros is an empty contest. */
struct contest {
    VECTOR(struct contender) waiting;
    /* Node 1 is the winner; that of nodes 2n and 2n + 1 is node n. The second half are the seats. */
    struct contender *nodes;
    size_t seat_count;
    VECTOR(size_t) empty_seats;
};

/* A run's time is `run->next.ts`. The contest owns its runs. */
void contest_add(struct contest *contest, struct run *run);
/* Frees a run that has a seat. */
void contest_remove(struct contest *contest, struct run *run);
void contest_seat_first_waiting(struct contest *contest);
/* The first run of `stream` whose time is the winner's, or NULL. */
struct run *contest_tied_run_of(const struct contest *contest, const struct stream *stream);
void contest_free(struct contest *contest);

static inline bool contender_beats(struct contender a, struct contender b)
{
    if (__builtin_expect(a.ts == b.ts, 0))
        return a.run && b.run && a.run->order < b.run->order;
    return a.ts < b.ts;
}

static inline void contest_replay(struct contest *contest, size_t seat, struct contender changed)
{
    struct contender *nodes = contest->nodes;

    for (size_t node = contest->seat_count + seat; node > 1; node /= 2) {
        const struct contender rival = nodes[node ^ 1];
        const uintptr_t loses = -(uintptr_t)contender_beats(rival, changed);

        nodes[node] = changed;
        changed.ts = MIN_OF(changed.ts, rival.ts);
        changed.run = (struct run *)(((uintptr_t)rival.run & loses) | ((uintptr_t)changed.run & ~loses));
    }
    nodes[1] = changed;
}

/* Call when the time of a run that has a seat has changed. */
static inline void contest_update(struct contest *contest, struct run *run)
{
    contest_replay(contest, run->seat, (struct contender){run->next.ts, run});
}

/* NULL when no runs are left. The winner has a seat, as has every run that ties with it. */
static inline struct run *contest_winner(struct contest *contest)
{
    while (contest->waiting.count &&
           (!contest->nodes || contest->waiting.items[0].ts <= contest->nodes[1].ts))
        contest_seat_first_waiting(contest);
    return contest->nodes ? contest->nodes[1].run : NULL;
}
