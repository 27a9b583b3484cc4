/* The process tracker's own state, shared by its two halves: lives.c decides who holds an id, and facts.c
 * records what is known of each holder. */
#pragma once

#include "importers/common/process/processes.h"

struct thread_life {
    int64_t tid;
    uint32_t upid;
    uint32_t next_sibling; /* a ring of the threads that share a process, even one that is not known yet */
    uint32_t first_orphan; /* processes that it forked while its own process was unknown */
    string_id name;
    enum thread_name_source name_source;
    bool over;
};

struct process_life {
    int64_t pid;
    uint32_t any_thread; /* a way into its ring of threads */
    uint32_t next_orphan;
    enum process_name_source name_source;
};

struct held_arg {
    struct column *sets; /* the arg_set_id column of the process or the thread table */
    uint32_t row;
    arg_key key;
    enum arg_kind kind;
    int64_t value;
};

struct recent_thread {
    int64_t tid;
    uint32_t utid;
    bool used;
};

enum {
    RECENT_THREADS = 4096
};

struct processes {
    struct trace *trace;
    VECTOR(struct thread_life) threads;
    VECTOR(struct process_life) lives;
    struct map utid_by_tid; /* the newest living holder */
    struct map
        displaced; /* its other holders, by tid and upid: applications may use one tid in several processes */
    struct map upid_by_pid;
    struct map text_labels;
    struct map root_tids; /* by root-level pid and local tid */
    VECTOR(struct held_arg) args;
    struct map arg_places; /* to a place in `args`, plus 1 */
    bool has_kernel_ids;
    struct recent_thread recent[RECENT_THREADS]; /* in front of utid_by_tid, by the tid's low bits */
};
