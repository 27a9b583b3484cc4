/* Clocks, and what only track events tell. */
#pragma once

#define CLOCK_SNAPSHOT_COLUMNS(COLUMN, ALIAS)                            \
    COLUMN(id, ROW, 0, "The reading's key")                              \
    COLUMN(ts, INTEGER, 0, "When it was read, in the trace's time")      \
    COLUMN(clock_id, INTEGER, 0, "The clock's number")                   \
    COLUMN(clock_name, TEXT, 0, "The name of a built-in clock")          \
    COLUMN(clock_value, INTEGER, 0, "What the clock read")               \
    COLUMN(snapshot_id, INTEGER, 0, "Shared by readings taken together") \
    COLUMN(machine_id, INTEGER, 0, "NULL: a trace holds one machine")

#define PERFETTO_TABLES(TABLE) \
    TABLE(clock_snapshot, CLOCK_SNAPSHOT_COLUMNS, "Readings of several clocks at one moment")
