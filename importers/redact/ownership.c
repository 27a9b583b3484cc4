#include "importers/redact/ownership.h"

static const struct period always = {TIME_BEFORE_ALL, TIME_AFTER_ALL};

struct decision {
    struct timeline timeline;
    const struct survey *survey;
    const struct processes *tracker;
    struct target *target;
    int64_t *own_name_from; /* by utid */
};

static bool is_empty(struct period period)
{
    return period.from > period.until;
}

static bool includes(struct period period, int64_t ts)
{
    return period.from <= ts && ts <= period.until;
}

static struct period overlap(struct period a, struct period b)
{
    return (struct period){MAX_OF(a.from, b.from), MIN_OF(a.until, b.until)};
}

static const struct thread_history *main_thread_of(const struct decision *decision, uint32_t upid)
{
    return &decision->timeline.threads.items[decision->timeline.processes.items[upid].main_utid];
}

static void choose_by_pid(struct decision *decision, struct redact_report *report)
{
    const struct process_table *table = &decision->survey->trace->process;
    bool found = false;

    for (uint32_t upid = IDLE_UPID + 1; upid < table->rows; upid++) {
        struct process_history *process = &decision->timeline.processes.items[upid];

        if (processes_pid_of(decision->tracker, upid) != decision->target->chosen.id)
            continue;
        report->pid_was_reused = found;
        if (found)
            return;
        found = true;
        process->verdict = VERDICT_TARGET;
        process->matched = always;
        if (process->last_sighting) {
            decision->target->uid = process->last_sighting->uid;
            decision->target->program = process->last_sighting->name;
        }
    }
}

/* A process whose user was never seen has the one that it was born with. */
static bool takes_after_parent(const struct decision *decision, uint32_t upid)
{
    const uint32_t parent = processes_parent_of(decision->tracker, upid);
    const struct thread_history *main_thread = main_thread_of(decision, upid);

    if (parent == ROW_NONE ||
        (decision->target->chosen.by != REDACT_BY_PID && main_thread->creator == ROW_NONE))
        return false;
    return includes(decision->timeline.processes.items[parent].matched, main_thread->held.from);
}

/* Gives every process a verdict, ancestors first. */
static void follow_ancestry(struct decision *decision)
{
    struct process_history *processes = decision->timeline.processes.items;
    VECTOR(uint32_t) undecided = {0};

    processes[IDLE_UPID].verdict = VERDICT_STRANGER;
    for (uint32_t first = 0; first < decision->timeline.processes.count; first++) {
        /* Marking them on the way up also ends a loop of parents. */
        for (uint32_t upid = first; upid != ROW_NONE && processes[upid].verdict == VERDICT_NONE;
             upid = processes_parent_of(decision->tracker, upid)) {
            processes[upid].verdict = VERDICT_STRANGER;
            vector_push(&undecided, upid);
        }
        while (undecided.count) {
            const uint32_t upid = undecided.items[--undecided.count];

            if (takes_after_parent(decision, upid))
                processes[upid].matched = always;
        }
    }
    vector_free(&undecided);
}

static struct period owned_period(const struct decision *decision, uint32_t utid)
{
    const uint32_t upid = processes_upid_of(decision->tracker, utid);

    if (upid == ROW_NONE)
        return (struct period){TIME_AFTER_ALL, TIME_BEFORE_ALL};
    const struct period of_process =
        overlap(main_thread_of(decision, upid)->held, decision->timeline.processes.items[upid].matched);
    return overlap(decision->timeline.threads.items[utid].held, of_process);
}

/* A task is born with its creator's name. If that is a stranger's, it is hidden until the task takes another;
 * a task that never does has made it its own. Where renames were not recorded, the first listing stands in.
 */
static int64_t first_time_with_own_name(const struct decision *decision, uint32_t utid)
{
    const struct thread_history *thread = &decision->timeline.threads.items[utid];
    const int64_t birth = thread->held.from;

    if (thread->creator == ROW_NONE || (includes(owned_period(decision, thread->creator), birth) &&
                                        decision->own_name_from[thread->creator] <= birth))
        return TIME_BEFORE_ALL;
    const int64_t renamed =
        decision->survey->facts.has_renames ? thread->first_renamed : thread->first_listed;
    return renamed == TIME_AFTER_ALL ? TIME_BEFORE_ALL : renamed;
}

static void add_tenure(struct ownership *ownership, int32_t tid, struct period period, enum standing standing)
{
    if (!is_empty(period))
        vector_push(&ownership->tenures, (struct tenure){period, tid, standing});
}

static void add_tenures(struct ownership *ownership, const struct decision *decision, uint32_t utid,
                        int32_t tid)
{
    const struct period held = decision->timeline.threads.items[utid].held;
    const struct period owned = owned_period(decision, utid);
    const int64_t named_from = decision->own_name_from[utid];

    if (is_empty(owned)) {
        add_tenure(ownership, tid, held, STANDING_STRANGER);
        return;
    }
    if (held.from < owned.from)
        add_tenure(ownership, tid, (struct period){held.from, owned.from - 1}, STANDING_STRANGER);
    if (owned.from < named_from)
        add_tenure(ownership, tid, overlap(owned, (struct period){owned.from, named_from - 1}),
                   STANDING_BORROWED_NAME);
    add_tenure(ownership, tid, overlap(owned, (struct period){named_from, owned.until}), STANDING_TARGET);
    if (owned.until < held.until)
        add_tenure(ownership, tid, (struct period){owned.until + 1, held.until}, STANDING_STRANGER);
}

static int by_tid_then_time(const void *left, const void *right)
{
    const struct tenure *a = left, *b = right;

    if (a->tid != b->tid)
        return a->tid < b->tid ? -1 : 1;
    return (a->period.from > b->period.from) - (a->period.from < b->period.from);
}

static void index_tenures(struct ownership *ownership)
{
    if (ownership->tenures.count)
        qsort(ownership->tenures.items, ownership->tenures.count, sizeof(struct tenure), by_tid_then_time);
    for (size_t i = 0; i < ownership->tenures.count; i++) {
        uint64_t *range = map_slot(&ownership->ranges, MAP_KEY(ownership->tenures.items[i].tid, 0));
        *range = (*range ? *range : i) + ((uint64_t)1 << 32);
    }
}

void ownership_decide(struct ownership *ownership, struct survey *survey, struct target *target,
                      struct redact_report *report)
{
    struct decision decision = {.survey = survey, .tracker = survey->processes, .target = target};

    timeline_build(&decision.timeline, survey, target);
    if (target->chosen.by == REDACT_BY_PID)
        choose_by_pid(&decision, report);
    follow_ancestry(&decision);

    const uint32_t thread_count = (uint32_t)decision.timeline.threads.count;
    decision.own_name_from = memory_zeroed(thread_count, sizeof *decision.own_name_from);
    for (uint32_t utid = 0; utid < thread_count; utid++) {
        const int64_t tid = processes_tid_of(decision.tracker, utid);

        decision.own_name_from[utid] = first_time_with_own_name(&decision, utid);
        if (tid <= 0 || is_empty(owned_period(&decision, utid)))
            continue;
        map_slot(&ownership->ranges, MAP_KEY(tid, 0));
        report->target_threads++;
        report->target_processes +=
            tid == processes_pid_of(decision.tracker, processes_upid_of(decision.tracker, utid));
    }
    for (uint32_t utid = 0; utid < thread_count; utid++) {
        const int32_t tid = (int32_t)processes_tid_of(decision.tracker, utid);

        if (ownership_ever_has(ownership, tid))
            add_tenures(ownership, &decision, utid, tid);
    }
    index_tenures(ownership);
    free(decision.own_name_from);
    timeline_free(&decision.timeline);
}

bool ownership_ever_has(const struct ownership *ownership, int32_t tid)
{
    return map_find(&ownership->ranges, MAP_KEY(tid, 0));
}

enum standing ownership_during(const struct ownership *ownership, int32_t tid, struct period period)
{
    const uint64_t *range = map_find(&ownership->ranges, MAP_KEY(tid, 0));

    if (!range)
        return STANDING_STRANGER;
    const struct tenure *tenure = &ownership->tenures.items[(uint32_t)*range];
    const struct tenure *end = tenure + (*range >> 32);

    for (const struct tenure *high = end; tenure < high;) {
        const struct tenure *middle = tenure + (high - tenure) / 2;

        if (middle->period.until < period.from)
            tenure = middle + 1;
        else
            high = middle;
    }
    if (tenure == end || tenure->period.from > period.until)
        return STANDING_STRANGER;
    enum standing least = tenure->standing;
    while (least != STANDING_STRANGER && ++tenure < end && tenure->period.from <= period.until)
        least = MIN_OF(least, tenure->standing);
    return least;
}

void ownership_free(struct ownership *ownership)
{
    vector_free(&ownership->tenures);
    map_free(&ownership->ranges);
}
