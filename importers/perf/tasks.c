#include "importers/perf/tasks.h"

static void apply_name(struct processes *processes, const struct task_record *record)
{
    const uint32_t utid = processes_thread_in(processes, record->tid, record->pid);
    processes_rename_task(processes, utid, record->name, THREAD_NAME_FTRACE);
}

static void apply_listing(struct perf_tasks *tasks, const struct task_record *record)
{
    struct processes *processes = tasks->import->processes;
    const uint32_t utid = processes_thread_in(processes, record->tid, record->pid);

    map_slot(&tasks->listed, MAP_KEY(record->tid, 0));
    if (record->pid == record->tid && record->parent_tid > 0)
        processes_set_parent(processes, processes_upid_of(processes, utid),
                             processes_process(processes, record->parent_tid));
}

/* A task still runs for a moment after its exit record, so it keeps its tid until another task needs it. */
static void pass_on_exit(struct perf_tasks *tasks, int32_t tid)
{
    const uint64_t *ts = map_find(&tasks->exits, MAP_KEY(tid, 0));

    if (ts)
        processes_end_thread(tasks->import->processes, (int64_t)*ts, tid);
    map_remove(&tasks->exits, MAP_KEY(tid, 0));
}

static void apply_fork(struct perf_tasks *tasks, const struct task_record *record)
{
    struct processes *processes = tasks->import->processes;

    /* perf lists the tasks after it has begun to record, so one may be both listed and seen to start. */
    if (map_find(&tasks->listed, MAP_KEY(record->tid, 0))) {
        map_remove(&tasks->listed, MAP_KEY(record->tid, 0));
        return;
    }
    pass_on_exit(tasks, record->tid);
    if (tasks->has_new_task_events)
        return;
    if (record->parent_tid <= 0) {
        processes_thread_in(processes, record->tid, record->pid);
        return;
    }
    const uint32_t parent = processes_thread(processes, record->parent_tid);

    processes_new_task(
        processes, &(struct new_task){.ts = record->ts,
                                      .tid = record->tid,
                                      .creator_tid = record->parent_tid,
                                      .name = column_get_string(&tasks->import->trace->thread.name, parent),
                                      .is_thread = record->pid != record->tid});
}

static void apply_record(void *context, int64_t ts, const void *data, size_t size)
{
    struct perf_tasks *tasks = context;
    const struct task_record *record = data;

    (void)size;
    if (record->change == TASK_NAMED) {
        apply_name(tasks->import->processes, record);
    } else if (record->change == TASK_EXITED) {
        map_remove(&tasks->listed, MAP_KEY(record->tid, 0));
        *map_slot(&tasks->exits, MAP_KEY(record->tid, 0)) = (uint64_t)ts;
    } else if (ts == 0) {
        apply_listing(tasks, record);
    } else {
        apply_fork(tasks, record);
    }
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

void perf_tasks_finish(struct perf_tasks *tasks)
{
    size_t position = 0;

    for (const struct map_entry *exit; (exit = map_next(&tasks->exits, &position));)
        processes_end_thread(tasks->import->processes, (int64_t)exit->value, (int64_t)exit->key.first);
}

void perf_tasks_free(struct perf_tasks *tasks)
{
    vector_free(&tasks->records);
    map_free(&tasks->kernel_tids);
    map_free(&tasks->listed);
    map_free(&tasks->exits);
}
