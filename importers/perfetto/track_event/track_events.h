/* What the files of the track event module share.
 *
 * The first phase resolves all that depends on a sequence's state (descriptors.c, event_reader.c) and pushes
 * records (record.h). The second gives them to the trackers (owners.c, event_handler.c, legacy.c). */
#pragma once

#include "importers/perfetto/track_event/args/event_args.h"
#include "importers/perfetto/track_event/event_tracks.h"
#include "importers/perfetto/track_event/record.h"

enum {
    PACKET_TRACK_EVENT = 11,
    PACKET_PROCESS_DESCRIPTOR = 43,
    PACKET_THREAD_DESCRIPTOR = 44,
    PACKET_TRACK_DESCRIPTOR = 60,
    PACKET_EXTENSION_DESCRIPTOR = 72,
};

enum {
    /* Of each kind, whole and real, on one event. */
    MOST_EXTRA_COUNTERS = 8
};

struct counter_tracks {
    uint32_t count;
    uint32_t tracks[MOST_EXTRA_COUNTERS];
};

/* What the first phase keeps for a sequence. */
struct event_writer {
    const uint8_t *defaults; /* what the next three were read from */
    uint32_t default_track;  /* plus 1 */
    struct counter_tracks whole_counters, real_counters;

    bool has_thread;
    struct task_ids thread;

    /* Legacy events count these from the latest thread descriptor, which came in `reference_epoch`. */
    uint32_t reference_epoch;
    int64_t ts, thread_ts, instructions;
};

struct track_events {
    struct import *import;
    struct perfetto_reader *reader;
    struct stream *descriptors, *events;
    struct event_tracks tracks;
    struct event_args args;
    struct chrome_processes chrome_processes;
    struct arena unpacked;

    VECTOR(struct event_writer) writers; /* by the sequence's index */
    struct map counter_totals;           /* (epoch, track) to the bits of a total that is not in its track */
    struct memo labels;
    struct buffer categories, arg_fields, flows, text;

    struct map open_operations; /* of legacy async events: see legacy.c */
};

/* The first phase. These give false if the field is damaged. */
bool read_descriptor(struct track_events *module, const struct packet *packet,
                     const struct wire_field *field);
bool read_track_event(struct track_events *module, const struct packet *packet, struct bytes encoded);

/* A descriptor's record is this, and then the field's bytes if it stands for a thread or a process. */
struct descriptor_record {
    uint32_t field;
    uint32_t track; /* ROW_NONE if it describes only a thread or a process */
    struct task_ids ids;
};

record_handler handle_descriptor;
record_handler handle_event;

/* An event in the second phase. */
struct placed_event {
    struct slice_event slice; /* without its track */
    struct event_track *track;
    uint32_t utid;                   /* ROW_NONE if the track is not a thread's */
    int64_t thread_ts, instructions; /* CELL_NULL if not recorded */
};

/* The row of the track table, and the lane of it, on which the event's kind of slice goes. */
uint32_t event_lane(struct track_events *module, const struct placed_event *event, enum event_kind kind);
/* The lane of `group` for an event of the operation with this id. */
uint32_t operation_lane(struct lanes *lanes, uint32_t group, uint64_t id, enum event_kind kind);
/* Begins, ends or adds a slice on `lane`, and returns it or ROW_NONE. */
uint32_t add_slice_event(struct track_events *module, struct placed_event *event, enum event_kind kind,
                         uint32_t lane);
/* `kind` counts when the event has no phase. Returns its slice or ROW_NONE. */
uint32_t handle_legacy_event(struct track_events *module, struct placed_event *event, enum event_kind kind,
                             const struct legacy_event *legacy);

/* For an event that lacks what its kind needs; `reason` completes "first because". */
void count_unusable_event(struct track_events *module, const char *reason);
