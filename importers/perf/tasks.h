/* What perf's own records say of processes and threads: their thread groups, parents and names. */
#pragma once

#include "importers/common/import.h"

enum task_change {
    TASK_FORKED,
    TASK_NAMED,
    TASK_EXITED
};

struct task_record {
    enum task_change change;
    int64_t ts; /* 0 for what perf found when it started */
    int32_t pid, tid;
    int32_t parent_tid; /* of a fork */
    string_id name;
};

struct perf_tasks {
    struct import *import;
    struct stream *stream;
    VECTOR(struct task_record) records;
    struct map kernel_tids; /* by perf's */
    struct map listed;      /* the tids that perf found when it started, until they exit */
    struct map exits;       /* from a tid to the time of its exit, until its end is passed on */
    bool is_in_namespace;
    bool has_new_task_events; /* which start threads themselves */
};

/* Before the stream of kernel events is made, so that a fork comes before an event of the same time. */
void perf_tasks_init(struct perf_tasks *tasks, struct import *import);
/* A sample has both: tracepoints give the kernel's ids, and perf those of the pid namespace that it ran in.
 */
void perf_tasks_match_ids(struct perf_tasks *tasks, int32_t perf_tid, int32_t kernel_tid);
/* Ends the first phase, once `records` is complete. */
void perf_tasks_push(struct perf_tasks *tasks);
/* From the importer's finish(). */
void perf_tasks_finish(struct perf_tasks *tasks);
void perf_tasks_free(struct perf_tasks *tasks);
