/* Legacy events in the second phase. Their phases are the letters of Chrome's JSON format. */
#include "importers/perfetto/track_event/track_events.h"

static const struct stat_info no_direction = {"flow_without_direction", STAT_ERROR, STAT_FOUND_ON_LOADING,
                                              "Flows that do not say which way they go were skipped"};

enum instant_scope {
    SCOPE_GLOBAL = 1,
    SCOPE_PROCESS = 2
};

enum flow_direction {
    FLOW_IN = 1,
    FLOW_OUT = 2,
    FLOW_THROUGH = 3
};

static const struct track_kind global_operations = {.type = "legacy_async_global_slice"};
static const struct track_kind process_operations = {.type = "legacy_async_process_slice",
                                                     .owner = TRACK_OF_PROCESS};
static const struct track_kind global_instants = {.type = "legacy_chrome_global_instants"};
static const struct track_kind process_instants = {.type = "chrome_process_instant",
                                                   .owner = TRACK_OF_PROCESS};
static const struct track_kind thread_time = {"thread_time", TRACK_OF_THREAD, true, "ns"};
static const struct track_kind thread_instructions = {"thread_instructions", TRACK_OF_THREAD, true, "count"};

static uint32_t process_of(const struct track_events *module, const struct placed_event *event)
{
    if (event->utid != ROW_NONE)
        return processes_upid_of(module->import->processes, event->utid);
    return event->track->owner_kind == TRACK_OF_PROCESS ? event->track->owner : ROW_NONE;
}

static void add_thread_sample(struct track_events *module, const struct placed_event *event,
                              const struct track_kind *kind, const char *name, int64_t value)
{
    struct trace *trace = module->import->trace;
    const uint32_t track = tracks_intern(module->import->tracks, kind, event->utid,
                                         string_intern_text(&trace->strings, name), 0);

    counters_add(trace, track, event->slice.ts, (double)value);
}

static void add_thread_samples(struct track_events *module, struct placed_event *event,
                               const struct legacy_event *legacy)
{
    if (legacy->thread_ts != CELL_NULL) {
        event->thread_ts = legacy->thread_ts;
        add_thread_sample(module, event, &thread_time, "thread_time", legacy->thread_ts);
    }
    if (legacy->instructions != CELL_NULL) {
        event->instructions = legacy->instructions;
        add_thread_sample(module, event, &thread_instructions, "thread_instruction_count",
                          legacy->instructions);
    }
}

static uint32_t add_complete(struct track_events *module, struct placed_event *event,
                             const struct legacy_event *legacy)
{
    struct slice_table *table = &module->import->trace->slice;

    event->slice.track = event_lane(module, event, EVENT_INSTANT);
    if (event->slice.track == ROW_NONE)
        return ROW_NONE;
    const uint32_t slice = slices_complete(module->import->slices, &event->slice,
                                           legacy->duration == CELL_NULL ? 0 : legacy->duration);

    if (slice != ROW_NONE) {
        column_set(&table->thread_ts, slice, event->thread_ts);
        column_set(&table->thread_dur, slice, legacy->thread_duration);
        column_set(&table->thread_instruction_count, slice, event->instructions);
        column_set(&table->thread_instruction_delta, slice, legacy->instruction_delta);
    }
    return slice;
}

static uint32_t add_instant(struct track_events *module, struct placed_event *event, uint8_t scope)
{
    struct tracks *tracks = module->import->tracks;
    const uint32_t upid = scope == SCOPE_PROCESS ? process_of(module, event) : ROW_NONE;

    if (scope != SCOPE_GLOBAL && upid == ROW_NONE)
        return add_slice_event(module, event, EVENT_INSTANT, event_lane(module, event, EVENT_INSTANT));
    event->utid = ROW_NONE;
    return add_slice_event(module, event, EVENT_INSTANT,
                           scope == SCOPE_GLOBAL
                               ? tracks_intern(tracks, &global_instants, 0, STRING_NONE, 0)
                               : tracks_intern(tracks, &process_instants, upid, STRING_NONE, 0));
}

/* An operation's events all go on the tracks named after the one that began it. While it lasts,
 * `open_operations` holds that group in its low half and the count of open slices in its high half. */
static uint32_t find_operation_lane(struct track_events *module, const struct placed_event *event,
                                    const struct legacy_event *legacy, enum event_kind kind, string_id family)
{
    const uint64_t one_open = (uint64_t)1 << 32;
    const uint32_t upid = legacy->id_kind == LEGACY_ID_LOCAL ? process_of(module, event) : ROW_NONE;
    const uint32_t scope[] = {upid, family, legacy->id_scope};
    const struct map_key key = memo_key_of(bytes_of(scope, sizeof scope), legacy->id);
    uint64_t *open = map_slot(&module->open_operations, key);

    if (*open < one_open && kind != EVENT_END)
        *open =
            tracks_intern(module->import->tracks, upid == ROW_NONE ? &global_operations : &process_operations,
                          upid == ROW_NONE ? 0 : upid, event->slice.name,
                          (int64_t)((uint64_t)family << 32 | legacy->id_scope));
    const uint32_t lane = *open < one_open && kind == EVENT_END
                              ? ROW_NONE
                              : operation_lane(module->import->lanes, (uint32_t)*open, legacy->id, kind);

    if (kind == EVENT_BEGIN)
        *open += one_open;
    else if (kind == EVENT_END && lane != ROW_NONE)
        *open -= one_open;
    if (*open < one_open)
        map_remove(&module->open_operations, key);
    return lane;
}

/* `family` tells apart operations that have the same id. */
static uint32_t add_async(struct track_events *module, struct placed_event *event,
                          const struct legacy_event *legacy, enum event_kind kind, string_id family)
{
    if (legacy->id_kind == LEGACY_ID_NONE) {
        count_unusable_event(module, "an async event has no id");
        return ROW_NONE;
    }
    struct trace *trace = module->import->trace;
    const uint32_t lane = find_operation_lane(module, event, legacy, kind, family);

    if (kind != EVENT_END) {
        module->text.size = 0;
        args_add_integer(&module->text, arg_key_of(trace, "legacy_trace_source_id"), ARG_INT,
                         (int64_t)legacy->id);
        args_add_set(&module->text, event->slice.args);
        event->slice.args = args_store(trace, &module->text);
    }
    event->utid = ROW_NONE;
    return add_slice_event(module, event, kind, lane);
}

static void add_flow_event(struct track_events *module, const struct placed_event *event,
                           const struct legacy_event *legacy)
{
    struct flows *flows = module->import->flows;
    const struct flow_key key = {legacy->id, event->slice.category, event->slice.name};

    if (legacy->id_kind == LEGACY_ID_NONE) {
        count_unusable_event(module, "a flow event has no id");
        return;
    }
    const uint32_t track = event_lane(module, event, EVENT_INSTANT);
    const uint32_t slice = slices_enclosing(module->import->slices, track, event->slice.ts);

    if (legacy->phase == 's')
        flows_begin(flows, key, slice);
    else if (legacy->phase == 't')
        flows_step(flows, key, slice);
    else if (legacy->binds_to_enclosing || track == ROW_NONE)
        flows_end(flows, key, slice);
    else
        flows_end_at_next_slice(flows, key, track);
}

static void bind_flow(struct track_events *module, const struct legacy_event *legacy, uint32_t slice)
{
    struct flows *flows = module->import->flows;
    const struct flow_key key = {.id = legacy->bind_id};

    if (legacy->flow_direction == FLOW_OUT)
        flows_begin(flows, key, slice);
    else if (legacy->flow_direction == FLOW_THROUGH)
        flows_step(flows, key, slice);
    else if (legacy->flow_direction == FLOW_IN)
        flows_end(flows, key, slice);
    else
        stats_add(module->import->trace, &no_direction, 1);
}

/* Phases that draw nothing, such as object snapshots and samples, are kept for SQL. */
static void add_raw_event(struct track_events *module, const struct placed_event *event,
                          const struct legacy_event *legacy)
{
    static const char *const id_keys[] = {[LEGACY_ID_UNSCOPED] = "legacy_event.unscoped_id",
                                          [LEGACY_ID_LOCAL] = "legacy_event.local_id",
                                          [LEGACY_ID_GLOBAL] = "legacy_event.global_id"};
    struct trace *trace = module->import->trace;
    struct chrome_raw_table *table = &trace->chrome_raw;
    struct buffer *args = &module->text;
    const uint32_t row = row_add(&table->rows);

    args->size = 0;
    args_add_string(args, arg_key_of(trace, "legacy_event.category"), ARG_STRING, event->slice.category);
    args_add_string(args, arg_key_of(trace, "legacy_event.name"), ARG_STRING, event->slice.name);
    args_add_text(args, arg_key_of(trace, "legacy_event.phase"), ARG_STRING, bytes_of(&legacy->phase, 1));
    if (legacy->id_kind != LEGACY_ID_NONE)
        args_add_integer(args, arg_key_of(trace, id_keys[legacy->id_kind]), ARG_UINT, (int64_t)legacy->id);
    args_add_set(args, event->slice.args);
    column_set(&table->ts, row, event->slice.ts);
    column_set_string(&table->name, row, string_intern_text(&trace->strings, "track_event.legacy_event"));
    column_set_row(&table->utid, row, event->utid);
    column_set(&table->arg_set_id, row, args_store(trace, args));
}

static void add_metadata(struct track_events *module, const struct placed_event *event,
                         const struct legacy_event *legacy)
{
    struct processes *processes = module->import->processes;
    const struct bytes name = string_get(&module->import->trace->strings, event->slice.name);
    const uint32_t upid = process_of(module, event);

    if (event->utid != ROW_NONE && bytes_equal(name, BYTES_LITERAL("thread_name")))
        processes_name_thread(processes, event->utid, legacy->text, THREAD_NAME_THREAD_TYPE);
    else if (upid != ROW_NONE && bytes_equal(name, BYTES_LITERAL("process_name")))
        processes_name_process(processes, upid, legacy->text, PROCESS_NAME_TRACK_DESCRIPTOR);
    else
        add_raw_event(module, event, legacy);
}

static uint32_t add_by_phase(struct track_events *module, struct placed_event *event, enum event_kind kind,
                             const struct legacy_event *legacy)
{
    switch (legacy->phase) {
    case 'B':
    case 'E':
        kind = legacy->phase == 'B' ? EVENT_BEGIN : EVENT_END;
        __attribute__((fallthrough));
    case 0:
        return add_slice_event(module, event, kind, event_lane(module, event, kind));
    case 'X':
        return add_complete(module, event, legacy);
    case 'i':
    case 'I':
    case 'R':
        return add_instant(module, event, legacy->instant_scope);
    case 'b':
        return add_async(module, event, legacy, EVENT_BEGIN, event->slice.category);
    case 'n':
        return add_async(module, event, legacy, EVENT_INSTANT, event->slice.category);
    case 'e':
        return add_async(module, event, legacy, EVENT_END, event->slice.category);
    case 'S':
        return add_async(module, event, legacy, EVENT_BEGIN, event->slice.name);
    case 'T':
    case 'p':
        return add_async(module, event, legacy, EVENT_INSTANT, event->slice.name);
    case 'F':
        return add_async(module, event, legacy, EVENT_END, event->slice.name);
    case 's':
    case 't':
    case 'f':
        add_flow_event(module, event, legacy);
        return ROW_NONE;
    case 'M':
        add_metadata(module, event, legacy);
        return ROW_NONE;
    default:
        add_raw_event(module, event, legacy);
        return ROW_NONE;
    }
}

uint32_t handle_legacy_event(struct track_events *module, struct placed_event *event, enum event_kind kind,
                             const struct legacy_event *legacy)
{
    if (event->utid != ROW_NONE)
        add_thread_samples(module, event, legacy);
    const uint32_t slice = add_by_phase(module, event, kind, legacy);

    if (slice != ROW_NONE && legacy->has_bind_id)
        bind_flow(module, legacy, slice);
    return slice;
}
