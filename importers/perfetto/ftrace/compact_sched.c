/* Context switches and wake-ups in their compact form: one packed array for each field. */
#include "importers/common/kernel/compact.h"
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

static inline bool take_int32(struct bytes *array, int32_t *value)
{
    uint64_t taken;

    if (!varint_take(array, &taken))
        return false;
    *value = (int32_t)taken;
    return true;
}

struct task_arrays {
    struct bytes tids, priorities, comms;
};

static inline bool take_task(const struct compact *compact, struct task_arrays *arrays,
                             struct compact_task *task)
{
    uint64_t index;

    if (!take_int32(&arrays->tids, &task->tid) || !take_int32(&arrays->priorities, &task->priority) ||
        !varint_take(&arrays->comms, &index) || index >= compact->comm_count)
        return false;
    task->comm = compact->comms[index];
    return true;
}

static bool has_tasks_left(const struct task_arrays *arrays)
{
    return arrays->tids.size || arrays->priorities.size || arrays->comms.size;
}

/* These return whether all the arrays ended together. */

static bool decode_switches(struct decoder *decoder, const struct bundle *bundle,
                            const struct compact *compact)
{
    const struct bytes *arrays = compact->arrays;
    struct bytes times = arrays[SWITCH_TIME];
    struct bytes states = arrays[SWITCH_PREV_STATE];
    struct task_arrays tasks = {arrays[SWITCH_NEXT_PID], arrays[SWITCH_NEXT_PRIO], arrays[SWITCH_NEXT_COMM]};
    struct compact_switch record = {.cpu = bundle->cpu};

    for (uint64_t reading = 0, step, state; varint_take(&times, &step);) {
        if (!varint_take(&states, &state) || !take_task(compact, &tasks, &record.next))
            return false;
        record.prev_state = (int64_t)state;
        reading += step;
        stream_push(decoder->switches, bundle_time(bundle, reading), &record, sizeof record);
    }
    return !times.size && !states.size && !has_tasks_left(&tasks);
}

static bool decode_wakings(struct decoder *decoder, const struct bundle *bundle,
                           const struct compact *compact)
{
    const struct bytes *arrays = compact->arrays;
    struct bytes times = arrays[WAKING_TIME];
    struct bytes cpus = arrays[WAKING_TARGET_CPU];
    struct bytes all_flags = arrays[WAKING_FLAGS]; /* older recorders give none */
    struct task_arrays tasks = {arrays[WAKING_PID], arrays[WAKING_PRIO], arrays[WAKING_COMM]};
    struct compact_waking record = {.cpu = bundle->cpu};

    for (uint64_t reading = 0, step, flags; varint_take(&times, &step);) {
        if (!take_int32(&cpus, &record.target_cpu) || !take_task(compact, &tasks, &record.woken))
            return false;
        record.flags = varint_take(&all_flags, &flags) ? (uint8_t)flags : KERNEL_FLAGS_UNKNOWN;
        reading += step;
        stream_push(decoder->wakings, bundle_time(bundle, reading), &record, sizeof record);
    }
    return !times.size && !cpus.size && !has_tasks_left(&tasks);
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
