/* Events in their ordinary form: a time, a thread, and one message whose number says which event it is. */
#include <inttypes.h>
#include <stdio.h>

#include "importers/perfetto/ftrace/decoder.h"
#include "importers/perfetto/ftrace/described_events.h"

static const struct stat_info damaged = {
    "ftrace_bundle_tokenizer_errors", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Kernel events that are damaged, or lack a time or content, were skipped"};
static const struct stat_info unknown_event = {
    "ftrace_unknown_event", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Kernel events that this version cannot name are listed under their number"};

enum {
    INTERNED_KERNEL_SYMBOLS = 26
};

struct decoded {
    struct kernel_event *event;
    struct bytes texts[LAYOUT_PLACES]; /* for the places whose value is an inline text */
    bool has_text, has_unknown_fields;
    size_t array_size;
};

static void set_text(struct decoded *decoded, size_t place, struct bytes text)
{
    decoded->event->values[place] = KERNEL_INLINE_TEXT(text.size);
    decoded->texts[place] = text;
    decoded->has_text = true;
}

static bool add_element(struct decoded *decoded, struct field_layout layout, uint64_t value)
{
    if (decoded->array_size == SYSCALL_ARGUMENTS)
        return false;
    decoded->event->values[layout.place + decoded->array_size++] = (int64_t)value;
    return true;
}

static bool add_elements(struct decoded *decoded, struct field_layout layout, const struct wire_field *field)
{
    struct bytes packed = field->bytes;

    if (field->type != WIRE_BYTES)
        return add_element(decoded, layout, field->value);
    for (uint64_t value; varint_take(&packed, &value);)
        if (!add_element(decoded, layout, value))
            return false;
    return !packed.size;
}

/* False if the layout has no place for it. */
static inline bool place_field(struct decoded *decoded, const struct bundle *bundle,
                               const struct layout *layout, const struct wire_field *field)
{
    if (field->number >= layout->fields.count)
        return false;
    const struct field_layout where = layout->fields.items[field->number];

    if (where.form == FORM_ARRAY)
        return add_elements(decoded, where, field);
    if (where.form == FORM_UNKNOWN || (where.form == FORM_TEXT) != (field->type == WIRE_BYTES))
        return false;
    const struct bytes text =
        where.form == FORM_SYMBOL
            ? sequence_interned_text(&bundle->sequence, INTERNED_KERNEL_SYMBOLS, field->value)
            : field->bytes;
    if (where.form == FORM_TEXT)
        set_text(decoded, where.place, text);
    else if (text.data)
        set_text(decoded, where.other_place, text);
    else
        decoded->event->values[where.place] =
            where.form == FORM_INT32 ? (int32_t)field->value : (int64_t)field->value;
    return true;
}

static void describe_by_number(struct decoder *decoder, struct decoded *decoded,
                               const struct wire_field *field)
{
    char name[32];

    if (!decoded->has_unknown_fields)
        decoder->described.size = 0;
    decoded->has_unknown_fields = true;
    snprintf(name, sizeof name, "field_%" PRIu32, field->number);
    if (field->type == WIRE_BYTES)
        described_add_text(&decoder->described, bytes_of_text(name), field->bytes);
    else
        described_add_number(&decoder->described, bytes_of_text(name), ARG_INT, (int64_t)field->value);
}

static bool holds_text(const struct decoded *decoded, const struct layout *layout, size_t place)
{
    return layout->places.items[place].kind == ARG_STRING && decoded->event->values[place] != CELL_NULL;
}

static void push_described(struct decoder *decoder, int64_t ts, struct kernel_event *event,
                           struct bytes encoded)
{
    event->value_count = 0;
    stream_push_parts(decoder->described_events, ts, bytes_of(event, sizeof *event), encoded);
}

/* Adds the known fields to the unknown ones. */
static void push_with_names(struct decoder *decoder, int64_t ts, struct decoded *decoded,
                            const struct layout *layout)
{
    described_add_name(&decoder->described, layout->name);
    for (size_t i = 0; i < layout->place_count; i++) {
        const struct place_name *place = &layout->places.items[i];

        if (holds_text(decoded, layout, i))
            described_add_text(&decoder->described, place->name, decoded->texts[i]);
        else if (decoded->event->values[i] != CELL_NULL)
            described_add_number(&decoder->described, place->name, place->kind, decoded->event->values[i]);
    }
    push_described(decoder, ts, decoded->event, buffer_bytes(&decoder->described));
}

static void push_decoded(struct decoder *decoder, struct stream *events, int64_t ts,
                         const struct decoded *decoded, const struct layout *layout)
{
    decoder->texts.size = 0;
    for (size_t i = 0; decoded->has_text && i < layout->place_count; i++)
        if (holds_text(decoded, layout, i))
            buffer_add(&decoder->texts, decoded->texts[i]);
    stream_push_parts(events, ts, bytes_of(decoded->event, kernel_event_size(layout->place_count)),
                      buffer_bytes(&decoder->texts));
}

static inline bool read_fields(struct decoder *decoder, const struct bundle *bundle, struct decoded *decoded,
                               const struct layout *layout, struct bytes fields)
{
    decoded->event->type = layout->type;
    decoded->event->value_count = layout->place_count;
    decoded->has_text = decoded->has_unknown_fields = false;
    decoded->array_size = 0;
    for (size_t i = 0; i < layout->place_count; i++)
        decoded->event->values[i] = CELL_NULL;
    for (struct wire_field field; wire_next(&fields, &field);)
        if (!place_field(decoded, bundle, layout, &field))
            describe_by_number(decoder, decoded, &field);
    return !fields.size;
}

static bool decode_content(struct decoder *decoder, const struct bundle *bundle, int64_t ts,
                           struct decoded *decoded, const struct wire_field *content)
{
    const struct layout *layout = layouts_find(&decoder->layouts, content->number);
    struct layout numbered;
    char name[32];

    if (content->number == EVENT_GENERIC) {
        push_described(decoder, ts, decoded->event, content->bytes);
        return true;
    }
    if (!layout) {
        snprintf(name, sizeof name, "event_%" PRIu32, content->number);
        numbered = (struct layout){.name = bytes_of_text(name)};
        layout = &numbered;
        decoder->described.size = 0;
        stats_add_indexed(decoder->trace, &unknown_event, content->number, 1);
    }
    if (!read_fields(decoder, bundle, decoded, layout, content->bytes))
        return false;
    if (decoded->has_unknown_fields || layout == &numbered)
        push_with_names(decoder, ts, decoded, layout);
    else
        push_decoded(decoder, bundle->events, ts, decoded, layout);
    return true;
}

void decode_plain_event(struct decoder *decoder, const struct bundle *bundle, struct bytes encoded)
{
    union event_room room;
    struct decoded decoded;
    struct wire_field content = {0};
    uint64_t reading = 0;
    bool has_time = false;

    decoded.event = &room.event;
    room.event = (struct kernel_event){.cpu = bundle->cpu, .flags = KERNEL_FLAGS_UNKNOWN};
    for (struct wire_field field; wire_next(&encoded, &field);) {
        if (field.number == EVENT_TIME) {
            reading = has_time ? reading : field.value; /* the survey went by the first */
            has_time = true;
        } else if (field.number == EVENT_TID) {
            room.event.tid = MAX_OF((int32_t)field.value, KERNEL_TID_ON_CPU + 1);
        } else if (field.number == EVENT_FLAGS) {
            room.event.flags = (uint8_t)field.value;
        } else if (field.type == WIRE_BYTES) {
            content = field;
        }
    }
    if (encoded.size || !has_time || !content.number ||
        !decode_content(decoder, bundle, bundle_time(bundle, reading), &decoded, &content))
        stats_add(decoder->trace, &damaged, 1);
}
