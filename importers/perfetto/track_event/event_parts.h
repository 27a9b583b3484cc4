/* One pass over a TrackEvent, which sorts its fields by their use. */
#pragma once

#include "importers/perfetto/track_event/track_events.h"

enum event_field_number {
    EVENT_TIME_DELTA = 1,
    EVENT_THREAD_TIME_DELTA = 2,
    EVENT_CATEGORY_IID = 3,
    EVENT_LEGACY = 6,
    EVENT_INSTRUCTIONS_DELTA = 8,
    EVENT_TYPE = 9,
    EVENT_NAME_IID = 10,
    EVENT_TRACK_UUID = 11,
    EVENT_EXTRA_WHOLE = 12,
    EVENT_TIME = 16,
    EVENT_THREAD_TIME = 17,
    EVENT_INSTRUCTIONS = 20,
    EVENT_CATEGORY = 22,
    EVENT_NAME = 23,
    EVENT_WHOLE_VALUE = 30,
    EVENT_EXTRA_WHOLE_TRACK = 31,
    EVENT_OLD_FLOW = 36,
    EVENT_OLD_FLOW_END = 42,
    EVENT_REAL_VALUE = 44,
    EVENT_EXTRA_REAL_TRACK = 45,
    EVENT_EXTRA_REAL = 46,
    EVENT_FLOW = 47,
    EVENT_FLOW_END = 48,
};

#define FIELD_BIT(number) ((uint64_t)1 << (number))

struct extra_values {
    uint32_t count; /* may exceed the room in `values` */
    double values[MOST_EXTRA_COUNTERS];
    struct counter_tracks own_tracks;
};

/* A number, `name`, `legacy` and `value` are valid only if their field is present. The flows are in the
 * module's buffer. */
struct event_parts {
    uint64_t present;
    uint64_t numbers[EVENT_INSTRUCTIONS + 1]; /* by field number */
    struct bytes name, legacy;
    struct bytes categories, args; /* whole fields */
    double value;
    struct extra_values wholes, reals;
};

static inline bool event_has(const struct event_parts *parts, enum event_field_number number)
{
    return parts->present & FIELD_BIT(number);
}

static inline uint64_t event_number(const struct event_parts *parts, enum event_field_number number)
{
    return event_has(parts, number) ? parts->numbers[number] : 0;
}

/* Also reads TrackEventDefaults, whose fields are some of an event's. False if it is damaged. */
bool split_event(struct track_events *module, struct bytes encoded, struct event_parts *parts);

/* What a legacy event says about its name and thread. */
struct legacy_overrides {
    uint64_t name_iid;
    bool has_pid, has_tid;
    uint32_t pid, tid;
};

/* Fills all but the thread's time and instructions, and `text`. False if it is damaged. */
bool split_legacy_event(struct track_events *module, struct bytes encoded, struct legacy_event *legacy,
                        struct legacy_overrides *overrides);
