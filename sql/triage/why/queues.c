/* A trace says where a thread ran before and after its wait, but seldom when it moved. One thing is sure: a
 * CPU goes idle only when nothing is queued for it. */
#include "sql/triage/why/queues.h"

static struct cpu_series *cpu_at(struct analysis *analysis, const struct series *states, uint32_t place)
{
    const uint32_t row = series_row(states, place);
    return row == ROW_NONE ? NULL
                           : analysis_cpu(analysis, column_get(&analysis->trace->thread_state.cpu, row));
}

/* The first or the last time that a CPU went idle after `from` and before `to`; `otherwise` if it did not. */
static int64_t went_idle(struct analysis *analysis, struct cpu_series *cpu, int64_t from, int64_t to,
                         bool wants_first, int64_t otherwise)
{
    const struct sched_table *stays = &analysis->trace->sched;

    for (uint32_t place = series_seek(&cpu->stays, from); place < cpu->stays.count; place++) {
        const uint32_t stay = series_row(&cpu->stays, place);
        const int64_t ts = column_get(&stays->ts, stay);

        if (ts >= to)
            break;
        if (ts > from && analysis_is_idle_thread(analysis, column_get_row(&stays->utid, stay))) {
            if (wants_first)
                return ts;
            otherwise = ts;
        }
    }
    return otherwise;
}

struct queues queues_of(struct analysis *analysis, const struct series *states, uint32_t place, int64_t from,
                        int64_t to)
{
    struct cpu_series *const preempted_on = cpu_at(analysis, states, place - 1);
    struct cpu_series *const next = cpu_at(analysis, states, place + 1);

    /* A preempted thread stays in its queue until it is pulled, and that is mostly by a CPU that is free for
     * it. */
    if (preempted_on)
        return (struct queues){
            preempted_on, preempted_on == next ? to : went_idle(analysis, preempted_on, from, to, true, to),
            next};
    if (!next)
        return (struct queues){NULL, to, NULL};

    /* A woken thread was queued where it then ran, unless that CPU went idle meanwhile. Until then its
     * likeliest place is the CPU that it had before it slept. */
    const int64_t moved = went_idle(analysis, next, from, to, false, from);
    struct cpu_series *const former = moved > from && place >= 2 ? cpu_at(analysis, states, place - 2) : NULL;
    return (struct queues){former == next ? NULL : former, moved, next};
}
