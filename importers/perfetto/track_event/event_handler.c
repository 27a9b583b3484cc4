/* Track events in the second phase: from records to slices, samples, states and flows. */
#include "importers/perfetto/track_event/track_events.h"

static const struct stat_info not_a_counter = {
    "track_event_counter_invalid_track_uuid", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Counter values whose track the trace does not describe as a counter were skipped"};

static inline struct event_track *placed_track(struct track_events *module, uint64_t place)
{
    struct event_track *track = &module->tracks.all.items[place];

    if (track->progress != TRACK_PLACED)
        event_tracks_place(&module->tracks, track);
    return track;
}

static inline uint32_t row_of(struct track_events *module, struct event_track *track, int64_t ts,
                              string_id name)
{
    if (track->row == ROW_NONE)
        event_tracks_add_row(&module->tracks, track, ts, name);
    return track->row;
}

static inline int64_t whole_part(double value)
{
    return value > (double)-TIME_MAX && value < (double)TIME_MAX ? (int64_t)value : CELL_NULL;
}

/* Returns the sample's row, or ROW_NONE. */
static inline uint32_t add_sample(struct track_events *module, struct placed_event *event, uint64_t head,
                                  double value)
{
    struct trace *trace = module->import->trace;
    struct event_track *track = placed_track(module, head >> SAMPLE_BITS);
    const struct track_description *description = track->description;

    if (!description || description->content != HOLDS_COUNTER ||
        (head & SAMPLE_CAME_EARLY && description->is_incremental)) {
        stats_add(trace, &not_a_counter, 1);
        return ROW_NONE;
    }
    value *= (double)description->multiplier;
    if (track->meaning == COUNTS_THREAD_TIME)
        event->thread_ts = whole_part(value);
    else if (track->meaning == COUNTS_INSTRUCTIONS)
        event->instructions = whole_part(value);
    return counters_add(trace, row_of(module, track, event->slice.ts, STRING_NONE), event->slice.ts, value);
}

/* Returns the last one's row. */
static inline uint32_t add_samples(struct track_events *module, struct placed_event *event,
                                   const uint8_t **at)
{
    for (;;) {
        const uint64_t head = varint_read(at);
        double value;

        if (head & SAMPLE_IS_REAL) {
            memcpy(&value, *at, sizeof value);
            *at += sizeof value;
        } else {
            value = (double)zigzag_decode(varint_read(at));
        }
        const uint32_t row = add_sample(module, event, head, value);

        if (!(head & SAMPLE_HAS_NEXT))
            return row;
    }
}

/* A state lasts until its track's next one; an event without a name only ends it. */
static void change_state(struct track_events *module, const struct placed_event *event)
{
    struct trace *trace = module->import->trace;
    struct state_table *table = &trace->state;
    struct event_track *track = event->track;
    const struct slice_event *next = &event->slice;
    const uint32_t open = track->open_state;

    if (event_track_description(track)->content != HOLDS_STATES) {
        count_unusable_event(module, "a state event is not on a state track");
        return;
    }
    if (open != ROW_NONE && column_get_string(&table->value, open) == next->name) {
        column_set(&table->arg_set_id, open,
                   args_merge(trace, column_get(&table->arg_set_id, open), next->args));
        return;
    }
    if (open != ROW_NONE)
        column_set(&table->dur, open, time_subtract(next->ts, column_get(&table->ts, open)));
    const uint32_t row = track->open_state = next->name ? row_add(&table->rows) : ROW_NONE;

    if (row == ROW_NONE)
        return;
    column_set(&table->ts, row, next->ts);
    column_set(&table->dur, row, DURATION_UNKNOWN);
    column_set(&table->track_id, row, row_of(module, track, next->ts, next->name));
    column_set_string(&table->category, row, next->category);
    column_set_string(&table->value, row, next->name);
    column_set(&table->arg_set_id, row, next->args);
}

uint32_t operation_lane(struct lanes *lanes, uint32_t group, uint64_t id, enum event_kind kind)
{
    if (kind == EVENT_BEGIN)
        return lanes_begin(lanes, group, (int64_t)id, LANE_NESTS);
    return kind == EVENT_END ? lanes_end(lanes, group, (int64_t)id)
                             : lanes_instant(lanes, group, (int64_t)id);
}

uint32_t event_lane(struct track_events *module, const struct placed_event *event, enum event_kind kind)
{
    struct event_track *track = event->track;

    if (track->description && track->description->content == HOLDS_COUNTER) {
        count_unusable_event(module, "a slice is on a counter track");
        return ROW_NONE;
    }
    /* An end whose begin is missing would make a track with nothing on it, and no name. */
    if (kind == EVENT_END && track->row == ROW_NONE &&
        event_track_description(track)->is_root_of == TRACK_GLOBAL)
        return ROW_NONE;
    const uint32_t row = row_of(module, track, event->slice.ts, event->slice.name);

    return track->uses_lanes ? operation_lane(module->import->lanes, row, track->uuid, kind) : row;
}

static inline void measure(struct column *start, struct column *length, uint32_t slice, enum event_kind kind,
                           int64_t now)
{
    if (now == CELL_NULL)
        return;
    if (kind != EVENT_END)
        column_set(start, slice, now);
    const int64_t began = kind == EVENT_BEGIN ? CELL_NULL : column_get(start, slice);

    if (began != CELL_NULL)
        column_set(length, slice, time_subtract(now, began));
}

uint32_t add_slice_event(struct track_events *module, struct placed_event *event, enum event_kind kind,
                         uint32_t lane)
{
    struct slices *slices = module->import->slices;
    struct slice_table *table = &module->import->trace->slice;
    uint32_t slice = ROW_NONE;

    event->slice.track = lane;
    if (kind == EVENT_END)
        slice = slices_end(slices, &event->slice);
    else if (lane != ROW_NONE)
        slice = kind == EVENT_BEGIN ? slices_begin(slices, &event->slice)
                                    : slices_complete(slices, &event->slice, 0);
    if (slice != ROW_NONE && event->utid != ROW_NONE) {
        measure(&table->thread_ts, &table->thread_dur, slice, kind, event->thread_ts);
        /* A writer that samples thread time only now and then repeats its last reading. */
        if (kind == EVENT_END && column_get(&table->thread_dur, slice) == 0)
            column_set(&table->thread_dur, slice, CELL_NULL);
        measure(&table->thread_instruction_count, &table->thread_instruction_delta, slice, kind,
                event->instructions);
    }
    return slice;
}

static void add_flows(struct flows *flows, struct bytes listed, uint32_t slice, enum flow_role role)
{
    for (size_t at = 0; at < listed.size; at += 1 + sizeof(uint64_t)) {
        struct flow_key key = {0};

        if (listed.data[at] != role)
            continue;
        memcpy(&key.id, listed.data + at + 1, sizeof key.id);
        const bool is_active = flows_is_active(flows, key);

        if (is_active)
            flows_step(flows, key, slice);
        if (is_active && role == FLOW_ENDS)
            flows_forget(flows, key);
        else if (!is_active && role == FLOW_GOES_ON)
            flows_begin(flows, key, slice);
    }
}

void handle_event(void *context, int64_t ts, const void *record, size_t size)
{
    struct track_events *module = context;
    const uint8_t *at = record;
    const uint8_t *const end = at + size;
    const unsigned head = *at++;
    const enum event_kind kind = (enum event_kind)(head & RECORD_KIND_MASK);
    struct event_track *track = placed_track(module, varint_read(&at));
    struct placed_event event = {.slice = {.ts = ts, .args = ARG_SET_NONE},
                                 .track = track,
                                 .utid = track->owner_kind == TRACK_OF_THREAD ? track->owner : ROW_NONE,
                                 .thread_ts = CELL_NULL,
                                 .instructions = CELL_NULL};
    const uint32_t sample = head & RECORD_HAS_SAMPLES ? add_samples(module, &event, &at) : ROW_NONE;
    uint32_t slice = ROW_NONE;

    if (head & RECORD_HAS_LABELS) {
        event.slice.category = (string_id)varint_read(&at);
        event.slice.name = (string_id)varint_read(&at);
    }
    if (head & RECORD_HAS_ARGS)
        event.slice.args = event_args_redeem(&module->args, varint_read(&at), ts, event.utid);
    if (kind == EVENT_COUNTER) {
        if (sample != ROW_NONE && event.slice.args != ARG_SET_NONE)
            column_set(&module->import->trace->counter.arg_set_id, sample, event.slice.args);
    } else if (kind == EVENT_STATE) {
        change_state(module, &event);
    } else if (head & RECORD_HAS_LEGACY) {
        struct legacy_event legacy;

        memcpy(&legacy, at, sizeof legacy);
        at += sizeof legacy;
        slice = handle_legacy_event(module, &event, kind, &legacy);
    } else {
        slice = add_slice_event(module, &event, kind, event_lane(module, &event, kind));
    }
    if (at < end && slice != ROW_NONE) {
        add_flows(module->import->flows, bytes_of(at, (size_t)(end - at)), slice, FLOW_GOES_ON);
        add_flows(module->import->flows, bytes_of(at, (size_t)(end - at)), slice, FLOW_ENDS);
    }
}
