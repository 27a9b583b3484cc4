#include "importers/redact/timeline.h"

/* /proc gives start times in clock ticks. */
#define START_PRECISION (20 * NS_PER_MS)

struct replay {
    struct timeline *timeline;
    struct survey *survey;
    struct processes *tracker;
    const struct target *target;
    struct map latest_by_tid; /* to a utid */
};

/* Decides where one life of an id ends and the next, first heard of at `ts`, begins. If neither the end nor
 * the birth was seen, the time between the two is nobody's. */
static int64_t hand_over(struct thread_history *previous, int64_t ts, bool is_birth)
{
    const bool has_ended = previous->held.until != TIME_AFTER_ALL;

    if (has_ended && !is_birth)
        return previous->held.until + 1;
    previous->held.until = MIN_OF(is_birth ? previous->held.until : previous->last_heard, ts - 1);
    return ts;
}

/* Starts a history for each row that the tracker has added on hearing `fact`. */
static void note_new_lives(struct replay *replay, const struct fact *fact, uint32_t born_utid)
{
    struct timeline *timeline = replay->timeline;
    const struct trace *trace = replay->survey->trace;

    for (uint32_t utid = (uint32_t)timeline->threads.count; utid < trace->thread.rows; utid++) {
        uint64_t *latest =
            map_slot(&replay->latest_by_tid, MAP_KEY(processes_tid_of(replay->tracker, utid), 0));
        int64_t from = utid == born_utid ? fact->ts : TIME_BEFORE_ALL;

        if (*latest)
            from = hand_over(&timeline->threads.items[*latest], fact->ts, utid == born_utid);
        *latest = utid;
        vector_push(&timeline->threads,
                    (struct thread_history){
                        {from, TIME_AFTER_ALL}, fact->ts, TIME_AFTER_ALL, TIME_AFTER_ALL, ROW_NONE});
    }
    for (uint32_t upid = (uint32_t)timeline->processes.count; upid < trace->process.rows; upid++) {
        const uint32_t main_utid =
            processes_find_thread(replay->tracker, processes_pid_of(replay->tracker, upid));

        vector_push(&timeline->processes,
                    (struct process_history){.main_utid = main_utid == ROW_NONE ? IDLE_UTID : main_utid,
                                             .matched = {TIME_AFTER_ALL, TIME_BEFORE_ALL}});
    }
}

static struct thread_history *hear_of(struct replay *replay, const struct fact *fact, uint32_t utid)
{
    note_new_lives(replay, fact, ROW_NONE);
    replay->timeline->threads.items[utid].last_heard = fact->ts;
    return &replay->timeline->threads.items[utid];
}

static void replay_birth(struct replay *replay, const struct fact *fact)
{
    const uint32_t creator = processes_thread(replay->tracker, fact->other);
    const struct new_task task = {fact->ts, fact->tid, fact->other, STRING_NONE, fact->kind == FACT_CLONE};

    hear_of(replay, fact, creator);
    const uint32_t utid = processes_new_task(replay->tracker, &task);
    note_new_lives(replay, fact, utid);
    replay->timeline->threads.items[utid].creator = creator;
}

/* A process may change its user. It is the target from the first sighting that says so to the last, and out
 * to the ends of its life where no sighting says otherwise. */
static void note_verdict(struct process_history *process, enum verdict verdict, int64_t ts)
{
    const bool ever_matched = process->matched.from <= process->matched.until;

    if (verdict == VERDICT_NONE)
        return;
    if (verdict == VERDICT_TARGET && !ever_matched)
        process->matched =
            (struct period){process->verdict == VERDICT_NONE ? TIME_BEFORE_ALL : ts, TIME_AFTER_ALL};
    if (verdict == VERDICT_TARGET)
        process->last_matched = ts;
    else if (process->matched.until == TIME_AFTER_ALL)
        process->matched.until = process->last_matched;
    process->verdict = verdict;
}

/* Whether the sighting shows that the pid was reused without the kernel's events saying so. */
static bool contradicts(const struct replay *replay, uint32_t upid, const struct fact *sighting)
{
    const struct fact *previous = replay->timeline->processes.items[upid].last_sighting;
    const int64_t known_start = column_get(&replay->survey->trace->process.start_ts, upid);

    if (sighting->start != START_UNKNOWN && known_start != START_UNKNOWN)
        return sighting->start > known_start + START_PRECISION;
    return !replay->survey->facts.has_births && previous && previous->other != sighting->other &&
           previous->name != sighting->name;
}

static void describe_process(struct replay *replay, uint32_t upid, int64_t ts, int64_t uid, string_id name)
{
    processes_name_process(replay->tracker, upid, name, PROCESS_NAME_SYSTEM);
    if (uid != UID_UNKNOWN)
        processes_set_uid(replay->tracker, upid, (uint32_t)uid);
    note_verdict(&replay->timeline->processes.items[upid], target_judge(replay->target, uid, name), ts);
}

static void note_listing(struct thread_history *thread, int64_t ts)
{
    thread->first_listed = MIN_OF(thread->first_listed, ts);
}

static void replay_process_sighting(struct replay *replay, const struct fact *fact)
{
    uint32_t upid = processes_find_process(replay->tracker, fact->tid);

    if (upid != ROW_NONE && contradicts(replay, upid, fact))
        upid = processes_start_process(replay->tracker, START_UNKNOWN, fact->tid);
    else
        upid = processes_process(replay->tracker, fact->tid);
    processes_set_parent(replay->tracker, upid, processes_process(replay->tracker, fact->other));
    processes_set_start(replay->tracker, upid, fact->start);
    note_new_lives(replay, fact, ROW_NONE);

    struct process_history *process = &replay->timeline->processes.items[upid];
    struct thread_history *main_thread = hear_of(replay, fact, process->main_utid);
    note_listing(main_thread, fact->ts);
    if (main_thread->creator == ROW_NONE)
        main_thread->held.from = MAX_OF(main_thread->held.from, MIN_OF(fact->start, fact->ts));
    process->last_sighting = fact;
    describe_process(replay, upid, fact->ts, fact->uid, fact->name);
}

static void replay_fact(struct replay *replay, const struct fact *fact)
{
    struct processes *tracker = replay->tracker;
    struct thread_history *thread;

    switch (fact->kind) {
    case FACT_PROCESS_SEEN:
        replay_process_sighting(replay, fact);
        break;
    case FACT_THREAD_SEEN:
        note_listing(hear_of(replay, fact, processes_thread_in(tracker, fact->tid, fact->other)), fact->ts);
        break;
    case FACT_RENAME:
        thread = hear_of(replay, fact, processes_thread(tracker, fact->tid));
        thread->first_renamed = MIN_OF(thread->first_renamed, fact->ts);
        break;
    case FACT_FREE:
        hear_of(replay, fact, processes_thread(tracker, fact->tid))->held.until = fact->ts;
        processes_end_thread(tracker, fact->ts, fact->tid);
        break;
    case FACT_FORK:
    case FACT_CLONE:
        replay_birth(replay, fact);
        break;
    }
}

/* Descriptors have no reliable time, so they count only for pids that are not known to have had other
 * holders. */
static bool is_open_to_description(const struct replay *replay, int32_t pid)
{
    if (!map_find(&replay->latest_by_tid, MAP_KEY(pid, 0)))
        return true;
    const uint32_t utid = processes_find_thread(replay->tracker, pid);
    if (utid == ROW_NONE || replay->timeline->threads.items[utid].held.from != TIME_BEFORE_ALL)
        return false;
    const uint32_t upid = processes_upid_of(replay->tracker, utid);
    return upid == ROW_NONE || (processes_pid_of(replay->tracker, upid) == pid &&
                                !replay->timeline->processes.items[upid].last_sighting);
}

static void add_described_processes(struct replay *replay)
{
    const struct fact timeless = {0};

    for (size_t i = 0; i < replay->survey->described.count; i++) {
        const struct described_process *described = &replay->survey->described.items[i];

        if (!is_open_to_description(replay, described->pid))
            continue;
        const uint32_t upid = processes_process(replay->tracker, described->pid);
        note_new_lives(replay, &timeless, ROW_NONE);
        describe_process(replay, upid, 0, described->uid, described->name);
    }
}

void timeline_build(struct timeline *timeline, struct survey *survey, const struct target *target)
{
    struct replay replay = {timeline, survey, survey->processes, target, {0}};

    note_new_lives(&replay, &(struct fact){0}, ROW_NONE);
    for (size_t i = 0; i < survey->facts.all.count; i++)
        if (!survey->facts.all.items[i].is_doubtful)
            replay_fact(&replay, &survey->facts.all.items[i]);
    add_described_processes(&replay);
    map_free(&replay.latest_by_tid);
}

void timeline_free(struct timeline *timeline)
{
    vector_free(&timeline->threads);
    vector_free(&timeline->processes);
}
