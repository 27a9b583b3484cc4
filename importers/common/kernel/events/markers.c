/* Trace markers: slices and counters that programs, and some drivers, write into the kernel's trace. */
#include "importers/common/kernel/families.h"
#include "importers/common/kernel/marker_text.h"
#include "importers/common/process/shared_tracks.h"
#include "importers/common/tracefs/scan.h"

static const struct stat_info malformed = {
    "systrace_parse_failure", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Malformed trace markers made no slice or counter, and are only listed as kernel events"};

static const struct track_kind async_track = {"atrace_async_slice", TRACK_OF_PROCESS, false, NULL};
static const struct track_kind named_track = {"atrace_async_slice_for_track", TRACK_OF_PROCESS, false, NULL};
static const struct track_kind counter_track = {"atrace_counter", TRACK_OF_PROCESS, true, NULL};
static const struct track_kind kill_track = {"android_lmk", TRACK_OF_PROCESS, false, NULL};

static uint32_t process_track(const struct event *event, const struct track_kind *kind, int64_t pid,
                              struct bytes name)
{
    const uint32_t upid = processes_process(event->import->processes, pid);
    return tracks_intern(event->import->tracks, kind, upid, event_intern(event, name), 0);
}

static uint32_t global_track(const struct event *event, const struct track_kind *kind, struct bytes name)
{
    return tracks_intern(event->import->tracks, kind, 0, event_intern(event, name), 0);
}

static arg_set_id one_arg(const struct event *event, const char *key, int64_t value)
{
    struct buffer *args = event_new_args(event);

    args_add_integer(args, arg_key_of(event->import->trace, key), ARG_INT, value);
    return args_store(event->import->trace, args);
}

static arg_set_id emitter_as(const struct event *event, const char *key)
{
    args_annotate(event->import->trace, bytes_of_text(key), ANNOTATION_UTID);
    return one_arg(event, key, event->utid);
}

/* Android's low memory killer. */
static void mark_kill(const struct event *event, int64_t pid)
{
    const struct slice_event slice = {.ts = event->ts,
                                      .track = process_track(event, &kill_track, pid, BYTES_LITERAL("LMK")),
                                      .name = event_intern(event, BYTES_LITERAL("mem.lmk"))};
    slices_complete(event->import->slices, &slice, 0);
}

/* It names its slices "lmk,PID,REASON,OOM_SCORE_ADJ,...". */
static void notice_kill(const struct event *event, struct bytes name)
{
    uint64_t pid;
    int64_t score;

    if (!scan_literal(&name, "lmk,") || !scan_decimal(&name, &pid) || pid > UINT32_MAX ||
        !scan_byte(&name, ',') || !scan_until(&name, ',').size || !scan_integer(&name, &score))
        return;
    counters_add(event->import->trace,
                 process_track(event, &oom_score_track, (int64_t)pid, BYTES_LITERAL("oom_score_adj")),
                 event->ts, (double)score);
    mark_kill(event, (int64_t)pid);
}

static void add_to_thread(const struct event *event, const struct marker *marker)
{
    struct import *import = event->import;
    const uint32_t utid = marker->pid && event->utid != IDLE_UTID
                              ? processes_thread_in(import->processes, event->tid, marker->pid)
                              : event->utid;
    struct slice_event slice = {.ts = event->ts, .track = tracks_of_thread(import->tracks, utid)};

    if (marker->phase == 'E') {
        slices_end(import->slices, &slice);
        return;
    }
    slice.name = event_intern(event, marker->name);
    slices_complete(import->slices, &slice, marker->phase == 'B' ? DURATION_UNKNOWN : 0);
    if (marker->phase == 'B')
        notice_kill(event, marker->name);
}

static void add_async(const struct event *event, const struct marker *marker)
{
    struct import *import = event->import;
    const uint32_t group = process_track(event, &async_track, marker->pid, marker->name);
    struct slice_event slice = {.ts = event->ts};

    if (marker->phase == 'F') {
        slice.track = lanes_end(import->lanes, group, marker->cookie);
        slices_end(import->slices, &slice);
        return;
    }
    slice.track = lanes_begin(import->lanes, group, marker->cookie, LANE_NO_NESTING);
    /* Android's wake locks repeat the start, and mean the first one. */
    if (slices_find_open(import->slices, &slice) != ROW_NONE)
        return;
    slice.name = event_intern(event, marker->name);
    slice.args = one_arg(event, "cookie", marker->cookie);
    slices_begin(import->slices, &slice);
}

static void add_to_named_track(const struct event *event, const struct marker *marker)
{
    struct import *import = event->import;
    const bool is_global = marker->phase == 'N' && text_is(marker->track, "DeviceStateChanged");
    struct slice_event slice = {
        .ts = event->ts,
        .track = is_global ? global_track(event, &device_state_track, marker->track)
                           : process_track(event, &named_track, marker->pid, marker->track)};

    if (marker->phase == 'H') {
        slice.track = lanes_end(import->lanes, slice.track, marker->cookie);
        slice.args = emitter_as(event, "end_utid");
        slices_end(import->slices, &slice);
        return;
    }
    slice.name = event_intern(event, marker->name);
    slice.args = emitter_as(event, "utid");
    if (marker->phase == 'N') {
        slices_complete_apart(import->slices, &slice, 0);
        return;
    }
    slice.track = lanes_begin(import->lanes, slice.track, marker->cookie, LANE_NESTS);
    slices_begin(import->slices, &slice);
}

/* Any thread may set a process's counter, so this says nothing of the emitter's own process. */
static void add_sample(const struct event *event, const struct marker *marker)
{
    struct trace *trace = event->import->trace;
    uint32_t track;

    if (text_is(marker->name, "kill_one_process") && marker->value >= 1 && marker->value <= UINT32_MAX)
        mark_kill(event, (int64_t)marker->value);
    if (text_is(marker->name, "ScreenState"))
        track = global_track(event, &screen_state_track, marker->name);
    else if (text_starts(marker->name, "battery_stats."))
        track = global_track(event, &battery_stats_track, marker->name);
    else
        track = process_track(event, &counter_track, marker->pid, marker->name);
    column_set(&trace->counter.arg_set_id, counters_add(trace, track, event->ts, marker->value),
               emitter_as(event, "utid"));
}

static void apply_marker(const struct event *event, const struct marker *marker)
{
    if (marker->phase == 'C')
        add_sample(event, marker);
    else if (marker->phase == 'S' || marker->phase == 'F')
        add_async(event, marker);
    else if (marker->phase == 'G' || marker->phase == 'H' || marker->phase == 'N')
        add_to_named_track(event, marker);
    else
        add_to_thread(event, marker);
}

enum {
    TEXT,
    PID,
    NAME,
    VALUE,
    PHASE,
    IS_BEGIN,
    PHASE_BIT,
    OLDER_NAME
};

static uint8_t phase_of_fields(const struct event *event)
{
    const struct bytes letter = event_text(event, PHASE);
    const int64_t bits = event_number(event, PHASE_BIT);

    if (letter.size == 1)
        return letter.data[0];
    if (event_number(event, PHASE))
        return (uint8_t)event_number(event, PHASE);
    if (event_has(event, IS_BEGIN))
        return event_number(event, IS_BEGIN) ? 'B' : 'E';
    return bits & 1 ? 'B' : bits & 2 ? 'E' : bits & 4 ? 'C' : '?';
}

/* Drivers give the parts of a marker as fields. */
static enum marker_form read_fields(const struct event *event, struct marker *marker)
{
    *marker = (struct marker){.phase = phase_of_fields(event),
                              .name = event_text(event, event_has(event, NAME) ? NAME : OLDER_NAME),
                              .value = (double)event_number(event, VALUE)};
    const struct bytes driver = string_get(&event->import->trace->strings, event->bound->event_name);

    /* Display drivers name a process that the emitting thread is not in, which only a counter can bear. */
    if (marker->phase == 'C' || !text_starts(driver, "dpu_"))
        marker->pid = (uint32_t)event_number(event, PID);
    return marker->phase && strchr("BECI", marker->phase) ? MARKER_VALID : MARKER_MALFORMED;
}

static struct bytes text_of_marker(const struct event *event)
{
    return event->cells[event->bound->fields[TEXT].text] == event->inline_cell ? event->inline_text
                                                                               : event_text(event, TEXT);
}

static void read_marker(const struct event *event)
{
    struct marker marker;
    const enum marker_form form = event_has(event, TEXT) || !event_has(event, PID)
                                      ? marker_parse(text_of_marker(event), &marker)
                                      : read_fields(event, &marker);

    if (form == MARKER_VALID)
        apply_marker(event, &marker);
    else if (form == MARKER_MALFORMED)
        stats_note(event->import->trace, &malformed, STAT_NO_INDEX, "first at %lld ns", (long long)event->ts);
}

static const struct event_rule rules[] = {
    {"print *tracing_mark_write 0 zero panel_write_generic", read_marker,
     .fields = {"buf", "pid", "name|func_name", "value", "type|trace_type", "trace_begin", "flag",
                "trace_name"}},
};

const struct event_family marker_events = {.rules = rules, .rule_count = COUNT_OF(rules)};
