#include "importers/common/kernel/compact.h"

#include "importers/common/kernel/intake.h"

static const struct stat_info switch_skipped = {
    "compact_sched_switch_skipped", STAT_INFO, STAT_FOUND_ON_LOADING,
    "A CPU's first compact context switch, which does not say who left, was skipped"};
static const struct stat_info waking_skipped = {
    "compact_sched_waking_skipped", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Compact wake-ups before a CPU's first context switch, whose waker is unknown, were skipped"};

static const char *const switch_fields[] = {"prev_comm", "prev_pid", "prev_prio", "prev_state",
                                            "next_comm", "next_pid", "next_prio"};
static const char *const waking_fields[] = {"comm", "pid", "prio", "target_cpu"};

struct compact_kind {
    struct kernel *kernel;
    uint32_t type;
    uint32_t places[COUNT_OF(switch_fields)];
};

static inline struct task task_of(struct kernel *kernel, struct compact_task given)
{
    struct import *import = kernel->import;
    const uint32_t utid = processes_thread(import->processes, given.tid);

    processes_name_thread(import->processes, utid, given.comm, THREAD_NAME_FTRACE);
    /* The event's row is the next one; for a switch, this also serves the prev_pid of the CPU's next. */
    companions_note_thread(&kernel->companions, import->trace, given.tid, utid,
                           import->trace->ftrace_event.rows);
    return (struct task){utid, given.tid, given.priority};
}

__attribute__((always_inline)) static inline void
store(const struct compact_kind *kind, const struct event_row *row, const int64_t *cells, size_t count)
{
    struct trace *trace = kind->kernel->import->trace;
    struct event_type *type = &trace->event_fields.types.items[kind->type];
    struct event_field *fields = type->fields.items;

    if (!type->rows)
        intake_bind(kind->kernel, kind->type); /* which declares the companions */
    const uint32_t field_row = intake_add_row(trace, type, row);

#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        column_set(&fields[kind->places[i]].values, field_row, cells[i]);
}

static void add_switch(void *context, int64_t ts, const void *bytes, size_t size)
{
    const struct compact_kind *kind = context;
    const struct compact_switch *record = bytes;
    struct kernel *kernel = kind->kernel;

    (void)size;
    if (intake_skips(kernel, ts))
        return;
    struct occupant *occupant = sched_occupant(&kernel->sched, record->cpu);
    const struct context_switch change = {
        ts, record->cpu, occupant->task, task_of(kernel, record->next), {record->prev_state, CELL_NULL}};
    const struct task *previous = &change.previous;
    const int64_t cells[] = {column_get(&kernel->import->trace->thread.name, previous->utid),
                             previous->tid,
                             previous->priority,
                             record->prev_state,
                             record->next.comm,
                             record->next.tid,
                             record->next.priority};

    if (occupant->is_known)
        store(kind, &(struct event_row){ts, record->cpu, previous->utid, KERNEL_FLAGS_UNKNOWN}, cells,
              COUNT_OF(cells));
    else
        stats_add(kernel->import->trace, &switch_skipped, 1);
    if (occupant->is_known && ts >= kernel->all_cpus_start)
        sched_switch(&kernel->sched, &change);
    else
        *occupant = (struct occupant){.is_known = true, .task = change.next};
}

static void add_waking(void *context, int64_t ts, const void *bytes, size_t size)
{
    const struct compact_kind *kind = context;
    const struct compact_waking *record = bytes;
    struct kernel *kernel = kind->kernel;

    (void)size;
    if (intake_skips(kernel, ts))
        return;
    const struct occupant *waker = sched_occupant(&kernel->sched, record->cpu);

    if (!waker->is_known) {
        stats_add(kernel->import->trace, &waking_skipped, 1);
        return;
    }
    const bool is_interpreted = ts >= kernel->all_cpus_start;
    const uint32_t woken = is_interpreted ? task_of(kernel, record->woken).utid : ROW_NONE;
    const int64_t cells[] = {record->woken.comm, record->woken.tid, record->woken.priority,
                             record->target_cpu};

    store(kind, &(struct event_row){ts, record->cpu, waker->task.utid, record->flags}, cells,
          COUNT_OF(cells));
    if (is_interpreted)
        sched_wake(&kernel->sched, ts, woken, waker->task.utid, record->flags);
}

static struct stream *add_stream(struct kernel *kernel, record_handler *handler, const char *event,
                                 const char *const *fields, size_t count)
{
    struct import *import = kernel->import;
    struct compact_kind *kind = arena_allocate(&import->arena, sizeof *kind);

    *kind = (struct compact_kind){kernel, event_type_intern(import->trace, bytes_of_text(event)), {0}};
    for (size_t i = 0; i < count; i++)
        kind->places[i] = event_field_intern(import->trace, kind->type, bytes_of_text(fields[i]),
                                             strstr(fields[i], "comm") ? ARG_STRING : ARG_INT);
    processes_use_kernel_ids(import->processes);
    return sorter_add_stream(import->sorter, handler, kind);
}

struct stream *compact_add_switch_stream(struct kernel *kernel)
{
    return add_stream(kernel, add_switch, "sched_switch", switch_fields, COUNT_OF(switch_fields));
}

struct stream *compact_add_waking_stream(struct kernel *kernel)
{
    return add_stream(kernel, add_waking, "sched_waking", waking_fields, COUNT_OF(waking_fields));
}
