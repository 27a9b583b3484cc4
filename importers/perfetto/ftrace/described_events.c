#include "importers/perfetto/ftrace/described_events.h"

#include "importers/common/wire.h"
#include "importers/perfetto/ftrace/layouts.h"

static const struct stat_info too_many_fields = {
    "ftrace_event_too_many_fields", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Fields past the 255th of a kind of kernel event were skipped"};
static const struct stat_info too_many_types = {
    "ftrace_too_many_event_names", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Kernel events past the limit on different names were skipped"};
static const struct stat_info damaged = {
    "ftrace_generic_event_errors", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Self-describing kernel events were damaged, and are read up to the damage"};

enum {
    EVENT_NAME = 1,
    EVENT_FIELD = 2,
    FIELD_NAME = 1,
    FIELD_TEXT = 3,
    FIELD_INT = 4,
    FIELD_UINT = 5
};

void described_add_name(struct buffer *event, struct bytes name)
{
    wire_add_bytes(event, EVENT_NAME, name);
}

static void add_field(struct buffer *event, struct bytes name, const struct wire_field *value)
{
    const size_t start = wire_begin_message(event, EVENT_FIELD);

    wire_add_bytes(event, FIELD_NAME, name);
    wire_add_field(event, value);
    wire_end_message(event, start);
}

void described_add_number(struct buffer *event, struct bytes field, enum arg_kind kind, int64_t value)
{
    const struct wire_field number = {.number = kind == ARG_INT ? FIELD_INT : FIELD_UINT,
                                      .value = (uint64_t)value};
    add_field(event, field, &number);
}

void described_add_text(struct buffer *event, struct bytes field, struct bytes text)
{
    add_field(event, field, &(struct wire_field){.number = FIELD_TEXT, .type = WIRE_BYTES, .bytes = text});
}

static struct bytes name_of(struct bytes event)
{
    for (struct wire_field field; wire_next(&event, &field);)
        if (field.number == EVENT_NAME && field.bytes.size)
            return field.bytes;
    return BYTES_LITERAL("generic");
}

static bool read_field(struct import *import, struct kernel_event *event, struct bytes encoded)
{
    struct trace *trace = import->trace;
    struct bytes name = {0};
    enum arg_kind kind = ARG_NULL;
    int64_t value = 0;

    for (struct wire_field part; wire_next(&encoded, &part);) {
        if (part.number == FIELD_NAME) {
            name = part.bytes;
        } else if (part.number == FIELD_TEXT) {
            kind = ARG_STRING;
            value = string_intern(&trace->strings, part.bytes);
        } else if (part.number == FIELD_INT || part.number == FIELD_UINT) {
            kind = part.number == FIELD_INT ? ARG_INT : ARG_UINT;
            value = (int64_t)part.value;
        }
    }
    if (kind == ARG_NULL)
        return !encoded.size;
    uint32_t place = event_field_find(trace, event->type, name, kind);

    if (place == ROW_NONE && trace->event_fields.types.items[event->type].fields.count < LAYOUT_PLACES)
        place = kernel_add_field(import->kernel, event->type, name, kind);
    if (place >= LAYOUT_PLACES) {
        stats_add(trace, &too_many_fields, 1);
        return true;
    }
    while (event->value_count <= place)
        event->values[event->value_count++] = CELL_NULL;
    event->values[place] = value;
    return !encoded.size;
}

static void add_event(void *context, int64_t ts, const void *record, size_t size)
{
    struct import *import = context;
    struct bytes encoded = bytes_drop(bytes_of(record, size), sizeof(struct kernel_event));
    const struct bytes name = name_of(encoded);
    union event_room named;
    bool is_whole = true;

    memcpy(&named.event, record, sizeof named.event);
    named.event.type = event_type_find(import->trace, name);
    if (named.event.type == ROW_NONE && import->trace->event_fields.types.count >= EVENT_TYPE_LIMIT) {
        stats_add(import->trace, &too_many_types, 1);
        return;
    }
    if (named.event.type == ROW_NONE)
        named.event.type = kernel_add_type(import->kernel, name);
    for (struct wire_field field; wire_next(&encoded, &field);)
        if (field.number == EVENT_FIELD)
            is_whole &= read_field(import, &named.event, field.bytes);
    if (!is_whole || encoded.size)
        stats_add(import->trace, &damaged, 1);
    kernel_add_event(import->kernel, ts, &named.event);
}

struct stream *described_add_stream(struct import *import)
{
    return sorter_add_stream(import->sorter, add_event, import);
}
