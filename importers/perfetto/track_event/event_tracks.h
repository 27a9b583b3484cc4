/* The tracks that events name by uuid. The first phase numbers them and keeps their descriptions. The second
 * finds each one's thread or process when it first appears, and gives it a row when an event lands on it. */
#pragma once

#include "importers/common/import.h"

enum sibling_merging {
    MERGE_BY_NAME,
    MERGE_BY_KEY,
    MERGE_NEVER
};

/* As numbered in a TrackDescriptor. */
enum child_ordering {
    ORDER_NONE,
    ORDER_BY_NAME,
    ORDER_BY_TIME,
    ORDER_BY_RANK
};

enum track_content {
    HOLDS_SLICES,
    HOLDS_COUNTER,
    HOLDS_STATES
};

enum counter_meaning {
    COUNTS_ANYTHING,
    COUNTS_THREAD_TIME,
    COUNTS_INSTRUCTIONS
};

/* A process, or a thread of one, as its writer knows it. */
struct task_ids {
    int64_t pid, tid;
    int32_t trusted_pid; /* the writer's root-level pid; 0 if unknown */
    bool is_sandboxed;   /* its tid may be in use in other processes too */
};

struct track_description {
    uint64_t parent_uuid;
    string_id name, text, merge_key;
    enum track_owner is_root_of; /* TRACK_GLOBAL unless it stands for a thread or a process */
    struct task_ids ids;
    bool apart_from_kernel; /* a thread's slices do not share a stack with its trace markers */
    enum track_content content;
    enum sibling_merging merging;
    enum child_ordering child_ordering;
    bool has_rank;
    int32_t rank;
    bool ranks_processes, ranks_threads;

    string_id unit, category, axis_key;
    int64_t multiplier;
    bool is_incremental;
};

enum track_progress {
    TRACK_UNPLACED,
    TRACK_BEING_PLACED,
    TRACK_PLACED
};

struct event_track {
    uint64_t uuid;
    struct track_description *description; /* NULL if the trace has none */
    bool is_implied;                       /* by a writer's ids, without a uuid */

    /* The first phase: an incremental counter's total in one epoch of one sequence. */
    uint32_t epoch;
    double total;

    /* The second phase. */
    enum track_progress progress;
    enum track_owner owner_kind;
    uint32_t owner;
    uint32_t parent; /* a place among the event tracks, or ROW_NONE */
    uint32_t depth;
    uint32_t row;    /* in the track table; ROW_NONE until needed */
    bool uses_lanes; /* the row is a group that siblings share */
    enum counter_meaning meaning;
    uint32_t open_state; /* a row of the state table, or ROW_NONE */
};

struct event_tracks {
    struct import *import;
    VECTOR(struct event_track) all;
    struct map by_uuid;
    struct map by_ids;
    struct map roots;               /* the threads and processes that a track stands for */
    struct map merged;              /* (parent, merging and key) to a row */
    VECTOR(uint32_t) named_in_turn; /* rows that are ordered by their names */
    struct buffer args;
};

/* These return a place in `all`, adding the track if it is new. */
uint32_t event_tracks_by_uuid(struct event_tracks *tracks, uint64_t uuid);
/* The track of a thread that has no descriptor. */
uint32_t event_tracks_by_ids(struct event_tracks *tracks, const struct task_ids *ids);

/* The thread or process with these ids now. */
uint32_t event_tracks_thread(struct event_tracks *tracks, const struct task_ids *ids);
uint32_t event_tracks_process(struct event_tracks *tracks, const struct task_ids *ids);

/* Sets the track's parent and owner. */
void event_tracks_place(struct event_tracks *tracks, struct event_track *track);
/* Sets the row of a placed track. One without a name takes that of its first event. */
void event_tracks_add_row(struct event_tracks *tracks, struct event_track *track, int64_t ts,
                          string_id event_name);
/* Orders the tracks that go by name. */
void event_tracks_finish(struct event_tracks *tracks);
void event_tracks_free(struct event_tracks *tracks);

/* An empty description if the trace has none. */
const struct track_description *event_track_description(const struct event_track *track);
