/* Tracks and what lies on them, and the tables about the trace as a whole. */
#pragma once

#define TRACK_COLUMNS(COLUMN, ALIAS)                                                                         \
    COLUMN(id, ROW, 0, "The track's key")                                                                    \
    COLUMN(name, TEXT, 0, "Label; NULL for a thread's own track")                                            \
    COLUMN(type, TEXT, 0, "The kind of data on the track, such as thread_execution or cpu_frequency")        \
    COLUMN(dimension_arg_set_id, INTEGER, 0, "Args that tell this track from others of its type")            \
    COLUMN(parent_id, INTEGER, 0, "The track above this one in the tree")                                    \
    COLUMN(source_arg_set_id, INTEGER, 0, "Args on where the track came from")                               \
    COLUMN(machine_id, INTEGER, 0, "0: a trace holds one machine")                                           \
    COLUMN(track_group_id, INTEGER, 0, "The first of the tracks that are drawn as one; its own id if alone") \
    COLUMN(is_counter, INTEGER, COLUMN_HIDDEN, "1 if the track holds counter samples, 0 if slices")          \
    COLUMN(utid, INTEGER, COLUMN_HIDDEN, "The thread that owns the track")                                   \
    COLUMN(upid, INTEGER, COLUMN_HIDDEN, "The process that owns the track")                                  \
    COLUMN(cpu, INTEGER, COLUMN_HIDDEN, "The CPU that owns the track")                                       \
    COLUMN(unit, TEXT, COLUMN_HIDDEN, "Unit of the counter's values")                                        \
    COLUMN(description, TEXT, COLUMN_HIDDEN, "What the trace says about the track")                          \
    COLUMN(sort_order, INTEGER, COLUMN_HIDDEN, "Place among its siblings, if the trace gives one")           \
    COLUMN(max_depth, INTEGER, COLUMN_HIDDEN, "Depth of its deepest slice; NULL if it has none")

#define SLICE_COLUMNS(COLUMN, ALIAS)                                                            \
    COLUMN(id, ROW, 0, "The slice's key")                                                       \
    COLUMN(ts, INTEGER, COLUMN_START, "Start time in nanoseconds")                              \
    COLUMN(dur, INTEGER, COLUMN_DURATION, "Length in nanoseconds; -1 if it never ended")        \
    COLUMN(track_id, INTEGER, 0, "The track it lies on")                                        \
    COLUMN(category, TEXT, 0, "Group given by the traced code")                                 \
    COLUMN(name, TEXT, 0, "Label given by the traced code")                                     \
    COLUMN(depth, INTEGER, 0, "How many slices enclose it")                                     \
    COLUMN(parent_id, INTEGER, 0, "The enclosing slice on the same track")                      \
    COLUMN(arg_set_id, INTEGER, 0, "Its args")                                                  \
    COLUMN(thread_ts, INTEGER, 0, "The thread's CPU time at the start")                         \
    COLUMN(thread_dur, INTEGER, 0, "CPU time that the thread spent in the slice")               \
    COLUMN(thread_instruction_count, INTEGER, 0, "The thread's instruction count at the start") \
    COLUMN(thread_instruction_delta, INTEGER, 0, "Instructions run in the slice")               \
    ALIAS(cat, category, "Same as category")                                                    \
    ALIAS(slice_id, id, "Same as id")

#define COUNTER_COLUMNS(COLUMN, ALIAS)                                               \
    COLUMN(id, ROW, 0, "The sample's key")                                           \
    COLUMN(ts, INTEGER, COLUMN_START, "Time in nanoseconds")                         \
    COLUMN(track_id, INTEGER, 0, "The counter track")                                \
    COLUMN(value, REAL, 0, "The value from this time until the track's next sample") \
    COLUMN(arg_set_id, INTEGER, 0, "Its args")

#define FLOW_COLUMNS(COLUMN, ALIAS)                                  \
    COLUMN(id, ROW, 0, "The link's key")                             \
    COLUMN(slice_out, INTEGER, 0, "The slice where the link starts") \
    COLUMN(slice_in, INTEGER, 0, "The slice where the link ends")    \
    COLUMN(trace_id, INTEGER, 0, "The flow's id in the file")        \
    COLUMN(arg_set_id, INTEGER, 0, "Its args")

#define ARG_ANNOTATION_COLUMNS(COLUMN, ALIAS)                                       \
    COLUMN(key, TEXT, 0, "The flat key of an arg that names a process or a thread") \
    COLUMN(annotation, TEXT, 0, "'upid' or 'utid'")

#define METADATA_COLUMNS(COLUMN, ALIAS)                                                 \
    COLUMN(id, ROW, 0, "The fact's key")                                                \
    COLUMN(name, TEXT, 0, "What the fact is about, such as system_release")             \
    COLUMN(key_type, TEXT, 0, "'single', or 'multi' if the name may have several rows") \
    COLUMN(int_value, INTEGER, 0, "The value, if it is a number")                       \
    COLUMN(str_value, TEXT, 0, "The value, if it is text")                              \
    COLUMN(machine_id, INTEGER, 0, "0: a trace holds one machine")

#define STATS_COLUMNS(COLUMN, ALIAS)                                                                      \
    COLUMN(name, TEXT, 0, "The counter's name")                                                           \
    COLUMN(idx, INTEGER, 0, "The CPU, buffer or packet kind that it is kept for, if any")                 \
    COLUMN(severity, TEXT, 0, "'info', 'data_loss' or 'error'")                                           \
    COLUMN(source, TEXT, 0, "'trace' if the recording reports it, 'analysis' if it was found on loading") \
    COLUMN(value, INTEGER, 0, "How often it happened")                                                    \
    COLUMN(description, TEXT, 0, "What it means")                                                         \
    COLUMN(detail, TEXT, 0, "The place of the first case, or what idx stands for")

#define TRACE_BOUNDS_COLUMNS(COLUMN, ALIAS)                                     \
    COLUMN(start_ts, INTEGER, 0, "The first event's time; 0 if there are none") \
    COLUMN(end_ts, INTEGER, 0, "The time when the last event ended")

#define TIMELINE_TABLES(TABLE)                                                                      \
    TABLE(track, TRACK_COLUMNS, "Rows of the timeline that hold slices or counter samples")         \
    TABLE(slice, SLICE_COLUMNS, "Named spans of time, nested on tracks")                            \
    TABLE(counter, COUNTER_COLUMNS, "Samples of values that change over time")                      \
    TABLE(flow, FLOW_COLUMNS, "Links from one slice to another")                                    \
    TABLE(arg_annotation, ARG_ANNOTATION_COLUMNS, "Which args hold a upid or a utid")               \
    TABLE(metadata, METADATA_COLUMNS, "Facts about the machine and the recording")                  \
    TABLE(stats, STATS_COLUMNS, "What was lost, skipped or damaged, and the recorder's own counts") \
    TABLE(trace_bounds, TRACE_BOUNDS_COLUMNS, "One row: the time that the trace covers")
