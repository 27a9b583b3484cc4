/* Snapshots of /proc: which processes and threads there are, and what they are called. */
#include "importers/perfetto/system/system.h"
#include "importers/proc.pb-c.h"

enum {
    KTHREADD_PID = 2
};

/* /proc appends a kworker's latest workqueue to its name, as in "kworker/3:1-events". That changes from one
 * moment to the next, so it would mislead as the name of a whole life. */
static struct bytes without_workqueue(struct bytes name)
{
    if (!bytes_start_with(name, BYTES_LITERAL("kworker/")))
        return name;
    return bytes_take(name, strcspn((const char *)name.data, "+-"));
}

static void name_process(struct probes *probes, uint32_t upid, const Sys__TreeProcess *entry)
{
    struct processes *processes = probes->import->processes;
    struct buffer *joined = &probes->text;

    joined->size = 0;
    for (size_t i = 0; i < entry->n_cmdline; i++)
        buffer_printf(joined, i ? " %s" : "%s", entry->cmdline[i]);
    if (!joined->size)
        return;
    struct bytes cmdline = bytes_of_text(buffer_text(joined));
    if (entry->ppid == KTHREADD_PID)
        cmdline = without_workqueue(cmdline);

    /* A program that rewrites its command line leaves one element, with spaces between the words. */
    const size_t name_size =
        entry->n_cmdline == 1 ? strcspn(entry->cmdline[0], " ") : strlen(entry->cmdline[0]);
    const string_id whole = string_intern(&probes->trace->strings, cmdline);

    processes_name_process(processes, upid,
                           string_intern(&probes->trace->strings, bytes_take(cmdline, name_size)),
                           PROCESS_NAME_SYSTEM);
    processes_set_cmdline(processes, upid, whole);
    if (entry->cmdline_is_comm)
        processes_name_thread(processes, processes_thread(processes, entry->pid), whole,
                              THREAD_NAME_PROCESS_TREE);
}

static void read_process(struct probes *probes, const Sys__TreeProcess *entry)
{
    struct processes *processes = probes->import->processes;
    const uint32_t parent = processes_process(processes, entry->ppid);
    const uint32_t upid = processes_process(processes, entry->pid);
    int64_t start;

    /* A described process without a parent hangs under pid 0, as init does. A bare pid says nothing of one.
     */
    if (entry->has_ppid || entry->n_cmdline)
        processes_set_parent(processes, upid, parent);
    name_process(probes, upid, entry);
    if (entry->has_uid)
        processes_set_uid(processes, upid, (uint32_t)entry->uid);
    if (entry->has_process_start_from_boot &&
        perfetto_to_trace_time(probes->reader, CLOCK_ID_BOOTTIME, (int64_t)entry->process_start_from_boot,
                               &start) &&
        time_is_valid(start))
        processes_set_start(processes, upid, start);
    if (entry->has_is_kthread)
        processes_set_bool_arg(processes, upid, "is_kthread", entry->is_kthread);
    if (entry->n_nspid)
        processes_set_local_tid(processes, entry->pid, entry->pid, entry->nspid[entry->n_nspid - 1]);
}

static bool is_kernel_thread(const struct processes *processes, uint32_t utid)
{
    const uint32_t parent = processes_parent_of(processes, processes_upid_of(processes, utid));
    return parent != ROW_NONE && processes_pid_of(processes, parent) == KTHREADD_PID;
}

static void read_thread(struct probes *probes, const Sys__TreeThread *entry)
{
    struct processes *processes = probes->import->processes;
    const uint32_t utid = processes_thread_in(processes, entry->tid, entry->tgid);

    if (entry->name) {
        struct bytes name = bytes_of_text(entry->name);
        if (is_kernel_thread(processes, utid))
            name = without_workqueue(name);
        processes_name_thread(processes, utid, string_intern(&probes->trace->strings, name),
                              THREAD_NAME_PROCESS_TREE);
    }
    if (entry->n_nstid)
        processes_set_local_tid(processes, entry->tgid, entry->tid, entry->nstid[entry->n_nstid - 1]);
}

void read_process_tree(struct probes *probes, const void *message)
{
    const Sys__ProcessTree *tree = message;

    processes_use_kernel_ids(probes->import->processes);
    for (size_t i = 0; i < tree->n_processes; i++)
        read_process(probes, tree->processes[i]);
    for (size_t i = 0; i < tree->n_threads; i++)
        read_thread(probes, tree->threads[i]);
}
