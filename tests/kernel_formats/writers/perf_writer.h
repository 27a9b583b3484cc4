/* Writes perf.data files of any size in little memory. */
#pragma once

#include "tests/kernel_formats/writers/machine.h"

struct perf_style {
    struct machine machine;
    bool is_pipe;
    bool is_compressed;    /* as by perf record -z */
    bool has_call_chains;  /* and counter readings, before each sample's raw data */
    bool has_inner_id;     /* the event's id follows the time, rather than coming first */
    bool records_new_task; /* task_newtask is among the events asked for */
    int32_t id_shift;      /* added to perf's own pids and tids, as when it runs in a pid namespace */
};

/* A task as perf's FORK and COMM records describe it. A time of 0 says that it was there from the start. */
struct perf_task {
    int64_t ts;
    int32_t pid, tid;
    int32_t parent_pid, parent_tid;
    const char *name;
};

struct perf_writer;

struct perf_writer *perf_writer_new(const struct perf_style *style);
/* EVENT_KIND_END gives a sample of the CPU's cycles, which is no tracepoint. */
void perf_writer_add(struct perf_writer *writer, const struct machine_event *event);
void perf_writer_fork(struct perf_writer *writer, const struct perf_task *task);
void perf_writer_exit(struct perf_writer *writer, const struct perf_task *task);
void perf_writer_name(struct perf_writer *writer, const struct perf_task *task);
void perf_writer_lose(struct perf_writer *writer, int64_t ts, uint32_t cpu, uint64_t count);
/* Writes the file, without seeking in it, and frees the writer. */
void perf_writer_finish(struct perf_writer *writer, FILE *out);
