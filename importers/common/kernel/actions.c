#include "importers/common/kernel/actions.h"

#include "importers/common/process/cpus.h"

static const struct stat_info bad_cpu = {"ftrace_cpu_out_of_range", STAT_ERROR, STAT_FOUND_ON_LOADING,
                                         "Kernel events about a CPU past number 8,191 were only listed"};

uint32_t event_track(const struct event *event)
{
    const struct track_kind *kind = event->bound->rule->track;
    struct import *import = event->import;
    int64_t key = event_number(event, TRACK_KEY);
    uint32_t owner = 0;

    if (!kind)
        return tracks_of_thread(import->tracks, event->utid);
    if (kind->owner == TRACK_OF_THREAD) {
        owner = event->utid;
    } else if (kind->owner == TRACK_OF_CPU) {
        const uint64_t cpu = event->bound->rule->fields[TRACK_KEY] ? (uint64_t)key : event->cpu;

        if (!cpus_include(import->trace, cpu)) {
            stats_add(import->trace, &bad_cpu, 1);
            return ROW_NONE;
        }
        owner = (uint32_t)cpu;
        key = 0;
    }
    return tracks_intern(import->tracks, kind, owner, event_fill(event, &event->bound->track_name, owner),
                         key);
}

struct slice_event event_slice(const struct event *event)
{
    return (struct slice_event){.ts = event->ts,
                                .track = event_track(event),
                                .category = event->bound->category,
                                .name = event_fill(event, &event->bound->name, event->cpu)};
}

static struct slice_event slice_with_fields(const struct event *event)
{
    struct slice_event slice = event_slice(event);

    slice.args = event_as_args(event);
    return slice;
}

static void start_slice(const struct event *event, int64_t dur)
{
    const struct slice_event slice = slice_with_fields(event);

    if (slice.track != ROW_NONE)
        slices_complete(event->import->slices, &slice, dur);
}

void begin_slice(const struct event *event)
{
    start_slice(event, DURATION_UNKNOWN);
}

void begin_slice_once(const struct event *event)
{
    const struct slice_event slice = event_slice(event);

    if (slices_find_open(event->import->slices, &slice) == ROW_NONE)
        begin_slice(event);
}

void mark_instant(const struct event *event)
{
    start_slice(event, 0);
}

void end_slice(const struct event *event)
{
    const struct slice_event slice = slice_with_fields(event);
    slices_end(event->import->slices, &slice);
}

void end_state_slice(const struct event *event)
{
    const struct slice_event any = {.ts = event->ts, .track = event_track(event)};

    if (slices_find_open(event->import->slices, &any) != ROW_NONE)
        slices_end(event->import->slices, &any);
}

void begin_state_slice(const struct event *event)
{
    end_state_slice(event);
    begin_slice(event);
}

void begin_in_lane(const struct event *event, int64_t cookie)
{
    struct slice_event slice = slice_with_fields(event);

    slice.track = lanes_begin(event->import->lanes, slice.track, cookie, LANE_NESTS);
    slices_begin(event->import->slices, &slice);
}

void end_in_lane(const struct event *event, int64_t cookie)
{
    const struct slice_event slice = {.ts = event->ts,
                                      .track = lanes_end(event->import->lanes, event_track(event), cookie)};
    slices_end(event->import->slices, &slice);
}

void sample_counter_with(const struct event *event, double value)
{
    const uint32_t track = event_track(event);

    if (track != ROW_NONE)
        counters_add(event->import->trace, track, event->ts, value);
}

void sample_counter(const struct event *event)
{
    if (event_has(event, COUNTER_VALUE))
        sample_counter_with(event, (double)event_number(event, COUNTER_VALUE));
}
