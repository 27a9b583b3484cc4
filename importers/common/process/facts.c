/* Names, parents, users and args of threads and processes. */
#include "importers/common/process/state.h"

static const struct stat_info parent_changed = {
    "process_tracker_parent_pid_changed", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Processes were seen with a new parent, as orphans are; the first parent is kept"};

void processes_name_thread(struct processes *processes, uint32_t utid, string_id name,
                           enum thread_name_source source)
{
    struct thread_life *thread = &processes->threads.items[utid];

    /* Every context switch repeats two names, so the column is written only on a change. */
    if (name == STRING_NONE || source < thread->name_source)
        return;
    thread->name_source = source;
    if (name != thread->name) {
        thread->name = name;
        column_set_string(&processes->trace->thread.name, utid, name);
    }
}

void processes_name_process(struct processes *processes, uint32_t upid, string_id name,
                            enum process_name_source source)
{
    struct process_life *process = &processes->lives.items[upid];

    if (name == STRING_NONE || source < process->name_source)
        return;
    process->name_source = source;
    column_set_string(&processes->trace->process.name, upid, name);
}

void processes_rename_task(struct processes *processes, uint32_t utid, string_id name,
                           enum thread_name_source source)
{
    const uint32_t upid = processes_upid_of(processes, utid);

    processes_name_thread(processes, utid, name, source);
    if (upid != ROW_NONE && processes_pid_of(processes, upid) == processes_tid_of(processes, utid))
        processes_name_process(processes, upid, name, PROCESS_NAME_SYSTEM);
}

uint32_t processes_parent_of(const struct processes *processes, uint32_t upid)
{
    return column_get_row(&processes->trace->process.parent_upid, upid);
}

void processes_set_parent(struct processes *processes, uint32_t upid, uint32_t parent_upid)
{
    const uint32_t known = processes_parent_of(processes, upid);

    if (parent_upid == upid || parent_upid == known)
        return;
    if (known == ROW_NONE)
        column_set_row(&processes->trace->process.parent_upid, upid, parent_upid);
    else
        stats_add(processes->trace, &parent_changed, 1);
}

void processes_set_cmdline(struct processes *processes, uint32_t upid, string_id cmdline)
{
    column_set_string(&processes->trace->process.cmdline, upid, cmdline);
}

void processes_set_uid(struct processes *processes, uint32_t upid, uint32_t uid)
{
    struct process_table *table = &processes->trace->process;

    column_set(&table->uid, upid, uid);
    column_set(&table->android_appid, upid, uid % UIDS_PER_ANDROID_USER);
    column_set(&table->android_user_id, upid, uid / UIDS_PER_ANDROID_USER);
}

void processes_set_start(struct processes *processes, uint32_t upid, int64_t ts)
{
    struct column *starts = &processes->trace->process.start_ts;

    if (column_get(starts, upid) == CELL_NULL)
        column_set(starts, upid, ts);
}

/* Polling repeats an arg many times, so only its last value is held, until the end. */
static void hold_arg(struct processes *processes, struct held_arg arg, const char *key)
{
    const bool of_thread = arg.sets == &processes->trace->thread.arg_set_id;

    arg.key = arg_key_of(processes->trace, key);
    uint64_t *place = map_slot(&processes->arg_places, MAP_KEY((uint64_t)arg.row << 1 | of_thread, arg.key));
    if (!*place)
        *place = processes->args.count + 1;
    const size_t index = *place - 1;
    *vector_slot(&processes->args, index) = arg;
}

static void hold_process_arg(struct processes *processes, uint32_t upid, const char *key, enum arg_kind kind,
                             int64_t value)
{
    struct column *sets = &processes->trace->process.arg_set_id;
    hold_arg(processes, (struct held_arg){.sets = sets, .row = upid, .kind = kind, .value = value}, key);
}

void processes_set_int_arg(struct processes *processes, uint32_t upid, const char *key, int64_t value)
{
    hold_process_arg(processes, upid, key, ARG_INT, value);
    if (strcmp(key, "process_sort_index_hint") == 0)
        column_set(&processes->trace->process.sort_order, upid, value);
}

void processes_set_bool_arg(struct processes *processes, uint32_t upid, const char *key, bool value)
{
    hold_process_arg(processes, upid, key, ARG_BOOL, value);
}

void processes_set_string_arg(struct processes *processes, uint32_t upid, const char *key, string_id value)
{
    if (value != STRING_NONE)
        hold_process_arg(processes, upid, key, ARG_STRING, value);
}

void processes_set_thread_int_arg(struct processes *processes, uint32_t utid, const char *key, int64_t value)
{
    struct thread_table *table = &processes->trace->thread;

    hold_arg(processes,
             (struct held_arg){.sets = &table->arg_set_id, .row = utid, .kind = ARG_INT, .value = value},
             key);
    if (strcmp(key, "thread_sort_index_hint") == 0)
        column_set(&table->sort_order, utid, value);
}

static int by_owner_then_key(const void *left, const void *right)
{
    const struct held_arg *a = left, *b = right;

    if (a->sets != b->sets)
        return a->sets < b->sets ? -1 : 1;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

void processes_finish(struct processes *processes)
{
    const size_t count = processes->args.count;
    struct buffer set = {0};

    if (count)
        qsort(processes->args.items, count, sizeof *processes->args.items, by_owner_then_key);
    for (size_t i = 0; i < count; i++) {
        const struct held_arg *arg = &processes->args.items[i];

        if (arg->kind == ARG_STRING)
            args_add_string(&set, arg->key, ARG_STRING, (string_id)arg->value);
        else
            args_add_integer(&set, arg->key, arg->kind, arg->value);
        if (i + 1 == count || arg[1].sets != arg->sets || arg[1].row != arg->row)
            column_set(arg->sets, arg->row, args_store(processes->trace, &set));
    }
    buffer_free(&set);
}
