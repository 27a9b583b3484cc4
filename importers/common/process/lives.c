/* Which thread and which process holds each id at the present moment. */
#include "importers/common/process/state.h"

static uint32_t find_row(const struct map *map, struct map_key key)
{
    const uint64_t *row = map_find(map, key);
    return row ? (uint32_t)*row : ROW_NONE;
}

static struct recent_thread *recent_slot(struct processes *processes, int64_t tid)
{
    return &processes->recent[(uint64_t)tid % RECENT_THREADS];
}

static void hold_tid(struct processes *processes, int64_t tid, uint32_t utid)
{
    *map_slot(&processes->utid_by_tid, MAP_KEY(tid, 0)) = utid;
    recent_slot(processes, tid)->used = false;
}

static void retire_thread(struct processes *processes, uint32_t utid)
{
    struct thread_life *thread = &processes->threads.items[utid];

    thread->over = true;
    if (find_row(&processes->utid_by_tid, MAP_KEY(thread->tid, 0)) == utid) {
        map_remove(&processes->utid_by_tid, MAP_KEY(thread->tid, 0));
        recent_slot(processes, thread->tid)->used = false;
    }
}

/* Frees the pid, and the tids of the threads whose own ends were not seen. */
static void retire_process(struct processes *processes, int64_t pid)
{
    const uint32_t upid = processes_find_process(processes, pid);

    if (upid == ROW_NONE)
        return;
    map_remove(&processes->upid_by_pid, MAP_KEY(pid, 0));
    const uint32_t first = processes->lives.items[upid].any_thread;
    uint32_t utid = first;
    do {
        retire_thread(processes, utid);
        utid = processes->threads.items[utid].next_sibling;
    } while (utid != first);
}

/* What the pid or tid column shows for an id. */
static int64_t label_of(struct processes *processes, int64_t id)
{
    if (!processes_is_text_id(id))
        return id;
    uint64_t *ordinal = map_slot(&processes->text_labels, MAP_KEY(id, 0));
    if (!*ordinal)
        *ordinal = processes->text_labels.count;
    return -(int64_t)*ordinal;
}

static string_id text_of(int64_t id)
{
    return processes_is_text_id(id) ? (string_id)(id - TEXT_ID_BASE) : STRING_NONE;
}

static uint32_t add_thread(struct processes *processes, int64_t tid)
{
    struct thread_table *table = &processes->trace->thread;
    const uint32_t utid = row_add(&table->rows);

    vector_push(
        &processes->threads,
        (struct thread_life){.tid = tid, .upid = ROW_NONE, .next_sibling = utid, .first_orphan = ROW_NONE});
    column_set(&table->tid, utid, label_of(processes, tid));
    column_set(&table->is_idle, utid, utid == IDLE_UTID);
    processes_name_thread(processes, utid, text_of(tid), THREAD_NAME_OTHER);
    return utid;
}

static uint32_t add_process(struct processes *processes, int64_t pid)
{
    struct process_table *table = &processes->trace->process;
    const uint32_t upid = row_add(&table->rows);

    vector_push(&processes->lives,
                (struct process_life){.pid = pid, .any_thread = ROW_NONE, .next_orphan = ROW_NONE});
    column_set(&table->pid, upid, label_of(processes, pid));
    processes_name_process(processes, upid, text_of(pid), PROCESS_NAME_OTHER);
    return upid;
}

/* Makes one ring of two. */
static void splice_rings(struct processes *processes, uint32_t utid, uint32_t other_utid)
{
    struct thread_life *threads = processes->threads.items;
    const uint32_t next = threads[utid].next_sibling;

    threads[utid].next_sibling = threads[other_utid].next_sibling;
    threads[other_utid].next_sibling = next;
}

static void keep_displaced(struct processes *processes, uint32_t utid)
{
    const struct thread_life *thread = &processes->threads.items[utid];

    if (thread->upid != ROW_NONE)
        *map_slot(&processes->displaced, MAP_KEY(thread->tid, thread->upid)) = utid;
}

static void set_process_of(struct processes *processes, uint32_t utid, uint32_t upid)
{
    struct trace *trace = processes->trace;
    struct thread_life *thread = &processes->threads.items[utid];

    thread->upid = upid;
    column_set_row(&trace->thread.upid, utid, upid);
    column_set(&trace->thread.is_main_thread, utid, thread->tid == processes->lives.items[upid].pid);
    if (!thread->over && processes_find_thread(processes, thread->tid) != utid)
        keep_displaced(processes, utid);
    for (uint32_t child = thread->first_orphan; child != ROW_NONE;
         child = processes->lives.items[child].next_orphan)
        if (child != upid)
            column_set_row(&trace->process.parent_upid, child, upid);
}

/* Puts a thread whose process was unknown, and all that are known to share it, in process `upid`. */
static void join_process(struct processes *processes, uint32_t utid, uint32_t upid)
{
    struct process_life *process = &processes->lives.items[upid];
    uint32_t sibling = utid;

    do {
        set_process_of(processes, sibling, upid);
        sibling = processes->threads.items[sibling].next_sibling;
    } while (sibling != utid);
    if (process->any_thread == ROW_NONE)
        process->any_thread = utid;
    else
        splice_rings(processes, utid, process->any_thread);
}

static uint32_t add_holder(struct processes *processes, int64_t tid)
{
    const uint32_t previous = processes_find_thread(processes, tid);
    const uint32_t utid = add_thread(processes, tid);

    if (previous != ROW_NONE)
        keep_displaced(processes, previous);
    hold_tid(processes, tid, utid);
    return utid;
}

static uint32_t thread_of_process(struct processes *processes, int64_t tid, uint32_t upid)
{
    uint32_t utid = processes_find_thread(processes, tid);

    if (utid != ROW_NONE && processes_upid_of(processes, utid) == upid)
        return utid;
    if (utid == ROW_NONE || processes_upid_of(processes, utid) != ROW_NONE) {
        utid = find_row(&processes->displaced, MAP_KEY(tid, upid));
        if (utid != ROW_NONE && !processes->threads.items[utid].over)
            return utid;
        utid = add_holder(processes, tid);
    }
    join_process(processes, utid, upid);
    return utid;
}

struct processes *processes_new(struct trace *trace)
{
    struct processes *processes = memory_zeroed(1, sizeof *processes);

    processes->trace = trace;
    add_process(processes, 0);
    add_thread(processes, 0);
    join_process(processes, IDLE_UTID, IDLE_UPID);
    return processes;
}

void processes_free(struct processes *processes)
{
    if (!processes)
        return;
    vector_free(&processes->threads);
    vector_free(&processes->lives);
    vector_free(&processes->args);
    map_free(&processes->utid_by_tid);
    map_free(&processes->displaced);
    map_free(&processes->upid_by_pid);
    map_free(&processes->text_labels);
    map_free(&processes->root_tids);
    map_free(&processes->arg_places);
    free(processes);
}

void processes_use_kernel_ids(struct processes *processes)
{
    if (processes->has_kernel_ids)
        return;
    processes->has_kernel_ids = true;
    hold_tid(processes, 0, IDLE_UTID);
    *map_slot(&processes->upid_by_pid, MAP_KEY(0, 0)) = IDLE_UPID;
    processes_name_thread(processes, IDLE_UTID, string_intern_text(&processes->trace->strings, "swapper"),
                          THREAD_NAME_CONSTANT);
}

uint32_t processes_find_thread(struct processes *processes, int64_t tid)
{
    struct recent_thread *recent = recent_slot(processes, tid);

    if (!recent->used || recent->tid != tid)
        *recent = (struct recent_thread){tid, find_row(&processes->utid_by_tid, MAP_KEY(tid, 0)), true};
    return recent->utid;
}

uint32_t processes_find_process(const struct processes *processes, int64_t pid)
{
    return find_row(&processes->upid_by_pid, MAP_KEY(pid, 0));
}

uint32_t processes_thread(struct processes *processes, int64_t tid)
{
    const uint32_t utid = processes_find_thread(processes, tid);
    return utid != ROW_NONE ? utid : add_holder(processes, tid);
}

uint32_t processes_process(struct processes *processes, int64_t pid)
{
    uint32_t upid = processes_find_process(processes, pid);

    if (upid == ROW_NONE) {
        upid = add_process(processes, pid);
        *map_slot(&processes->upid_by_pid, MAP_KEY(pid, 0)) = upid;
        thread_of_process(processes, pid, upid);
    }
    return upid;
}

uint32_t processes_thread_in(struct processes *processes, int64_t tid, int64_t pid)
{
    const uint32_t utid = processes_find_thread(processes, tid);
    const uint32_t upid = utid == ROW_NONE ? ROW_NONE : processes_upid_of(processes, utid);

    /* A living thread's process is the present holder of its pid, so no search is needed. */
    if (upid != ROW_NONE && processes_pid_of(processes, upid) == pid)
        return utid;
    return thread_of_process(processes, tid, processes_process(processes, pid));
}

uint32_t processes_start_thread(struct processes *processes, int64_t ts, int64_t tid)
{
    const uint32_t utid = add_holder(processes, tid);

    column_set(&processes->trace->thread.start_ts, utid, ts);
    return utid;
}

uint32_t processes_start_process(struct processes *processes, int64_t ts, int64_t pid)
{
    retire_process(processes, pid);
    processes_start_thread(processes, ts, pid);
    const uint32_t upid = processes_process(processes, pid);
    processes_set_start(processes, upid, ts);
    return upid;
}

static uint32_t clone_thread(struct processes *processes, const struct new_task *task)
{
    retire_process(processes, task->tid);
    const uint32_t creator = processes_thread(processes, task->creator_tid);
    const uint32_t utid = processes_start_thread(processes, task->ts, task->tid);
    const uint32_t upid = processes_upid_of(processes, creator);

    if (upid == ROW_NONE)
        splice_rings(processes, utid, creator);
    else
        join_process(processes, utid, upid);
    return utid;
}

static uint32_t fork_process(struct processes *processes, const struct new_task *task)
{
    const uint32_t upid = processes_start_process(processes, task->ts, task->tid);
    const uint32_t creator_utid = processes_thread(processes, task->creator_tid);
    struct thread_life *creator = &processes->threads.items[creator_utid];

    processes_name_process(processes, upid, task->name, PROCESS_NAME_SYSTEM);
    if (creator->upid == ROW_NONE) {
        processes->lives.items[upid].next_orphan = creator->first_orphan;
        creator->first_orphan = upid;
    } else {
        processes_set_parent(processes, upid, creator->upid);
    }
    return processes->lives.items[upid].any_thread;
}

uint32_t processes_new_task(struct processes *processes, const struct new_task *task)
{
    if (task->tid == 0)
        return ROW_NONE;
    const uint32_t utid = task->is_thread ? clone_thread(processes, task) : fork_process(processes, task);
    processes_name_thread(processes, utid, task->name, THREAD_NAME_FTRACE);
    return utid;
}

void processes_end_thread(struct processes *processes, int64_t ts, int64_t tid)
{
    const uint32_t utid = processes_find_thread(processes, tid);

    if (utid == ROW_NONE || utid == IDLE_UTID)
        return;
    column_set(&processes->trace->thread.end_ts, utid, ts);
    retire_thread(processes, utid);

    /* The kernel frees a main thread last, however early it exits. */
    const uint32_t upid = processes_upid_of(processes, utid);
    if (upid != ROW_NONE && processes_pid_of(processes, upid) == tid) {
        column_set(&processes->trace->process.end_ts, upid, ts);
        retire_process(processes, tid);
    }
}

uint32_t processes_upid_of(const struct processes *processes, uint32_t utid)
{
    return processes->threads.items[utid].upid;
}

int64_t processes_tid_of(const struct processes *processes, uint32_t utid)
{
    return processes->threads.items[utid].tid;
}

int64_t processes_pid_of(const struct processes *processes, uint32_t upid)
{
    return processes->lives.items[upid].pid;
}

void processes_set_local_tid(struct processes *processes, int64_t pid, int64_t tid, int64_t local_tid)
{
    *map_slot(&processes->root_tids, MAP_KEY(pid, local_tid)) = (uint64_t)tid;
}

int64_t processes_root_id(const struct processes *processes, int64_t trusted_pid, int64_t id)
{
    const uint64_t *root_id = map_find(&processes->root_tids, MAP_KEY(trusted_pid, id));
    return root_id ? (int64_t)*root_id : id;
}
