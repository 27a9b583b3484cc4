/* Context switches, wake-ups, and the births and ends of tasks. */
#include "importers/common/kernel/families.h"
#include "importers/common/kernel/intake.h"

static const struct stat_info missing_tid = {
    "sched_event_without_tid", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Scheduling events that do not say which thread they are about were only listed"};

enum {
    CLONE_THREAD_FLAG = 0x10000
};

enum {
    PREV_COMM,
    PREV_PID,
    PREV_PRIO,
    PREV_STATE,
    NEXT_COMM,
    NEXT_PID,
    NEXT_PRIO
};

/* The fields of the events about one task. */
enum {
    PID,
    COMM,
    CLONE_FLAGS,
    IO_WAIT = 1,
    CALLER
};

static uint32_t named_thread(const struct event *event, size_t tid_field, size_t name_field)
{
    struct processes *processes = event->import->processes;
    const uint32_t utid = processes_thread(processes, event_id(event, tid_field));

    processes_name_thread(processes, utid, event_string(event, name_field), THREAD_NAME_FTRACE);
    return utid;
}

static void prepare_switch(struct event *event)
{
    static const size_t zero_if_absent[] = {PREV_PRIO, PREV_STATE, NEXT_PRIO};

    /* The emitter is who leaves, but perf has no tid for a thread that has exited. */
    if (event_has(event, PREV_PID))
        event->tid = event_id(event, PREV_PID);
    for (size_t i = 0; i < COUNT_OF(zero_if_absent); i++) {
        const int32_t place = event->bound->fields[zero_if_absent[i]].number;

        if (place >= 0 && !event_has(event, zero_if_absent[i]))
            event->cells[place] = 0;
    }
}

static bool lacks_tid(const struct event *event, size_t field)
{
    if (event_has(event, field))
        return false;
    stats_add(event->import->trace, &missing_tid, 1);
    return true;
}

static void switch_threads(const struct event *event)
{
    const struct field_place state = event->bound->fields[PREV_STATE];

    if (lacks_tid(event, NEXT_PID))
        return;
    processes_name_thread(event->import->processes, event->utid, event_string(event, PREV_COMM),
                          THREAD_NAME_FTRACE);
    const struct context_switch change = {.ts = event->ts,
                                          .cpu = event->cpu,
                                          .previous = {.utid = event->utid, .tid = event->tid},
                                          .next = {named_thread(event, NEXT_PID, NEXT_COMM),
                                                   event_id(event, NEXT_PID), event_number(event, NEXT_PRIO)},
                                          .state = {event->cells[state.number], event->cells[state.text]}};
    sched_switch(&event->kernel->sched, &change);
}

static void wake(const struct event *event)
{
    if (!lacks_tid(event, PID))
        sched_wake(&event->kernel->sched, event->ts, named_thread(event, PID, COMM), event->utid,
                   event->flags);
}

static void note_waking(struct event *event)
{
    kernel_expect_waking(event->kernel);
}

/* sched_wakeup comes later than sched_waking, and not always from the waker. */
static void wake_unless_waking_did(const struct event *event)
{
    if (!event->kernel->has_waking)
        wake(event);
}

static void explain_block(const struct event *event)
{
    if (!lacks_tid(event, PID))
        thread_states_explain(&event->kernel->sched.states,
                              processes_thread(event->import->processes, event_id(event, PID)),
                              event_number(event, IO_WAIT) != 0, event_string(event, CALLER));
}

static void start_task(const struct event *event)
{
    const struct new_task task = {.ts = event->ts,
                                  .tid = event_id(event, PID),
                                  .creator_tid = event->tid,
                                  .name = event_string(event, COMM),
                                  .is_thread = event_number(event, CLONE_FLAGS) & CLONE_THREAD_FLAG};
    const uint32_t utid = processes_new_task(event->import->processes, &task);

    if (utid != ROW_NONE)
        sched_wake(&event->kernel->sched, event->ts, utid, event->utid, 0);
}

/* Without task_newtask, a fork is the only sign that the tid of a dead thread has a new holder. */
static void notice_fork(const struct event *event)
{
    struct processes *processes = event->import->processes;

    if (lacks_tid(event, PID))
        return;
    const int64_t tid = event_id(event, PID);
    const string_id state =
        thread_states_present(&event->kernel->sched.states, processes_find_thread(processes, tid));

    if (state && strpbrk((const char *)string_get(&event->import->trace->strings, state).data, "XZx"))
        processes_start_thread(processes, event->ts, tid);
    named_thread(event, PID, COMM);
}

static void rename_task(const struct event *event)
{
    struct processes *processes = event->import->processes;
    /* Some kernels leave the pid out, as a task nearly always renames itself. */
    const uint32_t utid =
        event_has(event, PID) ? processes_thread(processes, event_id(event, PID)) : event->utid;

    processes_rename_task(processes, utid, event_string(event, COMM), THREAD_NAME_FTRACE);
}

static void end_task(const struct event *event)
{
    if (!lacks_tid(event, PID))
        processes_end_thread(event->import->processes, event->ts, event_id(event, PID));
}

static const struct event_rule rules[] = {
    {"sched_switch",
     switch_threads,
     {"prev_comm", "prev_pid", "prev_prio", "prev_state", "next_comm", "next_pid", "next_prio"},
     .prepare = prepare_switch},
    {"sched_waking", wake, {"pid", "comm"}, .prepare = note_waking},
    {"sched_wakeup", wake_unless_waking_did, .fields = {"pid", "comm"}},
    {"sched_wakeup_new", wake, .fields = {"pid", "comm"}},
    {"sched_blocked_reason", explain_block, .fields = {"pid", "io_wait|iowait", "caller"}},
    {"task_newtask", start_task, .fields = {"pid", "comm", "clone_flags"}},
    {"sched_process_fork", notice_fork, .fields = {"child_pid", "child_comm"}},
    {"task_rename", rename_task, .fields = {"pid", "newcomm"}},
    {"sched_process_free", end_task, {"pid"}, .frees_ids = true},
};

const struct event_family scheduler_events = {.rules = rules, .rule_count = COUNT_OF(rules)};
