/* Processes, threads and the machine. */
#pragma once

#define PROCESS_COLUMNS(COLUMN, ALIAS)                                    \
    COLUMN(id, ROW, 0, "Same as upid")                                    \
    COLUMN(upid, ROW, 0, "The key of one life of a process")              \
    COLUMN(pid, INTEGER, 0, "The kernel's id, which may be reused")       \
    COLUMN(name, TEXT, 0, "Its last known name")                          \
    COLUMN(start_ts, INTEGER, 0, "When it started, if known")             \
    COLUMN(end_ts, INTEGER, 0, "When it ended, if known")                 \
    COLUMN(parent_upid, INTEGER, 0, "Its parent")                         \
    COLUMN(uid, INTEGER, 0, "The user that it ran as")                    \
    COLUMN(android_appid, INTEGER, 0, "The uid without its Android user") \
    COLUMN(android_user_id, INTEGER, 0, "The Android user")               \
    COLUMN(cmdline, TEXT, 0, "Its command line")                          \
    COLUMN(arg_set_id, INTEGER, 0, "Its args")                            \
    COLUMN(machine_id, INTEGER, 0, "NULL: a trace holds one machine")     \
    COLUMN(sort_order, INTEGER, COLUMN_HIDDEN, "Place among processes, if the trace gives one")

#define THREAD_COLUMNS(COLUMN, ALIAS)                                           \
    COLUMN(id, ROW, 0, "Same as utid")                                          \
    COLUMN(utid, ROW, 0, "The key of one life of a thread")                     \
    COLUMN(tid, INTEGER, 0, "The kernel's id, which may be reused")             \
    COLUMN(name, TEXT, 0, "Its last known name")                                \
    COLUMN(start_ts, INTEGER, 0, "When it started, if known")                   \
    COLUMN(end_ts, INTEGER, 0, "When it ended, if known")                       \
    COLUMN(upid, INTEGER, 0, "Its process, if known")                           \
    COLUMN(is_main_thread, INTEGER, 0, "1 if it is its process's first thread") \
    COLUMN(is_idle, INTEGER, 0, "1 for the kernel's idle thread")               \
    COLUMN(machine_id, INTEGER, 0, "NULL: a trace holds one machine")           \
    COLUMN(arg_set_id, INTEGER, 0, "Its args")                                  \
    COLUMN(sort_order, INTEGER, COLUMN_HIDDEN, "Place in its process, if the trace gives one")

#define SYSTEM_TABLES(TABLE)                                              \
    TABLE(process, PROCESS_COLUMNS, "One row for each life of a process") \
    TABLE(thread, THREAD_COLUMNS, "One row for each life of a thread")
