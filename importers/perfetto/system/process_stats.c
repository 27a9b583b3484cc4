/* Polled counters and open files of each process. */
#include "importers/perfetto/system/system.h"
#include "importers/proc.pb-c.h"

enum {
    KB = 1024
};

static const struct track_kind smaps_track = {"smaps", TRACK_OF_PROCESS, true, "bytes"};
static const struct track_kind runtime_track = {"proc_stat_runtime", TRACK_OF_PROCESS, true, "ns"};
static const struct track_kind chrome_track = {"chrome_process_stats", TRACK_OF_PROCESS, true, NULL};

#define PLACES(field) offsetof(Sys__ProcessSample, has_##field), offsetof(Sys__ProcessSample, field)

static const struct process_counter {
    size_t has_offset, value_offset;
    const struct track_kind *kind;
    const char *name;
    double scale;
} counters[] = {
    {PLACES(vm_size_kb), &process_memory_track, "mem.virt", KB},
    {PLACES(vm_rss_kb), &process_memory_track, "mem.rss", KB},
    {PLACES(rss_anon_kb), &process_memory_track, "mem.rss.anon", KB},
    {PLACES(rss_file_kb), &process_memory_track, "mem.rss.file", KB},
    {PLACES(rss_shmem_kb), &process_memory_track, "mem.rss.shmem", KB},
    {PLACES(vm_swap_kb), &process_memory_track, "mem.swap", KB},
    {PLACES(vm_locked_kb), &process_memory_track, "mem.locked", KB},
    {PLACES(vm_hwm_kb), &process_memory_track, "mem.rss.watermark", KB},
    {PLACES(dmabuf_rss_kb), &process_memory_track, "mem.dmabuf_rss", KB},
    {PLACES(oom_score_adj), &oom_score_track, "oom_score_adj", 1},
    {PLACES(smr_rss_kb), &smaps_track, "mem.smaps.rss", KB},
    {PLACES(smr_pss_kb), &smaps_track, "mem.smaps.pss", KB},
    {PLACES(smr_pss_anon_kb), &smaps_track, "mem.smaps.pss.anon", KB},
    {PLACES(smr_pss_file_kb), &smaps_track, "mem.smaps.pss.file", KB},
    {PLACES(smr_pss_shmem_kb), &smaps_track, "mem.smaps.pss.smem", KB},
    {PLACES(smr_swap_pss_kb), &smaps_track, "mem.smaps.swap.pss", KB},
    {PLACES(runtime_user_mode), &runtime_track, "runtime.user_ns", 1},
    {PLACES(runtime_kernel_mode), &runtime_track, "runtime.kernel_ns", 1},
    {PLACES(chrome_private_footprint_kb), &chrome_track, "chrome.private_footprint_kb", KB},
    {PLACES(chrome_peak_resident_set_kb), &chrome_track, "chrome.peak_resident_set_kb", KB},
};

static void add_open_file(struct probes *probes, uint32_t upid, const Sys__OpenFile *file)
{
    struct filedescriptor_table *table = &probes->trace->filedescriptor;
    const uint32_t row = row_add(&table->rows);

    column_set(&table->fd, row, file->fd);
    column_set(&table->ts, row, probes->ts);
    column_set_row(&table->upid, row, upid);
    column_set_string(&table->path, row, probes_intern(probes, file->path));
}

static void read_sample(struct probes *probes, const Sys__ProcessSample *sample)
{
    struct processes *processes = probes->import->processes;
    const uint32_t upid = processes_process(processes, sample->pid);
    const char *members = (const char *)sample;

    for (const struct process_counter *counter = counters; counter < counters + COUNT_OF(counters);
         counter++) {
        const protobuf_c_boolean *present = (const void *)(members + counter->has_offset);
        const int64_t *value = (const void *)(members + counter->value_offset);

        if (*present)
            probes_count(probes, counter->kind, upid, probes_intern(probes, counter->name),
                         (double)*value * counter->scale);
    }
    for (size_t i = 0; i < sample->n_threads; i++)
        processes_thread_in(processes, sample->threads[i]->tid, sample->pid);
    for (size_t i = 0; i < sample->n_fds; i++)
        add_open_file(probes, upid, sample->fds[i]);
    if (sample->has_is_peak_rss_resettable)
        processes_set_bool_arg(processes, upid, "is_peak_rss_resettable", sample->is_peak_rss_resettable);
}

void read_process_stats(struct probes *probes, const void *message)
{
    const Sys__ProcessStats *stats = message;

    for (size_t i = 0; i < stats->n_processes; i++)
        read_sample(probes, stats->processes[i]);
}
