#include "importers/perf/tasks.h"

static void apply_name(struct processes *processes, const struct task_record *record)
{
    const uint32_t utid = processes_thread_in(processes, record->tid, record->pid);
    processes_rename_task(processes, utid, record->name, THREAD_NAME_FTRACE);
}

static void apply_fork(const struct perf_tasks *tasks, const struct task_record *record)
{
    struct processes *processes = tasks->import->processes;
    const bool is_thread = record->pid != record->tid;

    if (record->ts != 0 && record->parent_tid > 0) {
        const struct trace *trace = tasks->import->trace;
        const string_id inherited =
            column_get_string(&trace->thread.name, processes_thread(processes, record->parent_tid));

        if (!tasks->has_new_task_events)
            processes_new_task(processes, &(struct new_task){record->ts, record->tid, record->parent_tid,
                                                             inherited, is_thread});
        return;
    }
    const uint32_t utid = processes_thread_in(processes, record->tid, record->pid);

    if (!is_thread && record->parent_tid > 0)
        processes_set_parent(processes, processes_upid_of(processes, utid),
                             processes_process(processes, record->parent_tid));
}

static void apply_record(void *context, int64_t ts, const void *data, size_t size)
{
    const struct perf_tasks *tasks = context;
    const struct task_record *record = data;

    (void)ts;
    (void)size;
    if (record->name != STRING_NONE)
        apply_name(tasks->import->processes, record);
    else
        apply_fork(tasks, record);
}

void perf_tasks_init(struct perf_tasks *tasks, struct import *import)
{
    *tasks = (struct perf_tasks){.import = import,
                                 .stream = sorter_add_stream(import->sorter, apply_record, tasks)};
    processes_use_kernel_ids(import->processes);
}

void perf_tasks_match_ids(struct perf_tasks *tasks, int32_t perf_tid, int32_t kernel_tid)
{
    if (perf_tid <= 0 || kernel_tid <= 0 || perf_tid == kernel_tid)
        return;
    tasks->is_in_namespace = true;
    *map_slot(&tasks->kernel_tids, MAP_KEY(perf_tid, 0)) = (uint64_t)kernel_tid;
}

/* 0 for a task in a namespace that left no sample. */
static int32_t kernel_id_of(const struct perf_tasks *tasks, int32_t id)
{
    const uint64_t *known = map_find(&tasks->kernel_tids, MAP_KEY(id, 0));
    return !tasks->is_in_namespace ? id : known ? (int32_t)*known : 0;
}

void perf_tasks_push(struct perf_tasks *tasks)
{
    for (size_t i = 0; i < tasks->records.count; i++) {
        struct task_record record = tasks->records.items[i];

        record.pid = kernel_id_of(tasks, record.pid);
        record.tid = kernel_id_of(tasks, record.tid);
        record.parent_tid = kernel_id_of(tasks, record.parent_tid);
        if (record.pid <= 0 || record.tid <= 0)
            continue;
        if (record.ts == 0)
            apply_record(tasks, 0, &record, sizeof record);
        else
            stream_push(tasks->stream, record.ts, &record, sizeof record);
    }
    vector_free(&tasks->records);
}

void perf_tasks_free(struct perf_tasks *tasks)
{
    vector_free(&tasks->records);
    map_free(&tasks->kernel_tids);
}
