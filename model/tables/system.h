/* Processes, threads and the machine. */
#pragma once

#define PROCESS_COLUMNS(COLUMN, ALIAS)                                    \
    COLUMN(upid, ROW, 0, "The key of one life of a process")              \
    COLUMN(id, ROW, 0, "Same as upid")                                    \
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
    COLUMN(machine_id, INTEGER, 0, "0: a trace holds one machine")        \
    COLUMN(sort_order, INTEGER, COLUMN_HIDDEN, "Place among processes, if the trace gives one")

#define THREAD_COLUMNS(COLUMN, ALIAS)                                           \
    COLUMN(utid, ROW, 0, "The key of one life of a thread")                     \
    COLUMN(id, ROW, 0, "Same as utid")                                          \
    COLUMN(tid, INTEGER, 0, "The kernel's id, which may be reused")             \
    COLUMN(name, TEXT, 0, "Its last known name")                                \
    COLUMN(start_ts, INTEGER, 0, "When it started, if known")                   \
    COLUMN(end_ts, INTEGER, 0, "When it ended, if known")                       \
    COLUMN(upid, INTEGER, 0, "Its process, if known")                           \
    COLUMN(is_main_thread, INTEGER, 0, "1 if it is its process's first thread") \
    COLUMN(is_idle, INTEGER, 0, "1 for the kernel's idle thread")               \
    COLUMN(machine_id, INTEGER, 0, "0: a trace holds one machine")              \
    COLUMN(arg_set_id, INTEGER, 0, "Its args")                                  \
    COLUMN(sort_order, INTEGER, COLUMN_HIDDEN, "Place in its process, if the trace gives one")

#define CPU_COLUMNS(COLUMN, ALIAS)                                                          \
    COLUMN(id, ROW, 0, "Same as cpu")                                                       \
    COLUMN(ucpu, ROW, 0, "Same as cpu")                                                     \
    COLUMN(cpu, ROW, 0, "The CPU's number")                                                 \
    COLUMN(cluster_id, INTEGER, 0, "CPUs of equal speed share a cluster; the slowest is 0") \
    COLUMN(processor, TEXT, 0, "Its model")                                                 \
    COLUMN(machine_id, INTEGER, 0, "0: a trace holds one machine")                          \
    COLUMN(capacity, INTEGER, 0, "Its speed, where the fastest has 1024")                   \
    COLUMN(arg_set_id, INTEGER, 0, "Its args")

#define CPU_FREQ_COLUMNS(COLUMN, ALIAS)                                \
    COLUMN(id, ROW, 0, "The row's key")                                \
    COLUMN(cpu_id, INTEGER, 0, "The CPU")                              \
    COLUMN(freq, INTEGER, 0, "A frequency that it can run at, in kHz") \
    ALIAS(cpu, cpu_id, "Same as cpu_id")                               \
    ALIAS(ucpu, cpu_id, "Same as cpu_id")

#define FILEDESCRIPTOR_COLUMNS(COLUMN, ALIAS)                \
    COLUMN(id, ROW, 0, "The row's key")                      \
    COLUMN(ufd, ROW, 0, "Same as id")                        \
    COLUMN(fd, INTEGER, 0, "The descriptor's number")        \
    COLUMN(ts, INTEGER, 0, "When it was seen")               \
    COLUMN(upid, INTEGER, 0, "The process that had it open") \
    COLUMN(path, TEXT, 0, "What it refers to")

#define ANDROID_LOGS_COLUMNS(COLUMN, ALIAS)                                             \
    COLUMN(id, ROW, 0, "The line's key")                                                \
    COLUMN(ts, INTEGER, COLUMN_START, "Time in nanoseconds")                            \
    COLUMN(utid, INTEGER, 0, "The thread that wrote it")                                \
    COLUMN(prio, INTEGER, 0, "2 verbose, 3 debug, 4 info, 5 warning, 6 error, 7 fatal") \
    COLUMN(tag, TEXT, 0, "The part of the program that it comes from")                  \
    COLUMN(msg, TEXT, 0, "The text")

#define PACKAGE_LIST_COLUMNS(COLUMN, ALIAS)                                                 \
    COLUMN(id, ROW, 0, "The row's key")                                                     \
    COLUMN(package_name, TEXT, 0, "Such as com.android.chrome")                             \
    COLUMN(uid, INTEGER, 0, "The uid of its processes; join it with process.android_appid") \
    COLUMN(debuggable, INTEGER, 0, "1 for a debug build")                                   \
    COLUMN(profileable_from_shell, INTEGER, 0, "1 if it lets the shell profile it")         \
    COLUMN(version_code, INTEGER, 0, "Its version")

#define SYSTEM_TABLES(TABLE)                                                                  \
    TABLE(process, PROCESS_COLUMNS, "One row for each life of a process")                     \
    TABLE(thread, THREAD_COLUMNS, "One row for each life of a thread")                        \
    TABLE(cpu, CPU_COLUMNS, "The machine's CPUs")                                             \
    TABLE(cpu_freq, CPU_FREQ_COLUMNS, "The frequencies that each CPU offers")                 \
    TABLE(filedescriptor, FILEDESCRIPTOR_COLUMNS, "Files that processes had open")            \
    TABLE(android_logs, ANDROID_LOGS_COLUMNS, "Log lines, from logcat and from track events") \
    TABLE(package_list, PACKAGE_LIST_COLUMNS, "The packages on an Android device")
