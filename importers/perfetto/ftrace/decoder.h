/* Turns the events of a bundle into kernel_event records. It mostly runs on the merge thread, so it never
 * touches the model. */
#pragma once

#include "importers/common/kernel/kernel.h"
#include "importers/perfetto/ftrace/layouts.h"
#include "importers/perfetto/module.h"

enum bundle_field {
    BUNDLE_CPU = 1,
    BUNDLE_EVENT = 2,
    BUNDLE_LOST_EVENTS = 3,
    BUNDLE_COMPACT_SCHED = 4,
    BUNDLE_CLOCK = 5,
    BUNDLE_CLOCK_READING = 6,
    BUNDLE_BOOT_READING = 7,
    BUNDLE_LAST_READ_TIME = 9,
    BUNDLE_PREVIOUS_END_TIME = 10,
    BUNDLE_EVENT_DESCRIPTION = 11,
};

enum event_field_number {
    EVENT_TIME = 1,
    EVENT_TID = 2,
    EVENT_FLAGS = 5,
    EVENT_SCHED_WAKING = 20,
    EVENT_GENERIC = 327,
};

struct bundle {
    struct sequence sequence; /* as it was at the bundle, for kernel symbols */
    struct stream *events;    /* its CPU's */
    uint32_t cpu;
    uint32_t clock_id;
    /* The trace's time less the clock's reading. If that changes within the bundle, `converter` is set
     * instead, and the bundle is decoded in the first phase. */
    int64_t time_offset;
    struct perfetto_reader *converter;
};

struct decoder {
    struct trace *trace; /* for stats only */
    struct layouts layouts;
    struct stream *described_events, *switches, *wakings;
    struct buffer texts, described;
};

/* Readings past the range of times give a time that the sorter refuses. */
static inline int64_t bundle_time(const struct bundle *bundle, uint64_t reading)
{
    int64_t ts = INT64_MAX;

    if (!bundle->converter)
        return time_add((int64_t)reading, bundle->time_offset);
    perfetto_to_trace_time(bundle->converter, bundle->clock_id, (int64_t)reading, &ts);
    return ts;
}

/* The first and last clock readings of some events; first > last if there are none. */
struct reading_range {
    int64_t first, last;
};

static inline void range_include(struct reading_range *range, uint64_t reading)
{
    range->first = MIN_OF(range->first, (int64_t)reading);
    range->last = MAX_OF(range->last, (int64_t)reading);
}

/* One FtraceEvent. */
void decode_plain_event(struct decoder *decoder, const struct bundle *bundle, struct bytes encoded);

/* A CompactSched. Its comms are interned in the first phase, which also learns when it starts and whether it
 * has wake-ups. Finding where it ends takes a pass over its times, so that is asked for apart. */
typedef VECTOR(string_id) comm_table;

bool survey_compact_sched(struct trace *trace, struct bytes encoded, comm_table *comms,
                          struct reading_range *range);
void find_end_of_compact_sched(struct bytes encoded, struct reading_range *range);
void decode_compact_sched(struct decoder *decoder, const struct bundle *bundle, struct bytes encoded,
                          const string_id *comms, size_t comm_count);
