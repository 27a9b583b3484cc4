/* Clocks, and what only track events tell. */
#pragma once

#define CLOCK_SNAPSHOT_COLUMNS(COLUMN, ALIAS)                            \
    COLUMN(id, ROW, 0, "The reading's key")                              \
    COLUMN(ts, INTEGER, 0, "When it was read, in the trace's time")      \
    COLUMN(clock_id, INTEGER, 0, "The clock's number")                   \
    COLUMN(clock_name, TEXT, 0, "The name of a built-in clock")          \
    COLUMN(clock_value, INTEGER, 0, "What the clock read")               \
    COLUMN(snapshot_id, INTEGER, 0, "Shared by readings taken together") \
    COLUMN(machine_id, INTEGER, 0, "0: a trace holds one machine")

#define STATE_COLUMNS(COLUMN, ALIAS)                                                  \
    COLUMN(id, ROW, 0, "The state's key")                                             \
    COLUMN(ts, INTEGER, COLUMN_START, "When it began")                                \
    COLUMN(dur, INTEGER, COLUMN_DURATION, "How long it lasted; -1 if it never ended") \
    COLUMN(track_id, INTEGER, 0, "The state track")                                   \
    COLUMN(category, TEXT, 0, "Group given by the traced code")                       \
    COLUMN(value, TEXT, 0, "The state's name")                                        \
    COLUMN(arg_set_id, INTEGER, 0, "Its args")

#define CHROME_RAW_COLUMNS(COLUMN, ALIAS)                    \
    COLUMN(id, ROW, 0, "The event's key")                    \
    COLUMN(ts, INTEGER, 0, "Time in nanoseconds")            \
    COLUMN(name, TEXT, 0, "Always track_event.legacy_event") \
    COLUMN(utid, INTEGER, 0, "The thread that wrote it")     \
    COLUMN(arg_set_id, INTEGER, 0, "Its args, and its name, category and phase under legacy_event")

#define MISSING_CHROME_PROCESSES_COLUMNS(COLUMN, ALIAS) \
    COLUMN(id, ROW, 0, "The row's key")                 \
    COLUMN(upid, INTEGER, 0, "The process")             \
    COLUMN(reliable_from, INTEGER, 0, "When its data is whole again; NULL if never")

#define PERFETTO_TABLES(TABLE)                                                                 \
    TABLE(clock_snapshot, CLOCK_SNAPSHOT_COLUMNS, "Readings of several clocks at one moment")  \
    TABLE(state, STATE_COLUMNS, "The states that a program reported on its state tracks")      \
    TABLE(chrome_raw, CHROME_RAW_COLUMNS, "Legacy Chrome events that are not slices or flows") \
    TABLE(experimental_missing_chrome_processes, MISSING_CHROME_PROCESSES_COLUMNS,             \
          "Processes that Chrome listed but whose data was lost")
