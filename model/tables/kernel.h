/* Scheduling and kernel events. */
#pragma once

#define SCHED_COLUMNS(COLUMN, ALIAS)                                                       \
    COLUMN(id, ROW, 0, "The stay's key")                                                   \
    COLUMN(ts, INTEGER, COLUMN_START, "When the thread got the CPU")                       \
    COLUMN(dur, INTEGER, COLUMN_DURATION, "How long it kept it; -1 if unknown")            \
    COLUMN(cpu, INTEGER, 0, "The CPU")                                                     \
    COLUMN(utid, INTEGER, 0, "The thread")                                                 \
    COLUMN(end_state, TEXT, 0, "The thread's state on leaving, such as S, D or R+")        \
    COLUMN(priority, INTEGER, 0, "Kernel priority: below 100 is real-time, 120 is normal") \
    ALIAS(ucpu, cpu, "Same as cpu")

#define THREAD_STATE_COLUMNS(COLUMN, ALIAS)                                                              \
    COLUMN(id, ROW, 0, "The state's key")                                                                \
    COLUMN(ts, INTEGER, COLUMN_START, "When the state began")                                            \
    COLUMN(dur, INTEGER, COLUMN_DURATION, "How long it lasted; -1 if unknown")                           \
    COLUMN(cpu, INTEGER, 0, "The CPU, while Running")                                                    \
    COLUMN(utid, INTEGER, 0, "The thread")                                                               \
    COLUMN(state, TEXT, 0,                                                                               \
           "Running, R (runnable), R+ (preempted), S (sleeping), D (uninterruptible) and others")        \
    COLUMN(io_wait, INTEGER, 0, "1 if it was blocked on I/O")                                            \
    COLUMN(blocked_function, TEXT, 0, "The kernel function that it was blocked in")                      \
    COLUMN(waker_utid, INTEGER, 0, "On a runnable state: the thread that was running when it was woken") \
    COLUMN(waker_id, INTEGER, 0, "The waker's own state at that moment")                                 \
    COLUMN(irq_context, INTEGER, 0, "1 if the wake-up came from an interrupt; NULL if not recorded")     \
    ALIAS(ucpu, cpu, "Same as cpu")

#define FTRACE_EVENT_COLUMNS(COLUMN, ALIAS)                                         \
    COLUMN(id, ROW, 0, "The event's key")                                           \
    COLUMN(ts, INTEGER, COLUMN_START, "Time in nanoseconds")                        \
    COLUMN(name, TEXT, 0, "The tracepoint, such as sched_switch")                   \
    COLUMN(cpu, INTEGER, 0, "The CPU")                                              \
    COLUMN(utid, INTEGER, 0, "The thread that was running")                         \
    COLUMN(arg_set_id, ROW, 0, "Its fields, as args")                               \
    COLUMN(common_flags, INTEGER, 0, "The kernel's interrupt and preemption flags") \
    ALIAS(ucpu, cpu, "Same as cpu")                                                 \
    COLUMN(field_row, INTEGER, COLUMN_HIDDEN, "Its place among the events of its name")

#define BLOCK_REQUEST_COLUMNS(COLUMN, ALIAS)                                         \
    COLUMN(id, ROW, 0, "The request's key")                                          \
    COLUMN(ts, INTEGER, COLUMN_START, "When it was given to the device")             \
    COLUMN(dur, INTEGER, COLUMN_DURATION, "How long the device took; -1 if unknown") \
    COLUMN(utid, INTEGER, 0, "The thread that was running when it was issued")       \
    COLUMN(major, INTEGER, 0, "The device's major number")                           \
    COLUMN(minor, INTEGER, 0, "The device's minor number")                           \
    COLUMN(sector, INTEGER, 0, "Where it starts, in units of 512 bytes")             \
    COLUMN(bytes, INTEGER, 0, "Its size")                                            \
    COLUMN(rwbs, TEXT, 0, "Its kind: R read, W write, F flush, D discard, S synchronous, M metadata")

#define KERNEL_TABLES(TABLE)                                                                 \
    TABLE(sched, SCHED_COLUMNS, "What ran on each CPU")                                      \
    TABLE(thread_state, THREAD_STATE_COLUMNS, "What each thread was doing, and who woke it") \
    TABLE(ftrace_event, FTRACE_EVENT_COLUMNS, "Every kernel event")                          \
    TABLE(block_request, BLOCK_REQUEST_COLUMNS, "Disk requests, from issue to completion")
