/* Context switches and wake-ups in their compact form: one packed array for each field. */
#include "importers/perfetto/ftrace/decoder.h"

static const struct stat_info damaged = {
    "compact_sched_has_parse_errors", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Batches of compact scheduling events were damaged, and are read up to the damage"};

enum compact_field {
    SWITCH_TIME = 1,
    SWITCH_PREV_STATE,
    SWITCH_NEXT_PID,
    SWITCH_NEXT_PRIO,
    COMM_TABLE,
    SWITCH_NEXT_COMM,
    WAKING_TIME,
    WAKING_PID,
    WAKING_TARGET_CPU,
    WAKING_PRIO,
    WAKING_COMM,
    WAKING_FLAGS,
    COMPACT_FIELDS
};

/* The places of the plain events' fields, which are in the order of their numbers. */
enum switch_place {
    PREV_COMM,
    PREV_PID,
    PREV_PRIO,
    PREV_STATE,
    NEXT_COMM,
    NEXT_PID,
    NEXT_PRIO,
    SWITCH_PLACES
};

enum waking_place {
    COMM,
    PID,
    PRIO,
    SUCCESS,
    TARGET_CPU,
    WAKING_PLACES
};

union record {
    struct kernel_event event;
    uint8_t room[sizeof(struct kernel_event) + SWITCH_PLACES * sizeof(int64_t)];
};

struct compact {
    struct bytes arrays[COMPACT_FIELDS];
    const string_id *comms;
    size_t comm_count;
};

static bool is_time_array(const struct wire_field *field)
{
    return field->number == SWITCH_TIME || field->number == WAKING_TIME;
}

bool survey_compact_sched(struct trace *trace, struct bytes encoded, comm_table *comms,
                          struct reading_range *range)
{
    bool has_wakings = false;
    uint64_t first;

    comms->count = 0;
    for (struct wire_field field; wire_next(&encoded, &field);) {
        if (field.number == COMM_TABLE) {
            vector_push(comms, string_intern(&trace->strings, field.bytes));
        } else if (is_time_array(&field) && varint_take(&field.bytes, &first)) {
            range_include(range, first);
            has_wakings |= field.number == WAKING_TIME;
        }
    }
    return has_wakings;
}

void find_end_of_compact_sched(struct bytes encoded, struct reading_range *range)
{
    for (struct wire_field field; wire_next(&encoded, &field);)
        for (uint64_t reading = 0, step; is_time_array(&field) && varint_take(&field.bytes, &step);)
            range_include(range, reading += step);
}

static inline bool take_int32(struct bytes *array, int64_t *value)
{
    uint64_t taken;

    if (!varint_take(array, &taken))
        return false;
    *value = (int32_t)taken;
    return true;
}

static inline bool take_comm(const struct compact *compact, struct bytes *array, int64_t *comm)
{
    uint64_t index;

    if (!varint_take(array, &index) || index >= compact->comm_count)
        return false;
    *comm = compact->comms[index];
    return true;
}

static struct kernel_event *start_record(union record *record, const struct decoder *decoder,
                                         const struct bundle *bundle, uint32_t number, uint16_t places)
{
    record->event = (struct kernel_event){.type = layouts_find(&decoder->layouts, number)->type,
                                          .cpu = bundle->cpu,
                                          .tid = KERNEL_TID_ON_CPU,
                                          .flags = KERNEL_FLAGS_UNKNOWN,
                                          .value_count = places};
    for (size_t i = 0; i < places; i++)
        record->event.values[i] = CELL_NULL;
    return &record->event;
}

/* These return whether all the arrays ended together. */

static bool decode_switches(struct decoder *decoder, const struct bundle *bundle,
                            const struct compact *compact)
{
    struct bytes times = compact->arrays[SWITCH_TIME];
    struct bytes states = compact->arrays[SWITCH_PREV_STATE];
    struct bytes pids = compact->arrays[SWITCH_NEXT_PID];
    struct bytes priorities = compact->arrays[SWITCH_NEXT_PRIO];
    struct bytes comms = compact->arrays[SWITCH_NEXT_COMM];
    union record record;
    struct kernel_event *event = start_record(&record, decoder, bundle, EVENT_SCHED_SWITCH, SWITCH_PLACES);

    for (uint64_t reading = 0, step, state; varint_take(&times, &step);) {
        if (!varint_take(&states, &state) || !take_int32(&pids, &event->values[NEXT_PID]) ||
            !take_int32(&priorities, &event->values[NEXT_PRIO]) ||
            !take_comm(compact, &comms, &event->values[NEXT_COMM]))
            return false;
        event->values[PREV_STATE] = (int64_t)state;
        reading += step;
        stream_push(decoder->switches, bundle_time(bundle, reading), event, kernel_event_size(SWITCH_PLACES));
    }
    return !times.size && !states.size && !pids.size && !priorities.size && !comms.size;
}

static bool decode_wakings(struct decoder *decoder, const struct bundle *bundle,
                           const struct compact *compact)
{
    struct bytes times = compact->arrays[WAKING_TIME];
    struct bytes pids = compact->arrays[WAKING_PID];
    struct bytes cpus = compact->arrays[WAKING_TARGET_CPU];
    struct bytes priorities = compact->arrays[WAKING_PRIO];
    struct bytes comms = compact->arrays[WAKING_COMM];
    struct bytes all_flags = compact->arrays[WAKING_FLAGS]; /* older recorders give none */
    union record record;
    struct kernel_event *event = start_record(&record, decoder, bundle, EVENT_SCHED_WAKING, WAKING_PLACES);

    for (uint64_t reading = 0, step, flags; varint_take(&times, &step);) {
        if (!take_int32(&pids, &event->values[PID]) || !take_int32(&cpus, &event->values[TARGET_CPU]) ||
            !take_int32(&priorities, &event->values[PRIO]) ||
            !take_comm(compact, &comms, &event->values[COMM]))
            return false;
        event->flags = varint_take(&all_flags, &flags) ? (uint8_t)flags : KERNEL_FLAGS_UNKNOWN;
        reading += step;
        stream_push(decoder->wakings, bundle_time(bundle, reading), event, kernel_event_size(WAKING_PLACES));
    }
    return !times.size && !pids.size && !cpus.size && !priorities.size && !comms.size;
}

void decode_compact_sched(struct decoder *decoder, const struct bundle *bundle, struct bytes encoded,
                          const string_id *comms, size_t comm_count)
{
    struct compact compact = {.comms = comms, .comm_count = comm_count};
    bool is_whole = true;

    for (struct wire_field field; wire_next(&encoded, &field);) {
        if (field.number >= COMPACT_FIELDS || field.number == COMM_TABLE)
            continue;
        is_whole &= field.type == WIRE_BYTES && !compact.arrays[field.number].size;
        compact.arrays[field.number] = field.bytes;
    }
    is_whole &= decode_switches(decoder, bundle, &compact);
    is_whole &= decode_wakings(decoder, bundle, &compact);
    if (!is_whole || encoded.size)
        stats_add(decoder->trace, &damaged, 1);
}
