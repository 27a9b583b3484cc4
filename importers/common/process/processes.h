/* Who is who. The kernel reuses pids and tids, so each life of one gets its own row in the process or
 * thread table; `upid` and `utid` are those row numbers. Every format reports what it learns here, in time
 * order, and asks here who holds an id at the present moment.
 *
 * Row 0 of both tables is the idle task. Only one thread at a time may use a tracker. */
#pragma once

#include "model/trace.h"

struct processes;

enum {
    IDLE_UTID = 0,
    IDLE_UPID = 0
};

/* An Android uid is the user times this, plus the app id. */
#define UIDS_PER_ANDROID_USER 100000

/* For a life whose start was not seen. */
#define START_UNKNOWN CELL_NULL

/* Weakest first. A name replaces one from the same or a weaker source. */
enum thread_name_source {
    THREAD_NAME_OTHER,
    THREAD_NAME_FTRACE,
    THREAD_NAME_PROCESS_TREE,
    THREAD_NAME_THREAD_TYPE,
    THREAD_NAME_TRACK_DESCRIPTOR,
    THREAD_NAME_CONSTANT,
};

enum process_name_source {
    PROCESS_NAME_OTHER,
    PROCESS_NAME_CHROME_LABEL,
    PROCESS_NAME_TRACK_DESCRIPTOR,
    PROCESS_NAME_RENDERER_LABEL,
    PROCESS_NAME_SYSTEM,
};

/* Needs nothing of an import but the trace, whose process and thread tables must be empty. */
struct processes *processes_new(struct trace *trace);
/* Writes what was held back, such as args. Call once, after the last event. */
void processes_finish(struct processes *processes);
void processes_free(struct processes *processes);

/* Says that the ids come from a kernel, where id 0 is the idle task, "swapper". Until then 0 is an id like
 * any other, as it is in application traces. May be called many times. */
void processes_use_kernel_ids(struct processes *processes);

/* Ids given as text are folded into a range that numbers must not use: a format that meets a number for which
 * processes_is_text_id() holds passes its digits as text. The row is named by the text until a better name
 * comes, and its pid or tid column holds a small negative number. Both functions are pure. */
#define TEXT_ID_BASE (INT64_MIN + ((int64_t)0x7e47 << 32))

static inline int64_t processes_text_id(string_id text)
{
    return TEXT_ID_BASE + text;
}

static inline bool processes_is_text_id(int64_t id)
{
    return id >= TEXT_ID_BASE && id <= TEXT_ID_BASE + UINT32_MAX;
}

/* Looking up. These make a row for an id that nobody holds. */

uint32_t processes_thread(struct processes *processes, int64_t tid);
/* Also puts the thread in that process. The same tid in two processes gives two threads. */
uint32_t processes_thread_in(struct processes *processes, int64_t tid, int64_t pid);
/* A new process gets its main thread, the one whose tid is `pid`. */
uint32_t processes_process(struct processes *processes, int64_t pid);

/* These give ROW_NONE instead. */

uint32_t processes_find_thread(struct processes *processes, int64_t tid);
uint32_t processes_find_process(const struct processes *processes, int64_t pid);
uint32_t processes_upid_of(const struct processes *processes, uint32_t utid);
uint32_t processes_parent_of(const struct processes *processes, uint32_t upid);

int64_t processes_tid_of(const struct processes *processes, uint32_t utid);
int64_t processes_pid_of(const struct processes *processes, uint32_t upid);

/* Lives. */

/* A new task, as the kernel's task_newtask reports it. */
struct new_task {
    int64_t ts;
    int64_t tid;
    int64_t creator_tid;
    string_id name;
    bool is_thread; /* CLONE_THREAD: it joins its creator's process, rather than being a child of it */
};

/* Returns the new utid. The creator's process need not be known yet. Tid 0, which the kernel reports when a
 * CPU comes online, starts nothing and gives ROW_NONE. */
uint32_t processes_new_task(struct processes *processes, const struct new_task *task);
/* sched_process_free. The end of a main thread is the end of its process. An unknown tid is ignored. */
void processes_end_thread(struct processes *processes, int64_t ts, int64_t tid);
/* Start another life of an id, whoever held it. `ts` may be START_UNKNOWN. They return the utid and the upid.
 */
uint32_t processes_start_thread(struct processes *processes, int64_t ts, int64_t tid);
uint32_t processes_start_process(struct processes *processes, int64_t ts, int64_t pid);

/* Names. The null string changes nothing. */

void processes_name_thread(struct processes *processes, uint32_t utid, string_id name,
                           enum thread_name_source source);
void processes_name_process(struct processes *processes, uint32_t upid, string_id name,
                            enum process_name_source source);
/* task_rename: as processes_name_thread(), and a main thread renames its process too. */
void processes_rename_task(struct processes *processes, uint32_t utid, string_id name,
                           enum thread_name_source source);

/* Other facts. */

/* The first parent stays: it says more than the init process that adopts an orphan. */
void processes_set_parent(struct processes *processes, uint32_t upid, uint32_t parent_upid);
void processes_set_cmdline(struct processes *processes, uint32_t upid, string_id cmdline);
/* Also sets the Android app id and user id. */
void processes_set_uid(struct processes *processes, uint32_t upid, uint32_t uid);
/* Does nothing if the start is known. */
void processes_set_start(struct processes *processes, uint32_t upid, int64_t ts);

/* Args of a process or thread. A later value for a key replaces the earlier one. Sort indexes are the args
 * "process_sort_index_hint" and "thread_sort_index_hint". */
void processes_set_int_arg(struct processes *processes, uint32_t upid, const char *key, int64_t value);
void processes_set_bool_arg(struct processes *processes, uint32_t upid, const char *key, bool value);
void processes_set_string_arg(struct processes *processes, uint32_t upid, const char *key, string_id value);
void processes_set_thread_int_arg(struct processes *processes, uint32_t utid, const char *key, int64_t value);

/* Pid namespaces. */

/* The thread `tid` of process `pid`, both root-level ids, calls itself `local_tid` in its container. */
void processes_set_local_tid(struct processes *processes, int64_t pid, int64_t tid, int64_t local_tid);
/* The root-level id for a pid or tid that process `trusted_pid` reported about itself. That is `id` itself
 * unless the process is known to run in a namespace and to have such a thread. */
int64_t processes_root_id(const struct processes *processes, int64_t trusted_pid, int64_t id);
