#include "importers/redact/filter.h"

#include "importers/allowed_track.pb-c.h"
#include "model/limits.h"

enum {
    FIELD_BITS = 64
};

static const struct {
    const ProtobufCMessageDescriptor *message;
    uint32_t field, kind;
} referring_fields[] = {
    {&allowed__track_event__descriptor, 3, 1},              /* category_iids */
    {&allowed__track_event__descriptor, 10, 2},             /* name_iid */
    {&allowed__track_event__descriptor, 34, 4},             /* source_location_iid */
    {&allowed__track_event__descriptor, 54, 43},            /* correlation_id_str_iid */
    {&allowed__legacy_event__descriptor, 1, 2},             /* name_iid */
    {&allowed__annotation__descriptor, 1, 3},               /* name_iid */
    {&allowed__annotation__descriptor, 17, 29},             /* string_value_iid */
    {&allowed__task_execution__descriptor, 1, 4},           /* posted_from_iid */
    {&allowed__log_message__descriptor, 1, 4},              /* source_location_iid */
    {&allowed__log_message__descriptor, 2, 20},             /* body_iid */
    {&allowed__chrome_histogram_sample__descriptor, 4, 25}, /* name_iid */
    {&allowed__chrome_message_pump__descriptor, 2, 4},      /* io_handler_location_iid */
};

static void note_references(struct filter *filter, const ProtobufCMessageDescriptor *list,
                            const struct wire_field *field)
{
    for (size_t i = 0; i < COUNT_OF(referring_fields); i++) {
        if (referring_fields[i].message != list || referring_fields[i].field != field->number)
            continue;
        struct reference reference = {referring_fields[i].kind, field->value};
        if (field->type == WIRE_VARINT)
            vector_push(&filter->references, reference);
        for (struct bytes packed = field->bytes; varint_take(&packed, &reference.iid);)
            vector_push(&filter->references, reference);
    }
}

static enum wire_type wire_type_of(ProtobufCType type)
{
    switch (type) {
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return WIRE_BYTES;
    case PROTOBUF_C_TYPE_DOUBLE:
    case PROTOBUF_C_TYPE_FIXED64:
        return WIRE_FIXED64;
    case PROTOBUF_C_TYPE_FLOAT:
        return WIRE_FIXED32;
    default:
        return WIRE_VARINT;
    }
}

static bool has_declared_form(const ProtobufCFieldDescriptor *declared, const struct wire_field *field)
{
    return field->type == wire_type_of(declared->type) ||
           (field->type == WIRE_BYTES && declared->flags & PROTOBUF_C_FIELD_FLAG_PACKED);
}

static void copy_fields(struct filter *filter, const ProtobufCMessageDescriptor *list, struct bytes message,
                        uint64_t handled, unsigned depth);

static bool copy_field(struct filter *filter, const ProtobufCMessageDescriptor *list,
                       const struct wire_field *field, unsigned depth)
{
    const ProtobufCFieldDescriptor *declared = protobuf_c_message_descriptor_get_field(list, field->number);

    if (!declared || !has_declared_form(declared, field) || depth > LIMIT_NESTING)
        return false;
    if (declared->type == PROTOBUF_C_TYPE_MESSAGE) {
        const size_t start = wire_begin_message(&filter->out, field->number);

        copy_fields(filter, declared->descriptor, field->bytes, 0, depth + 1);
        wire_end_message(&filter->out, start);
        return true;
    }
    wire_add_field(&filter->out, field);
    if (filter->notes_references)
        note_references(filter, list, field);
    return true;
}

static void copy_fields(struct filter *filter, const ProtobufCMessageDescriptor *list, struct bytes message,
                        uint64_t handled, unsigned depth)
{
    for (struct wire_field field; wire_next(&message, &field);)
        if (field.number >= FIELD_BITS || !(handled & FIELD_BIT(field.number)))
            filter->unlisted += !copy_field(filter, list, &field, depth);
    filter->met_damage |= message.size != 0;
}

bool filter_field(struct filter *filter, const ProtobufCMessageDescriptor *list,
                  const struct wire_field *field)
{
    return copy_field(filter, list, field, 0);
}

void filter_fields(struct filter *filter, const ProtobufCMessageDescriptor *list, struct bytes message,
                   uint64_t handled)
{
    copy_fields(filter, list, message, handled, 0);
}

void filter_message(struct filter *filter, const ProtobufCMessageDescriptor *list,
                    const struct wire_field *field)
{
    const size_t start = wire_begin_message(&filter->out, field->number);

    copy_fields(filter, list, field->bytes, 0, 0);
    wire_end_message(&filter->out, start);
}
