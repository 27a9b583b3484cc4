/* Context switches, wake-ups, and the births and ends of tasks. */
#include "importers/common/kernel/families.h"
#include "importers/common/kernel/intake.h"
#include "importers/common/kernel/thread_states.h"

static const struct stat_info switch_skipped = {
    "compact_sched_switch_skipped", STAT_INFO, STAT_FOUND_ON_LOADING,
    "A CPU's first compact context switch, which does not say who left, was skipped"};
static const struct stat_info waking_skipped = {
    "compact_sched_waking_skipped", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Compact wake-ups before a CPU's first context switch, whose waker is unknown, were skipped"};
static const struct stat_info mismatched_switch = {
    "mismatched_sched_switch_tids", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "A CPU was left by another thread than the one last seen on it, so context switches are missing"};
static const struct stat_info invalid_state = {"task_state_invalid", STAT_ERROR, STAT_FOUND_ON_LOADING,
                                               "Threads left a CPU in a state that has no known meaning"};
static const struct stat_info missing_tid = {
    "sched_event_without_tid", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Scheduling events that do not say which thread they are about were only listed"};

enum {
    CLONE_THREAD_FLAG = 0x10000,
    HARDIRQ_FLAG = 0x08,
    SOFTIRQ_FLAG = 0x10,
    NMI_FLAG = 0x40,
    REMEMBERED_STATES = 61
};

/* Who is on a CPU. */
struct occupant {
    bool is_known;
    bool has_stay; /* an unfinished row in sched */
    uint32_t utid, stay;
    int64_t tid, priority, since;
};

struct remembered_state {
    int64_t number, text; /* the cells of prev_state */
    string_id name;
};

struct scheduler {
    struct thread_states states;
    VECTOR(struct occupant) cpus;
    struct state_bits release_bits;
    struct remembered_state remembered[REMEMBERED_STATES];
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

static void open_scheduler(void *state, struct import *import)
{
    struct scheduler *scheduler = state;

    thread_states_init(&scheduler->states, import->trace);
    scheduler->release_bits = state_bits_of_release(machine_fact(import->trace, "system_release"));
}

static void close_scheduler(void *state)
{
    struct scheduler *scheduler = state;

    thread_states_free(&scheduler->states);
    vector_free(&scheduler->cpus);
}

static void forget_occupant(void *state, struct import *import, uint32_t cpu, int64_t ts)
{
    struct scheduler *scheduler = state;
    struct occupant *occupant = vector_slot(&scheduler->cpus, cpu);

    (void)import;
    (void)ts;
    if (occupant->is_known)
        thread_states_lose(&scheduler->states, occupant->utid, cpu);
    *occupant = (struct occupant){0};
}

static struct occupant *occupant_of(const struct event *event)
{
    struct scheduler *scheduler = event->bound->state;
    return vector_slot(&scheduler->cpus, event->cpu);
}

static uint32_t named_thread(const struct event *event, size_t tid_field, size_t name_field)
{
    struct processes *processes = event->import->processes;
    const uint32_t utid = processes_thread(processes, event_number(event, tid_field));

    processes_name_thread(processes, utid, event_string(event, name_field), THREAD_NAME_FTRACE);
    return utid;
}

static string_id decode_state(const struct event *event)
{
    const struct scheduler *scheduler = event->bound->state;
    const struct state_bits *given = &event->kernel->state_bits;
    const struct bytes text = event_text(event, PREV_STATE);
    const struct state_name name =
        text.size && (text.data[0] < '0' || text.data[0] > '9')
            ? state_name_of_text(text)
            : state_name_of_number(given->letters[0] ? given : &scheduler->release_bits,
                                   (uint64_t)event_number(event, PREV_STATE));

    return name.text[0] ? event_intern(event, bytes_of_text(name.text)) : STRING_NONE;
}

static string_id leaving_state(const struct event *event)
{
    struct scheduler *scheduler = event->bound->state;
    const int64_t number = event->cells[event->bound->fields[PREV_STATE].number];
    const int64_t text = event->cells[event->bound->fields[PREV_STATE].text];
    struct remembered_state *known = &scheduler->remembered[(uint32_t)(number ^ text) % REMEMBERED_STATES];

    if (known->number != number || known->text != text || known->name == STRING_NONE)
        *known = (struct remembered_state){number, text, decode_state(event)};
    if (known->name == STRING_NONE)
        stats_add(event->import->trace, &invalid_state, 1);
    return known->name;
}

static void seat_next_thread(const struct event *event, struct occupant *occupant)
{
    *occupant = (struct occupant){.is_known = true,
                                  .utid = named_thread(event, NEXT_PID, NEXT_COMM),
                                  .tid = event_number(event, NEXT_PID),
                                  .priority = event_number(event, NEXT_PRIO),
                                  .since = event->ts};
}

static void complete_plain_switch(struct event *event)
{
    static const size_t zero_if_absent[] = {PREV_PRIO, PREV_STATE, NEXT_PRIO};

    /* The emitter is who leaves, but perf has no tid for a thread that has exited. */
    if (event_has(event, PREV_PID))
        event->tid = event_number(event, PREV_PID);
    for (size_t i = 0; i < COUNT_OF(zero_if_absent); i++) {
        const int32_t place = event->bound->fields[zero_if_absent[i]].number;

        if (place >= 0 && !event_has(event, zero_if_absent[i]))
            event->cells[place] = 0;
    }
}

/* A compact switch does not say who leaves: it is whoever came last. */
static bool prepare_switch(struct event *event)
{
    struct occupant *occupant = occupant_of(event);
    const struct field_place *fields = event->bound->fields;

    if (event->tid != KERNEL_TID_ON_CPU) {
        complete_plain_switch(event);
        return true;
    }
    if (!occupant->is_known) {
        stats_add(event->import->trace, &switch_skipped, 1);
        seat_next_thread(event, occupant);
        return false;
    }
    event->tid = occupant->tid;
    event->utid = occupant->utid;
    event->cells[fields[PREV_COMM].text] = column_get(&event->import->trace->thread.name, occupant->utid);
    event->cells[fields[PREV_PID].number] = occupant->tid;
    event->cells[fields[PREV_PRIO].number] = occupant->priority;
    if (event->ts < event->kernel->all_cpus_start)
        seat_next_thread(event, occupant); /* switch_threads() will not run */
    return true;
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
    struct scheduler *scheduler = event->bound->state;
    struct sched_table *table = &event->import->trace->sched;
    struct occupant *occupant = occupant_of(event);

    if (lacks_tid(event, NEXT_PID))
        return;
    const string_id state = leaving_state(event);

    if (occupant->has_stay && occupant->tid == event->tid) {
        column_set(&table->dur, occupant->stay, event->ts - occupant->since);
        column_set_string(&table->end_state, occupant->stay, state);
    } else if (occupant->has_stay) {
        stats_add(event->import->trace, &mismatched_switch, 1);
    }
    processes_name_thread(event->import->processes, event->utid, event_string(event, PREV_COMM),
                          THREAD_NAME_FTRACE);
    seat_next_thread(event, occupant);
    const uint32_t stay = row_add(&table->rows);

    occupant->has_stay = true;
    occupant->stay = stay;
    column_set(&table->ts, stay, event->ts);
    column_set(&table->dur, stay, DURATION_UNKNOWN);
    column_set(&table->cpu, stay, event->cpu);
    column_set(&table->utid, stay, occupant->utid);
    column_set(&table->priority, stay, occupant->priority);
    thread_states_stop(&scheduler->states, event->ts, event->utid, state);
    thread_states_run(&scheduler->states, event->ts, occupant->utid, event->cpu);
}

static bool prepare_waking(struct event *event)
{
    event->kernel->has_waking = true;
    if (event->tid != KERNEL_TID_ON_CPU)
        return true;
    const struct occupant *occupant = occupant_of(event);

    if (!occupant->is_known)
        stats_add(event->import->trace, &waking_skipped, 1);
    event->tid = occupant->tid;
    event->utid = occupant->utid;
    return occupant->is_known;
}

static void wake(const struct event *event)
{
    struct scheduler *scheduler = event->bound->state;
    const bool in_interrupt = event->flags & (HARDIRQ_FLAG | SOFTIRQ_FLAG | NMI_FLAG);

    if (lacks_tid(event, PID))
        return;
    const struct wake_up wake_up = {event->ts, named_thread(event, PID, COMM), event->utid,
                                    event->flags == KERNEL_FLAGS_UNKNOWN ? CELL_NULL : in_interrupt};
    thread_states_wake(&scheduler->states, &wake_up);
}

/* sched_wakeup comes later than sched_waking, and not always from the waker. */
static void wake_unless_waking_did(const struct event *event)
{
    if (!event->kernel->has_waking)
        wake(event);
}

static void explain_block(const struct event *event)
{
    struct scheduler *scheduler = event->bound->state;

    if (!lacks_tid(event, PID))
        thread_states_explain(&scheduler->states,
                              processes_thread(event->import->processes, event_number(event, PID)),
                              event_number(event, IO_WAIT) != 0, event_string(event, CALLER));
}

static void start_task(const struct event *event)
{
    struct scheduler *scheduler = event->bound->state;
    const struct new_task task = {.ts = event->ts,
                                  .tid = event_number(event, PID),
                                  .creator_tid = event->tid,
                                  .name = event_string(event, COMM),
                                  .is_thread = event_number(event, CLONE_FLAGS) & CLONE_THREAD_FLAG};
    const uint32_t utid = processes_new_task(event->import->processes, &task);

    if (utid != ROW_NONE)
        thread_states_wake(&scheduler->states, &(struct wake_up){event->ts, utid, event->utid, false});
}

/* Without task_newtask, a fork is the only sign that the tid of a dead thread has a new holder. */
static void notice_fork(const struct event *event)
{
    const struct scheduler *scheduler = event->bound->state;
    struct processes *processes = event->import->processes;

    if (lacks_tid(event, PID))
        return;
    const int64_t tid = event_number(event, PID);
    const string_id state = thread_states_present(&scheduler->states, processes_find_thread(processes, tid));

    if (state && strpbrk((const char *)string_get(&event->import->trace->strings, state).data, "XZx"))
        processes_start_thread(processes, event->ts, tid);
    named_thread(event, PID, COMM);
}

static void rename_task(const struct event *event)
{
    struct processes *processes = event->import->processes;
    /* Some kernels leave the pid out, as a task nearly always renames itself. */
    const uint32_t utid =
        event_has(event, PID) ? processes_thread(processes, event_number(event, PID)) : event->utid;

    processes_rename_task(processes, utid, event_string(event, COMM), THREAD_NAME_FTRACE);
}

static void end_task(const struct event *event)
{
    if (!lacks_tid(event, PID))
        processes_end_thread(event->import->processes, event->ts, event_number(event, PID));
}

static const struct event_rule rules[] = {
    {"sched_switch",
     switch_threads,
     {"prev_comm", "prev_pid", "prev_prio", "prev_state", "next_comm", "next_pid", "next_prio"},
     .prepare = prepare_switch},
    {"sched_waking", wake, {"pid", "comm"}, .prepare = prepare_waking},
    {"sched_wakeup", wake_unless_waking_did, .fields = {"pid", "comm"}},
    {"sched_wakeup_new", wake, .fields = {"pid", "comm"}},
    {"sched_blocked_reason", explain_block, .fields = {"pid", "io_wait|iowait", "caller"}},
    {"task_newtask", start_task, .fields = {"pid", "comm", "clone_flags"}},
    {"sched_process_fork", notice_fork, .fields = {"child_pid", "child_comm"}},
    {"task_rename", rename_task, .fields = {"pid", "newcomm"}},
    {"sched_process_free", end_task, {"pid"}, .frees_ids = true},
};

const struct event_family scheduler_events = {.rules = rules,
                                              .rule_count = COUNT_OF(rules),
                                              .state_size = sizeof(struct scheduler),
                                              .open = open_scheduler,
                                              .events_lost = forget_occupant,
                                              .close = close_scheduler};
