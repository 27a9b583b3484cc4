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
    uint32_t type, cell_count;
    bool is_bound;
    uint32_t places[COUNT_OF(switch_fields)];
};

static inline struct task task_of(struct kernel *kernel, struct compact_task given)
{
    struct import *import = kernel->import;
    const uint32_t utid = processes_thread(import->processes, given.tid);

    processes_name_thread(import->processes, utid, given.comm, THREAD_NAME_FTRACE);
    /* The event's row is the next one; for a switch, this also serves the prev_pid of the CPU's next. */
    companions_note_thread(&kernel->companions, import->trace, given.tid, utid, kernel->store.rows);
    return (struct task){utid, given.tid, given.priority};
}

__attribute__((always_inline)) static inline void store(struct compact_kind *kind, int64_t ts, uint32_t cpu,
                                                        uint32_t utid, uint16_t flags, const int64_t *cells,
                                                        size_t count)
{
    if (!kind->is_bound) {
        intake_bind(kind->kernel, kind->type); /* which declares the companions */
        kind->is_bound = true;
    }
    int64_t *queued = intake_store(
        kind->kernel, (struct queued_event){ts, kind->type, utid, (uint16_t)cpu, flags, kind->cell_count});

    for (size_t i = 0; kind->cell_count > count && i < kind->cell_count; i++)
        queued[i] = CELL_NULL;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        queued[kind->places[i]] = cells[i];
}

static void add_switch(void *context, int64_t ts, const void *bytes, size_t size)
{
    struct compact_kind *kind = context;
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
        store(kind, ts, record->cpu, previous->utid, KERNEL_FLAGS_UNKNOWN, cells, COUNT_OF(cells));
    else
        stats_add(kernel->import->trace, &switch_skipped, 1);
    if (occupant->is_known && ts >= kernel->all_cpus_start)
        sched_switch(&kernel->sched, &change);
    else
        *occupant = (struct occupant){.is_known = true, .task = change.next};
}

static void add_waking(void *context, int64_t ts, const void *bytes, size_t size)
{
    struct compact_kind *kind = context;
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

    store(kind, ts, record->cpu, waker->task.utid, record->flags, cells, COUNT_OF(cells));
    if (is_interpreted)
        sched_wake(&kernel->sched, ts, woken, waker->task.utid, record->flags);
}

static struct stream *add_stream(struct kernel *kernel, record_handler *handler, const char *event,
                                 const char *const *fields, size_t count)
{
    struct import *import = kernel->import;
    struct compact_kind *kind = arena_allocate(&import->arena, sizeof *kind);

    *kind = (struct compact_kind){.kernel = kernel,
                                  .type = event_type_intern(import->trace, bytes_of_text(event))};
    for (size_t i = 0; i < count; i++) {
        kind->places[i] = event_field_intern(import->trace, kind->type, bytes_of_text(fields[i]),
                                             strstr(fields[i], "comm") ? ARG_STRING : ARG_INT);
        kind->cell_count = MAX_OF(kind->cell_count, kind->places[i] + 1);
    }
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
