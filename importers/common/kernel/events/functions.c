/* Slices of kernel functions: the function graph, kprobes, and tracepoints that declare their own tracks. */
#include "importers/common/kernel/actions.h"
#include "importers/common/kernel/families.h"
#include "importers/common/process/cpus.h"

static const struct stat_info bad_track_event = {
    "kernel_trackevent_format_error", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Kernel events that declare a track, but no valid phase or scope, were only listed"};

static const struct track_kind thread_graph_track = {"thread_funcgraph", TRACK_OF_THREAD, false, NULL};
static const struct track_kind idle_graph_track = {"cpu_funcgraph", TRACK_OF_CPU, false, NULL};

static struct slice_event call_slice(const struct event *event)
{
    struct slice_event slice = {.ts = event->ts, .name = event_fill(event, &event->bound->name, event->cpu)};

    /* The idle task runs on all CPUs at once. */
    slice.track = event->utid != IDLE_UTID
                      ? event_track(event)
                      : tracks_intern(event->import->tracks, &idle_graph_track, event->cpu,
                                      event_intern_printf(event, "swapper%u -funcgraph", event->cpu), 0);
    return slice;
}

static void enter_function(const struct event *event)
{
    const struct slice_event slice = call_slice(event);
    slices_begin(event->import->slices, &slice);
}

static void leave_function(const struct event *event)
{
    struct slice_event slice = call_slice(event);

    /* The printed graph ends a call without naming it. */
    if (!string_get(&event->import->trace->strings, slice.name).size)
        slice.name = STRING_NONE;
    slices_end(event->import->slices, &slice);
}

static void hit_kprobe(const struct event *event)
{
    enum {
        BEGIN = 1,
        END,
        INSTANT
    };
    const int64_t type = event_number(event, 0);

    if (type == BEGIN)
        begin_slice(event);
    else if (type == END)
        end_slice(event);
    else if (type == INSTANT)
        mark_instant(event);
}

/* Any tracepoint can make slices or a counter by giving its fields these names. */
enum {
    PHASE_OR_VALUE,
    SLICE_NAME,
    TRACK_NAME,
    SCOPE_TGID,
    SCOPE_CPU,
    SCOPE_OTHER
};

#define DECLARED_FIELDS "slice_name", "track_name", "scope_tgid", "scope_cpu", "scope_*"

static uint32_t declared_track(const struct event *event, bool is_counter)
{
    static const struct track_kind kinds[][2] = {
        [TRACK_GLOBAL] = {{"kernel_trackevent_custom_slice", TRACK_GLOBAL, false, NULL},
                          {"kernel_trackevent_custom_counter", TRACK_GLOBAL, true, NULL}},
        [TRACK_OF_THREAD] = {{"kernel_trackevent_thread_slice", TRACK_OF_THREAD, false, NULL},
                             {"kernel_trackevent_thread_counter", TRACK_OF_THREAD, true, NULL}},
        [TRACK_OF_PROCESS] = {{"kernel_trackevent_process_slice", TRACK_OF_PROCESS, false, NULL},
                              {"kernel_trackevent_process_counter", TRACK_OF_PROCESS, true, NULL}},
        [TRACK_OF_CPU] = {{"kernel_trackevent_cpu_slice", TRACK_OF_CPU, false, NULL},
                          {"kernel_trackevent_cpu_counter", TRACK_OF_CPU, true, NULL}},
    };
    struct import *import = event->import;
    const string_id tracepoint = event->bound->event_name;
    const string_id name = event_string(event, TRACK_NAME) ? event_string(event, TRACK_NAME) : tracepoint;
    enum track_owner kind = TRACK_OF_THREAD;
    uint32_t owner = event->utid;
    uint64_t variant = tracepoint;

    if (event_has(event, SCOPE_TGID)) {
        kind = TRACK_OF_PROCESS;
        owner = processes_process(import->processes, (uint32_t)event_number(event, SCOPE_TGID));
    } else if (event_has(event, SCOPE_CPU)) {
        if (!cpus_include(import->trace, (uint64_t)event_number(event, SCOPE_CPU)))
            return ROW_NONE;
        kind = TRACK_OF_CPU;
        owner = (uint32_t)event_number(event, SCOPE_CPU);
    } else if (event_has(event, SCOPE_OTHER)) {
        kind = TRACK_GLOBAL;
        owner = tracepoint;
        variant = (uint64_t)event_number(event, SCOPE_OTHER);
    }
    return tracks_intern(import->tracks, &kinds[kind][is_counter], owner, name, (int64_t)variant);
}

static void add_declared_slice(const struct event *event)
{
    const struct bytes letter = event_text(event, PHASE_OR_VALUE);
    const int64_t phase = letter.size == 1 ? letter.data[0] : event_number(event, PHASE_OR_VALUE);
    const struct slice_event slice = {.ts = event->ts,
                                      .track = declared_track(event, false),
                                      .name = phase == 'E' ? STRING_NONE : event_string(event, SLICE_NAME)};

    if (slice.track == ROW_NONE || (phase != 'B' && phase != 'E' && phase != 'I'))
        stats_add(event->import->trace, &bad_track_event, 1);
    else if (phase == 'E')
        slices_end(event->import->slices, &slice);
    else
        slices_complete(event->import->slices, &slice, phase == 'B' ? DURATION_UNKNOWN : 0);
}

static void add_declared_sample(const struct event *event)
{
    const uint32_t track = declared_track(event, true);

    if (track == ROW_NONE)
        stats_add(event->import->trace, &bad_track_event, 1);
    else
        counters_add(event->import->trace, track, event->ts, (double)event_number(event, PHASE_OR_VALUE));
}

#define ON_GRAPH_TRACK .track = &thread_graph_track, .track_name = "Funcgraph", .name = "{func:x}"

static const struct event_rule rules[] = {
    {"funcgraph_entry", enter_function, ON_GRAPH_TRACK},
    {"funcgraph_exit", leave_function, ON_GRAPH_TRACK},
    {"kprobe_event", hit_kprobe, {"type"}, .name = "{name}"},
    {"*", add_declared_slice, .fields = {"track_event_type", DECLARED_FIELDS}},
    {"*", add_declared_sample, .fields = {"counter_value", DECLARED_FIELDS}},
};

const struct event_family function_events = {.rules = rules, .rule_count = COUNT_OF(rules)};
