#include "importers/ftrace_text/process_list.h"

#include "importers/common/tracefs/scan.h"

struct listed_task {
    int32_t pid, tid;
    int32_t parent_pid; /* 0 for a thread */
    bool is_process;
    string_id name;
};

static bool read_heading(struct process_list *list, struct bytes line)
{
    if (!bytes_equal(scan_token(&line), BYTES_LITERAL("USER")) ||
        !bytes_equal(scan_token(&line), BYTES_LITERAL("PID")))
        return false;
    const struct bytes third = scan_token(&line);

    if (text_is(third, "TID"))
        list->columns = COLUMNS_OF_THREADS;
    else if (text_is(third, "PPID"))
        list->columns = text_has(line, "VSIZE") ? COLUMNS_OF_OLD_PS : COLUMNS_OF_PROCESSES;
    else
        return false;
    return true;
}

static bool scan_id(struct bytes *rest, int32_t *id)
{
    uint64_t value;

    if (!scan_blanks(rest) || !scan_decimal(rest, &value) || value > INT32_MAX)
        return false;
    *id = (int32_t)value;
    return true;
}

/* The columns before it vary and may be empty, but only the state is a single letter. */
static bool scan_past_state(struct bytes *rest)
{
    for (struct bytes token; (token = scan_token(rest)).size > 0;)
        if (token.size == 1 && is_letter(token.data[0]))
            return true;
    return false;
}

/* Kernel threads are listed in square brackets. */
static struct bytes without_brackets(struct bytes name)
{
    return text_starts(name, "[") && text_ends(name, "]") ? bytes_of(name.data + 1, name.size - 2) : name;
}

/* The old ps lists a thread as a child of its process, but with the same memory. */
static bool read_process_row(struct process_list *list, struct bytes *rest, struct listed_task *task)
{
    uint64_t memory_size;

    scan_blanks(rest);
    if (!scan_decimal(rest, &memory_size) || !scan_past_state(rest))
        return false;
    if (list->columns == COLUMNS_OF_OLD_PS && memory_size > 0 && memory_size == list->last_memory_size &&
        task->parent_pid == list->last_pid) {
        *task = (struct listed_task){.pid = list->last_pid, .tid = task->tid};
        return true;
    }
    list->last_pid = task->pid;
    list->last_memory_size = memory_size;
    if (list->columns == COLUMNS_OF_PROCESSES)
        *rest = without_brackets(scan_token(rest));
    return true;
}

bool process_list_read(struct process_list *list, struct string_pool *pool, struct bytes line)
{
    int32_t first, second;

    if (read_heading(list, line))
        return true;
    scan_token(&line);
    if (list->columns == COLUMNS_NONE || !scan_id(&line, &first) || !scan_id(&line, &second))
        return false;
    struct listed_task task = {.pid = first, .tid = second};

    if (list->columns != COLUMNS_OF_THREADS) {
        task = (struct listed_task){.pid = first, .tid = first, .parent_pid = second, .is_process = true};
        if (!read_process_row(list, &line, &task))
            return false;
    }
    line = text_trim(line);
    task.name = line.size > 0 ? string_intern(pool, line) : STRING_NONE;
    if (task.pid != 0 && task.tid != 0)
        vector_push(&list->tasks, task);
    return true;
}

void process_list_apply(const struct process_list *list, struct processes *processes)
{
    for (size_t i = 0; i < list->tasks.count; i++) {
        const struct listed_task *task = &list->tasks.items[i];
        const uint32_t utid = processes_thread_in(processes, task->tid, task->pid);
        const uint32_t upid = processes_upid_of(processes, utid);

        processes_name_thread(processes, utid, task->name, THREAD_NAME_OTHER);
        if (task->is_process)
            processes_name_process(processes, upid, task->name, PROCESS_NAME_SYSTEM);
        if (task->parent_pid != 0)
            processes_set_parent(processes, upid, processes_process(processes, task->parent_pid));
    }
}

void process_list_free(struct process_list *list)
{
    vector_free(&list->tasks);
}
