/* A track event in the sorter. There are millions, so each part is there only if needed, as varints:
 *
 *     head          the event_kind, and which parts follow
 *     track         a place among the event tracks
 *     samples       for each: track << SAMPLE_BITS | sample_flags, then a zigzag integer or a double's 8
 * bytes labels        category, name args          a ticket legacy        a struct legacy_event, as it is
 *     flows         to the end: a flow_role byte and 8 bytes of id for each
 */
#pragma once

#include "model/string_pool.h"

/* As TrackEvent numbers its types. */
enum event_kind {
    EVENT_UNTYPED,
    EVENT_BEGIN,
    EVENT_END,
    EVENT_INSTANT,
    EVENT_COUNTER,
    EVENT_STATE,
};

enum record_head {
    RECORD_KIND_MASK = 7,
    RECORD_HAS_SAMPLES = 8,
    RECORD_HAS_LABELS = 16,
    RECORD_HAS_ARGS = 32,
    RECORD_HAS_LEGACY = 64,
};

/* A counter event's own value is its last sample. */
enum sample_flags {
    SAMPLE_IS_REAL = 1,
    SAMPLE_CAME_EARLY = 2, /* before its track's descriptor, so it was not added to a running total */
    SAMPLE_HAS_NEXT = 4,
    SAMPLE_BITS = 3,
};

enum flow_role {
    FLOW_GOES_ON,
    FLOW_ENDS
};

enum legacy_id_kind {
    LEGACY_ID_NONE,
    LEGACY_ID_UNSCOPED,
    LEGACY_ID_LOCAL,
    LEGACY_ID_GLOBAL
};

/* What Chrome's JSON events could say, and track events took over. */
struct legacy_event {
    int64_t thread_ts, instructions; /* CELL_NULL if absent, as the next three are */
    int64_t duration, thread_duration, instruction_delta;
    uint64_t id, bind_id;
    string_id id_scope;
    string_id text; /* the name that a metadata event gives */
    uint8_t phase;  /* 0 if absent */
    uint8_t id_kind;
    uint8_t flow_direction, instant_scope;
    bool has_bind_id, binds_to_enclosing;
};
