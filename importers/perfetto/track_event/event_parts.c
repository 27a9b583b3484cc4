#include "importers/perfetto/track_event/event_parts.h"

enum legacy_field {
    LEGACY_NAME_IID = 1,
    LEGACY_PHASE = 2,
    LEGACY_DURATION = 3,
    LEGACY_THREAD_DURATION = 4,
    LEGACY_UNSCOPED_ID = 6,
    LEGACY_ID_SCOPE = 7,
    LEGACY_BIND_ID = 8,
    LEGACY_LOCAL_ID = 10,
    LEGACY_GLOBAL_ID = 11,
    LEGACY_BIND_TO_ENCLOSING = 12,
    LEGACY_FLOW_DIRECTION = 13,
    LEGACY_INSTANT_SCOPE = 14,
    LEGACY_INSTRUCTION_DELTA = 15,
    LEGACY_PID = 18,
    LEGACY_TID = 19,
};

static inline void add_extra_value(struct extra_values *extras, double value)
{
    if (extras->count < MOST_EXTRA_COUNTERS)
        extras->values[extras->count] = value;
    extras->count++;
}

static void add_extra_track(struct track_events *module, struct counter_tracks *own, uint64_t uuid)
{
    if (own->count < MOST_EXTRA_COUNTERS)
        own->tracks[own->count++] = event_tracks_by_uuid(&module->tracks, uuid);
}

static inline void add_flow(struct track_events *module, enum flow_role role, uint64_t id)
{
    buffer_add_byte(&module->flows, (uint8_t)role);
    buffer_add(&module->flows, bytes_of(&id, sizeof id));
}

/* One number of a repeated field. */
__attribute__((always_inline)) static inline void
add_item(struct track_events *module, struct event_parts *parts, const struct wire_field *item)
{
    if (item->number == EVENT_EXTRA_WHOLE)
        add_extra_value(&parts->wholes, (double)(int64_t)item->value);
    else if (item->number == EVENT_FLOW || item->number == EVENT_OLD_FLOW)
        add_flow(module, FLOW_GOES_ON, item->value);
    else if (item->number == EVENT_FLOW_END || item->number == EVENT_OLD_FLOW_END)
        add_flow(module, FLOW_ENDS, item->value);
    else if (item->number == EVENT_EXTRA_REAL)
        add_extra_value(&parts->reals, wire_real(item));
    else if (item->number == EVENT_EXTRA_WHOLE_TRACK)
        add_extra_track(module, &parts->wholes.own_tracks, item->value);
    else
        add_extra_track(module, &parts->reals.own_tracks, item->value);
}

static bool add_packed_items(struct track_events *module, struct event_parts *parts, struct wire_field field)
{
    const bool is_fixed =
        field.number == EVENT_FLOW || field.number == EVENT_FLOW_END || field.number == EVENT_EXTRA_REAL;
    struct wire_values values = wire_values_of(&field, is_fixed ? WIRE_FIXED64 : WIRE_VARINT);

    while (wire_values_next(&values))
        add_item(module, parts, &values.item);
    return !values.packed.size;
}

/* Fields of one use nearly always lie together, and then need no copy. */
static inline void gather(struct bytes *gathered, struct buffer *copy, const uint8_t *start,
                          const uint8_t *end)
{
    const struct bytes field = bytes_of(start, (size_t)(end - start));

    if (!gathered->size) {
        *gathered = field;
    } else if (gathered->data != copy->data && gathered->data + gathered->size == start) {
        gathered->size += field.size;
    } else {
        if (gathered->data != copy->data) {
            copy->size = 0;
            buffer_add(copy, *gathered);
        }
        buffer_add(copy, field);
        *gathered = buffer_bytes(copy);
    }
}

bool split_event(struct track_events *module, struct bytes encoded, struct event_parts *parts)
{
    uint64_t present = 0;
    struct wire_field field;

    parts->wholes.count = parts->wholes.own_tracks.count = 0;
    parts->reals.count = parts->reals.own_tracks.count = 0;
    parts->categories = parts->args = bytes_of(NULL, 0);
    module->flows.size = 0;
    for (const uint8_t *start = encoded.data; wire_next(&encoded, &field); start = encoded.data) {
        switch (field.number) {
        case EVENT_TYPE:
        case EVENT_NAME_IID:
        case EVENT_TRACK_UUID:
        case EVENT_TIME:
        case EVENT_TIME_DELTA:
        case EVENT_THREAD_TIME:
        case EVENT_THREAD_TIME_DELTA:
        case EVENT_INSTRUCTIONS:
        case EVENT_INSTRUCTIONS_DELTA:
            parts->numbers[field.number] = field.value;
            break;
        case EVENT_CATEGORY_IID:
        case EVENT_CATEGORY:
            gather(&parts->categories, &module->categories, start, encoded.data);
            break;
        case EVENT_NAME:
            parts->name = field.bytes;
            break;
        case EVENT_LEGACY:
            parts->legacy = field.bytes;
            break;
        case EVENT_WHOLE_VALUE:
            parts->value = (double)(int64_t)field.value;
            break;
        case EVENT_REAL_VALUE:
            parts->value = wire_real(&field);
            break;
        case EVENT_EXTRA_WHOLE:
        case EVENT_EXTRA_REAL:
        case EVENT_EXTRA_WHOLE_TRACK:
        case EVENT_EXTRA_REAL_TRACK:
        case EVENT_FLOW:
        case EVENT_FLOW_END:
        case EVENT_OLD_FLOW:
        case EVENT_OLD_FLOW_END:
            if (field.type != WIRE_BYTES)
                add_item(module, parts, &field);
            else if (!add_packed_items(module, parts, field))
                return false;
            break;
        default:
            gather(&parts->args, &module->arg_fields, start, encoded.data);
            continue;
        }
        present |= FIELD_BIT(field.number);
    }
    parts->present = present;
    return !encoded.size;
}

static void set_id(struct legacy_event *legacy, enum legacy_id_kind kind, uint64_t id)
{
    legacy->id_kind = (uint8_t)kind;
    legacy->id = id;
}

bool split_legacy_event(struct track_events *module, struct bytes encoded, struct legacy_event *legacy,
                        struct legacy_overrides *overrides)
{
    legacy->duration = legacy->thread_duration = legacy->instruction_delta = CELL_NULL;
    for (struct wire_field field; wire_next(&encoded, &field);) {
        switch (field.number) {
        case LEGACY_NAME_IID:
            overrides->name_iid = field.value;
            break;
        case LEGACY_PID:
            overrides->has_pid = true;
            overrides->pid = (uint32_t)field.value;
            break;
        case LEGACY_TID:
            overrides->has_tid = true;
            overrides->tid = (uint32_t)field.value;
            break;
        case LEGACY_PHASE:
            legacy->phase = (uint8_t)field.value;
            break;
        case LEGACY_DURATION:
            legacy->duration = time_multiply((int64_t)field.value, NS_PER_US);
            break;
        case LEGACY_THREAD_DURATION:
            legacy->thread_duration = time_multiply((int64_t)field.value, NS_PER_US);
            break;
        case LEGACY_INSTRUCTION_DELTA:
            legacy->instruction_delta = (int64_t)field.value;
            break;
        case LEGACY_UNSCOPED_ID:
            set_id(legacy, LEGACY_ID_UNSCOPED, field.value);
            break;
        case LEGACY_LOCAL_ID:
            set_id(legacy, LEGACY_ID_LOCAL, field.value);
            break;
        case LEGACY_GLOBAL_ID:
            set_id(legacy, LEGACY_ID_GLOBAL, field.value);
            break;
        case LEGACY_ID_SCOPE:
            legacy->id_scope = string_intern(&module->import->trace->strings, field.bytes);
            break;
        case LEGACY_BIND_ID:
            legacy->has_bind_id = true;
            legacy->bind_id = field.value;
            break;
        case LEGACY_BIND_TO_ENCLOSING:
            legacy->binds_to_enclosing = field.value != 0;
            break;
        case LEGACY_FLOW_DIRECTION:
            legacy->flow_direction = (uint8_t)field.value;
            break;
        case LEGACY_INSTANT_SCOPE:
            legacy->instant_scope = (uint8_t)field.value;
            break;
        default:
            break;
        }
    }
    return !encoded.size;
}
