#include "importers/json/apply.h"

static const struct track_kind process_instants = {"chrome_process_instant", TRACK_OF_PROCESS, false, NULL};
static const struct track_kind global_instants = {"legacy_chrome_global_instants", TRACK_GLOBAL, false, NULL};
static const struct track_kind process_async = {"legacy_async_process_slice", TRACK_OF_PROCESS, false, NULL};
static const struct track_kind global_async = {"legacy_async_global_slice", TRACK_GLOBAL, false, NULL};
static const struct track_kind process_counter = {"json_counter", TRACK_OF_PROCESS, true, NULL};

static const struct stat_info end_renamed = {
    "json_end_name_differs", STAT_INFO, STAT_FOUND_ON_LOADING,
    "End events that name no open slice ended the innermost one of their thread"};

static struct slice_event event_on(uint32_t track, int64_t ts, const struct json_record *record)
{
    return (struct slice_event){ts, track, record->category, record->name, record->args};
}

static string_id name_or_placeholder(const struct json_applier *applier, const struct json_record *record)
{
    return record->name ? record->name : string_intern_text(&applier->import->trace->strings, "[No name]");
}

static void bind_flow(struct flows *flows, const struct json_record *record, uint32_t slice)
{
    const struct flow_key key = {.id = record->bind_id};

    if (record->flow_in && record->flow_out)
        flows_step(flows, key, slice);
    else if (record->flow_in)
        flows_end(flows, key, slice);
    else if (record->flow_out)
        flows_begin(flows, key, slice);
}

static uint32_t add_slice(const struct json_applier *applier, uint32_t track, int64_t ts, int64_t dur,
                          const struct json_record *record)
{
    struct slice_table *table = &applier->import->trace->slice;
    struct slice_event event = event_on(track, ts, record);

    event.name = name_or_placeholder(applier, record);
    const uint32_t slice = slices_complete(applier->import->slices, &event, dur);

    if (slice == ROW_NONE)
        return slice;
    if (record->thread_ts != CELL_NULL)
        column_set(&table->thread_ts, slice, record->thread_ts);
    if (record->thread_dur != CELL_NULL && dur != DURATION_UNKNOWN)
        column_set(&table->thread_dur, slice, record->thread_dur);
    bind_flow(applier->import->flows, record, slice);
    return slice;
}

static struct slice_event end_event(struct json_applier *applier, int64_t ts,
                                    const struct json_record *record)
{
    struct slice_event event = event_on(writer_track(applier->writers, record->writer), ts, record);

    event.category = STRING_NONE;
    return event;
}

bool json_end_matches_by_name(struct json_applier *applier, int64_t ts, const struct json_record *end)
{
    const struct slice_event event = end_event(applier, ts, end);

    return slices_find_open(applier->import->slices, &event) != ROW_NONE;
}

static void note_cut_short(struct json_applier *applier, const struct slice_event *end, uint32_t ended)
{
    const struct slice_table *table = &applier->import->trace->slice;
    const struct slice_event any = {.ts = end->ts, .track = end->track};

    for (uint32_t inner = slices_find_open(applier->import->slices, &any);
         inner != ended && inner != ROW_NONE; inner = column_get_row(&table->parent_id, inner))
        map_slot(&applier->cut_short, MAP_KEY(end->track, column_get_string(&table->name, inner)));
}

/* An end that names no open slice ends the innermost one, unless it is the late end of one that was cut
 * short. */
static void end_slice(struct json_applier *applier, int64_t ts, const struct json_record *record)
{
    struct trace *trace = applier->import->trace;
    struct slice_event event = end_event(applier, ts, record);
    const uint32_t named = slices_find_open(applier->import->slices, &event);
    const bool is_renamed =
        named == ROW_NONE && event.name && !map_find(&applier->cut_short, MAP_KEY(event.track, event.name));

    if (named != ROW_NONE)
        note_cut_short(applier, &event, named);
    if (is_renamed)
        event.name = STRING_NONE;
    const uint32_t slice = slices_end(applier->import->slices, &event);

    if (slice == ROW_NONE)
        return;
    if (is_renamed)
        stats_add(trace, &end_renamed, 1);
    const int64_t thread_start = column_get(&trace->slice.thread_ts, slice);

    if (record->thread_ts != CELL_NULL && thread_start != CELL_NULL)
        column_set(&trace->slice.thread_dur, slice, record->thread_ts - thread_start);
}

static uint32_t process_track(struct json_applier *applier, const struct track_kind *kind, string_id name,
                              const struct json_record *record)
{
    return tracks_intern(applier->import->tracks, kind, writer_process(applier->writers, record->writer),
                         name, 0);
}

/* An operation lies on the tracks that are named after its outermost slice. */
static uint32_t first_async_track(struct json_applier *applier, const struct json_record *record)
{
    const string_id name = name_or_placeholder(applier, record);

    return record->is_local ? process_track(applier, &process_async, name, record)
                            : tracks_intern(applier->import->tracks, &global_async, 0, name, 0);
}

struct operation {
    uint32_t group;
    uint32_t open_count;
};

/* Returns false if the event ended nothing. */
static bool end_async(const struct json_applier *applier, uint32_t group, int64_t cookie, int64_t ts,
                      const struct json_record *record)
{
    struct lanes *lanes = applier->import->lanes;
    const struct slice_event event =
        event_on(group == ROW_NONE ? ROW_NONE : lanes_instant(lanes, group, cookie), ts, record);

    if (slices_end(applier->import->slices, &event) == ROW_NONE)
        return false;
    lanes_end(lanes, group, cookie);
    return true;
}

/* Returns the slice that the event started, or ROW_NONE. */
static uint32_t apply_async(struct json_applier *applier, int64_t ts, const struct json_record *record)
{
    struct lanes *lanes = applier->import->lanes;
    const struct map_key key = MAP_KEY(record->id, record->category);
    const int64_t cookie = (int64_t)(record->id + record->category * UINT64_C(0x9e3779b97f4a7c15));
    uint64_t *stored = map_slot(&applier->operations, key);
    struct operation operation;
    uint32_t slice = ROW_NONE;

    memcpy(&operation, stored, sizeof operation);
    if (!operation.open_count)
        operation.group = record->kind == RECORD_ASYNC_END ? ROW_NONE : first_async_track(applier, record);
    if (record->kind == RECORD_ASYNC_BEGIN) {
        slice = add_slice(applier, lanes_begin(lanes, operation.group, cookie, LANE_NESTS), ts,
                          DURATION_UNKNOWN, record);
        operation.open_count++;
    } else if (record->kind == RECORD_ASYNC_INSTANT) {
        slice = add_slice(applier, lanes_instant(lanes, operation.group, cookie), ts, 0, record);
    } else if (end_async(applier, operation.group, cookie, ts, record)) {
        operation.open_count--;
    }
    memcpy(stored, &operation, sizeof operation);
    if (!operation.open_count)
        map_remove(&applier->operations, key);
    return slice;
}

static struct flow_key key_of_flow(const struct json_record *record)
{
    return (struct flow_key){record->id, record->category, record->name};
}

static void apply_flow_in(struct flows *flows, const struct json_record *record, uint32_t slice)
{
    if (record->kind == RECORD_FLOW_BEGIN)
        flows_begin(flows, key_of_flow(record), slice);
    else if (record->kind == RECORD_FLOW_STEP)
        flows_step(flows, key_of_flow(record), slice);
    else
        flows_end(flows, key_of_flow(record), slice);
}

static void apply_flow(struct json_applier *applier, int64_t ts, const struct json_record *record)
{
    const struct import *import = applier->import;
    const uint32_t track = writer_track(applier->writers, record->writer);

    if (record->kind == RECORD_FLOW_END_AT_NEXT_SLICE)
        flows_end_at_next_slice(import->flows, key_of_flow(record), track);
    else
        apply_flow_in(import->flows, record, slices_enclosing(import->slices, track, ts));
}

bool json_apply_async_with_flow(struct json_applier *applier, int64_t ts, const struct json_record *flow,
                                const struct json_record *next)
{
    const struct string_pool *strings = &applier->import->trace->strings;

    if ((next->kind != RECORD_ASYNC_BEGIN && next->kind != RECORD_ASYNC_INSTANT) ||
        flow->kind < RECORD_FLOW_BEGIN || flow->kind > RECORD_FLOW_END_AT_NEXT_SLICE ||
        flow->writer != next->writer || !flow->name ||
        !bytes_start_with(string_get(strings, next->name), string_get(strings, flow->name)))
        return false;
    apply_flow_in(applier->import->flows, flow, apply_async(applier, ts, next));
    return true;
}

static int64_t integer_arg(const struct arg_list *args, const char *key)
{
    const struct arg *arg = arg_list_find(args, bytes_of_text(key));

    return arg && (arg->kind == ARG_INT || arg->kind == ARG_BOOL) ? arg->integer : CELL_NULL;
}

static void add_stay(struct sched_table *table, int64_t ts, int64_t dur, uint32_t utid, int64_t cpu)
{
    const uint32_t row = row_add(&table->rows);

    column_set(&table->ts, row, ts);
    column_set(&table->dur, row, dur);
    column_set(&table->utid, row, utid);
    column_set(&table->cpu, row, cpu);
}

/* The event is a finished state, so there is nothing to track. */
static void add_thread_state(struct json_applier *applier, int64_t ts, const struct json_record *record)
{
    struct trace *trace = applier->import->trace;
    struct thread_state_table *table = &trace->thread_state;
    const uint32_t utid = writer_thread(applier->writers, record->writer);
    const uint32_t row = row_add(&table->rows);

    args_read(trace, record->args, &applier->args);
    const struct arg *function = arg_list_find(&applier->args, BYTES_LITERAL("args.blocked_function"));
    const int64_t cpu = integer_arg(&applier->args, "args.cpu");

    column_set(&table->ts, row, ts);
    column_set(&table->dur, row, record->dur);
    column_set(&table->utid, row, utid);
    column_set_string(&table->state, row, name_or_placeholder(applier, record));
    column_set(&table->io_wait, row, integer_arg(&applier->args, "args.io_wait"));
    if (function && function->kind == ARG_STRING)
        column_set_string(&table->blocked_function, row, string_intern(&trace->strings, function->text));
    if (cpu >= 0 && cpu < LIMIT_CPUS && record->name == string_intern_text(&trace->strings, "Running")) {
        column_set(&table->cpu, row, cpu);
        add_stay(&trace->sched, ts, record->dur, utid, cpu);
    }
}

static void apply_metadata(struct json_applier *applier, const struct json_record *record)
{
    struct processes *processes = applier->import->processes;
    struct trace *trace = applier->import->trace;
    const uint32_t upid = writer_process(applier->writers, record->writer);

    if (record->kind == RECORD_PROCESS_NAME) {
        processes_name_process(processes, upid, record->name, PROCESS_NAME_SYSTEM);
    } else if (record->kind == RECORD_PROCESS_LABELS) {
        processes_set_string_arg(processes, upid, "process_labels", record->name);
    } else if (record->kind == RECORD_PROCESS_ORDER) {
        processes_set_int_arg(processes, upid, "process_sort_index_hint", record->sort_index);
        column_set(&trace->process.sort_order, upid, record->sort_index);
    } else if (record->kind == RECORD_THREAD_NAME) {
        processes_name_thread(processes, writer_thread(applier->writers, record->writer), record->name,
                              THREAD_NAME_TRACK_DESCRIPTOR);
    } else {
        const uint32_t utid = writer_thread(applier->writers, record->writer);

        processes_set_thread_int_arg(processes, utid, "thread_sort_index_hint", record->sort_index);
        column_set(&trace->thread.sort_order, utid, record->sort_index);
    }
}

void json_apply(struct json_applier *applier, int64_t ts, const struct json_record *record)
{
    struct import *import = applier->import;

    switch ((enum record_kind)record->kind) {
    case RECORD_BEGIN:
        add_slice(applier, writer_track(applier->writers, record->writer), ts, DURATION_UNKNOWN, record);
        break;
    case RECORD_END:
        end_slice(applier, ts, record);
        break;
    case RECORD_COMPLETE:
    case RECORD_INSTANT:
        add_slice(applier, writer_track(applier->writers, record->writer), ts, record->dur, record);
        break;
    case RECORD_PROCESS_INSTANT:
        add_slice(applier, process_track(applier, &process_instants, STRING_NONE, record), ts, 0, record);
        break;
    case RECORD_GLOBAL_INSTANT:
        add_slice(applier, tracks_intern(import->tracks, &global_instants, 0, STRING_NONE, 0), ts, 0, record);
        break;
    case RECORD_ASYNC_BEGIN:
    case RECORD_ASYNC_END:
    case RECORD_ASYNC_INSTANT:
        apply_async(applier, ts, record);
        break;
    case RECORD_FLOW_BEGIN:
    case RECORD_FLOW_STEP:
    case RECORD_FLOW_END:
    case RECORD_FLOW_END_AT_NEXT_SLICE:
        apply_flow(applier, ts, record);
        break;
    case RECORD_COUNTER:
        counters_add(import->trace, process_track(applier, &process_counter, record->name, record), ts,
                     record->value);
        break;
    case RECORD_THREAD_STATE:
        add_thread_state(applier, ts, record);
        break;
    case RECORD_THREAD_NAME:
    case RECORD_THREAD_ORDER:
    case RECORD_PROCESS_NAME:
    case RECORD_PROCESS_LABELS:
    case RECORD_PROCESS_ORDER:
        apply_metadata(applier, record);
    }
}

void json_applier_free(struct json_applier *applier)
{
    map_free(&applier->operations);
    map_free(&applier->cut_short);
    arg_list_free(&applier->args);
}
