/* Track events in the first phase: from a packet and its sequence's state to a record that needs neither. */
#include <inttypes.h>

#include "importers/perfetto/track_event/event_parts.h"

static const struct stat_info unknown_label = {
    "track_event_name_not_interned", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Names and categories that refer to interned data that is not in the trace are missing"};
static const struct stat_info no_reference = {
    "track_event_skipped_timestamp_delta_without_valid_state", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Events that count their time from a lost thread descriptor were skipped"};
static const struct stat_info trackless_value = {
    "track_event_extra_counter_missing_track_uuids", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Counter values on an event that have no track, or are past its eighth, were skipped"};

#define LEGACY_FIELDS                                                                              \
    (FIELD_BIT(EVENT_LEGACY) | FIELD_BIT(EVENT_THREAD_TIME) | FIELD_BIT(EVENT_THREAD_TIME_DELTA) | \
     FIELD_BIT(EVENT_INSTRUCTIONS) | FIELD_BIT(EVENT_INSTRUCTIONS_DELTA))
#define DELTA_FIELDS \
    (FIELD_BIT(EVENT_TIME_DELTA) | FIELD_BIT(EVENT_THREAD_TIME_DELTA) | FIELD_BIT(EVENT_INSTRUCTIONS_DELTA))

enum {
    /* For an event that gives another process's pid, and no tid. */
    UNKNOWN_TID = -1,
    /* All but the flows. */
    LARGEST_RECORD = (2 * (2 * MOST_EXTRA_COUNTERS + 1) + 5) * VARINT_MAX_SIZE + sizeof(struct legacy_event)
};

struct reading {
    struct track_events *module;
    const struct sequence *sequence;
    struct event_writer *writer;
    struct legacy_overrides overrides;
    struct event_parts parts;
};

static void read_defaults(struct reading *reading)
{
    struct event_writer *writer = reading->writer;
    struct event_parts *parts = &reading->parts;

    split_event(reading->module, reading->sequence->track_event_defaults, parts);
    writer->defaults = reading->sequence->track_event_defaults.data;
    writer->whole_counters = parts->wholes.own_tracks;
    writer->real_counters = parts->reals.own_tracks;
    writer->default_track = 0;
    if (event_number(parts, EVENT_TRACK_UUID))
        writer->default_track =
            event_tracks_by_uuid(&reading->module->tracks, parts->numbers[EVENT_TRACK_UUID]) + 1;
}

/* One of the values that come whole, or as a step from the one before. CELL_NULL if it is absent. */
static int64_t running_value(const struct event_parts *parts, enum event_field_number whole,
                             enum event_field_number step, int64_t unit, int64_t *total)
{
    if (event_has(parts, step))
        return *total = time_add(*total, time_multiply((int64_t)parts->numbers[step], unit));
    return event_has(parts, whole) ? time_multiply((int64_t)parts->numbers[whole], unit) : CELL_NULL;
}

/* A time in the event itself is in microseconds of CLOCK_MONOTONIC. False, after counting it, if it has no
 * time. */
static inline bool read_time(struct reading *reading, const struct packet *packet, int64_t *ts)
{
    struct track_events *module = reading->module;
    const struct event_parts *parts = &reading->parts;

    if (parts->present & DELTA_FIELDS && reading->writer->reference_epoch != reading->sequence->epoch) {
        stats_add(module->import->trace, &no_reference, 1);
        return false;
    }
    if (!event_has(parts, EVENT_TIME_DELTA) && !event_number(parts, EVENT_TIME)) {
        *ts = packet->ts;
        if (!packet->has_ts)
            count_unusable_event(module, "it has no time");
        return packet->has_ts;
    }
    struct clocks *clocks = perfetto_clocks(module->reader);

    *ts = running_value(parts, EVENT_TIME, EVENT_TIME_DELTA, NS_PER_US, &reading->writer->ts);
    if (*ts < 0) {
        count_unusable_event(module, "its time is negative");
        return false;
    }
    clocks_convert(clocks, clocks_get(clocks, CLOCK_ID_MONOTONIC, 0), *ts, ts);
    perfetto_note_time(module->reader, *ts);
    return true;
}

/* An event that names no track goes to its writer's thread, or else to the track with uuid 0. */
static uint32_t implied_track(struct reading *reading)
{
    const struct legacy_overrides *overrides = &reading->overrides;
    const bool chose_uuid_0 =
        event_has(&reading->parts, EVENT_TRACK_UUID) && event_has(&reading->parts, EVENT_TYPE);
    struct task_ids ids = reading->writer->thread;

    if (overrides->has_pid) {
        ids.pid = overrides->pid;
        ids.tid = UNKNOWN_TID;
    } else if (!reading->writer->has_thread || (chose_uuid_0 && !overrides->has_tid)) {
        return event_tracks_by_uuid(&reading->module->tracks, 0);
    }
    if (overrides->has_tid)
        ids.tid = overrides->tid;
    return ids.pid && ids.tid ? event_tracks_by_ids(&reading->module->tracks, &ids)
                              : event_tracks_by_uuid(&reading->module->tracks, 0);
}

static inline uint32_t find_track(struct reading *reading)
{
    const uint64_t uuid = event_number(&reading->parts, EVENT_TRACK_UUID);

    if (!event_has(&reading->parts, EVENT_TRACK_UUID) && reading->writer->default_track)
        return reading->writer->default_track - 1;
    return uuid ? event_tracks_by_uuid(&reading->module->tracks, uuid) : implied_track(reading);
}

/* Each epoch of each sequence has its own total; the track holds the latest one's. */
static void switch_total(struct track_events *module, struct event_track *track, uint32_t epoch)
{
    if (track->epoch)
        memcpy(map_slot(&module->counter_totals, MAP_KEY(track->epoch, track->uuid)), &track->total,
               sizeof track->total);
    const uint64_t *kept = map_find(&module->counter_totals, MAP_KEY(epoch, track->uuid));

    track->epoch = epoch;
    track->total = 0;
    if (kept)
        memcpy(&track->total, kept, sizeof track->total);
}

static inline uint8_t *put_sample(struct reading *reading, uint8_t *out, uint32_t place, double value,
                                  bool has_next)
{
    struct event_track *track = &reading->module->tracks.all.items[place];
    const uint64_t head = (uint64_t)place << SAMPLE_BITS | (has_next ? SAMPLE_HAS_NEXT : 0) |
                          (track->description ? 0 : SAMPLE_CAME_EARLY);

    if (track->description && track->description->is_incremental) {
        if (track->epoch != reading->sequence->epoch)
            switch_total(reading->module, track, reading->sequence->epoch);
        value = track->total += value;
    }
    if (value > (double)-REAL_WHOLE_LIMIT && value < (double)REAL_WHOLE_LIMIT &&
        value == (double)(int64_t)value)
        return varint_write(varint_write(out, head), zigzag_encode((int64_t)value));
    out = varint_write(out, head | SAMPLE_IS_REAL);
    memcpy(out, &value, sizeof value);
    return out + sizeof value;
}

/* Leaves `extras` with just the values that have a track, and returns their tracks. */
static inline const uint32_t *match_tracks(struct reading *reading, struct extra_values *extras,
                                           const struct counter_tracks *defaults)
{
    const struct counter_tracks *tracks = extras->own_tracks.count ? &extras->own_tracks : defaults;

    if (extras->count > tracks->count) {
        stats_add(reading->module->import->trace, &trackless_value, extras->count - tracks->count);
        extras->count = tracks->count;
    }
    return tracks->tracks;
}

static inline uint8_t *put_samples(struct reading *reading, uint8_t *out, enum event_kind kind,
                                   uint32_t track)
{
    struct extra_values *wholes = &reading->parts.wholes;
    struct extra_values *reals = &reading->parts.reals;
    const uint32_t *whole_tracks = match_tracks(reading, wholes, &reading->writer->whole_counters);
    const uint32_t *real_tracks = match_tracks(reading, reals, &reading->writer->real_counters);
    uint32_t left = wholes->count + reals->count + (kind == EVENT_COUNTER);

    for (uint32_t i = 0; i < wholes->count; i++)
        out = put_sample(reading, out, whole_tracks[i], wholes->values[i], --left > 0);
    for (uint32_t i = 0; i < reals->count; i++)
        out = put_sample(reading, out, real_tracks[i], reals->values[i], --left > 0);
    return left ? put_sample(reading, out, track, reading->parts.value, false) : out;
}

/* Into the module's `text`, with commas. False if some were not found. */
static bool join_categories(struct reading *reading)
{
    struct buffer *joined = &reading->module->text;
    struct bytes fields = reading->parts.categories;
    bool found_all = true;

    joined->size = 0;
    for (struct wire_field field; wire_next(&fields, &field);) {
        if (field.number == EVENT_CATEGORY) {
            buffer_add(joined, field.bytes);
            buffer_add_byte(joined, ',');
            continue;
        }
        for (struct wire_values iids = wire_values_of(&field, WIRE_VARINT); wire_values_next(&iids);) {
            const struct bytes name =
                sequence_interned_text(reading->sequence, INTERNED_CATEGORY, iids.item.value);

            if (!name.data)
                buffer_printf(joined, "unknown(%" PRIu64 ")", iids.item.value);
            buffer_add(joined, name);
            buffer_add_byte(joined, ',');
            found_all &= name.data != NULL;
        }
    }
    joined->size -= joined->size > 0;
    return found_all;
}

static inline string_id find_category(struct reading *reading)
{
    struct track_events *module = reading->module;

    if (!reading->parts.categories.size)
        return STRING_NONE;
    const struct map_key key = memo_key_of(reading->parts.categories, reading->sequence->revision);
    struct memo_entry *entry = memo_entry(&module->labels, key);

    if (memo_holds(entry, key))
        return (string_id)entry->value;
    const bool found_all = join_categories(reading);
    const string_id category = string_intern(&module->import->trace->strings, buffer_bytes(&module->text));

    if (found_all)
        *entry = (struct memo_entry){key, category};
    else
        stats_add(module->import->trace, &unknown_label, 1);
    return category;
}

static inline string_id find_name(struct reading *reading)
{
    struct trace *trace = reading->module->import->trace;
    uint64_t iid = event_number(&reading->parts, EVENT_NAME_IID);

    if (!iid)
        iid = reading->overrides.name_iid;
    if (!iid)
        return event_has(&reading->parts, EVENT_NAME) ? string_intern(&trace->strings, reading->parts.name)
                                                      : STRING_NONE;
    const struct map_key key = MAP_KEY((uint64_t)reading->sequence->revision << 32, iid);
    struct memo_entry *entry = memo_entry(&reading->module->labels, key);

    if (!memo_holds(entry, key)) {
        const struct bytes name = sequence_interned_text(reading->sequence, INTERNED_EVENT_NAME, iid);

        if (!name.data) {
            stats_add(trace, &unknown_label, 1);
            return STRING_NONE;
        }
        *entry = (struct memo_entry){key, string_intern(&trace->strings, name)};
    }
    return (string_id)entry->value;
}

static bool read_legacy(struct reading *reading, struct legacy_event *legacy)
{
    struct track_events *module = reading->module;
    const struct event_parts *parts = &reading->parts;
    const struct bytes encoded = event_has(parts, EVENT_LEGACY) ? parts->legacy : bytes_of(NULL, 0);

    memset(legacy, 0, sizeof *legacy);
    legacy->thread_ts = running_value(parts, EVENT_THREAD_TIME, EVENT_THREAD_TIME_DELTA, NS_PER_US,
                                      &reading->writer->thread_ts);
    legacy->instructions =
        running_value(parts, EVENT_INSTRUCTIONS, EVENT_INSTRUCTIONS_DELTA, 1, &reading->writer->instructions);
    if (!split_legacy_event(module, encoded, legacy, &reading->overrides))
        return false;
    const struct bytes text =
        legacy->phase == 'M' ? event_args_first_text(reading->parts.args) : bytes_of(NULL, 0);

    if (text.size)
        legacy->text = string_intern(&module->import->trace->strings, text);
    return true;
}

/* `legacy` may be NULL. */
static inline void push_record(struct reading *reading, int64_t ts, enum event_kind kind,
                               const struct legacy_event *legacy)
{
    struct track_events *module = reading->module;
    uint8_t record[LARGEST_RECORD];
    const uint32_t track = find_track(reading);
    uint8_t *const samples = varint_write(record + 1, track);
    uint8_t *out = put_samples(reading, samples, kind, track);
    unsigned head = kind | (out > samples ? RECORD_HAS_SAMPLES : 0);
    const string_id category = find_category(reading);
    const string_id name = find_name(reading);

    if (category || name) {
        head |= RECORD_HAS_LABELS;
        out = varint_write(varint_write(out, category), name);
    }
    if (reading->parts.args.size) {
        head |= RECORD_HAS_ARGS;
        out = varint_write(out, event_args_read(&module->args, reading->sequence, reading->parts.args));
    }
    if (legacy) {
        head |= RECORD_HAS_LEGACY;
        memcpy(out, legacy, sizeof *legacy);
        out += sizeof *legacy;
    }
    record[0] = (uint8_t)head;
    stream_push_parts(module->events, ts, bytes_of(record, (size_t)(out - record)),
                      buffer_bytes(&module->flows));
}

bool read_track_event(struct track_events *module, const struct packet *packet, struct bytes encoded)
{
    struct reading reading;
    struct legacy_event legacy;
    int64_t ts;

    reading.module = module;
    reading.sequence = packet->sequence;
    reading.writer = vector_slot(&module->writers, packet->sequence->index);
    reading.overrides = (struct legacy_overrides){0};
    if (reading.writer->defaults != packet->sequence->track_event_defaults.data)
        read_defaults(&reading);
    if (!split_event(module, encoded, &reading.parts))
        return false;
    if (!read_time(&reading, packet, &ts))
        return true;
    const bool is_legacy = reading.parts.present & LEGACY_FIELDS;
    const uint64_t type = event_number(&reading.parts, EVENT_TYPE);

    if (is_legacy && !read_legacy(&reading, &legacy))
        return false;
    if (type > EVENT_STATE || (type == EVENT_UNTYPED && !(is_legacy && legacy.phase)))
        count_unusable_event(module, "its type is missing or unknown");
    else if (type == EVENT_COUNTER && !event_has(&reading.parts, EVENT_WHOLE_VALUE) &&
             !event_has(&reading.parts, EVENT_REAL_VALUE))
        count_unusable_event(module, "a counter event has no value");
    else
        push_record(&reading, ts, (enum event_kind)type, is_legacy ? &legacy : NULL);
    return true;
}
