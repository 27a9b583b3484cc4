/* Typed messages: by their descriptors where there are any, and otherwise by field number. */
#include <inttypes.h>

#include "importers/perfetto/track_event/args/writer.h"

enum {
    MOST_REPEATED_FIELDS = 256
};

/* Counts one more of this field in the message, and returns how many came before. */
static uint32_t count_repeat(struct arg_writer *writer, size_t first_repeat, uint32_t number)
{
    for (size_t i = first_repeat; i < writer->repeats.count; i++)
        if (writer->repeats.items[i].number == number)
            return writer->repeats.items[i].count++;
    if (writer->repeats.count - first_repeat < MOST_REPEATED_FIELDS)
        vector_push(&writer->repeats, (struct repeat){number, 1});
    else
        writer->faults |= ARG_FAULT_DAMAGED;
    return 0;
}

static bool has_control_bytes(struct bytes text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] < ' ' && text.data[i] != '\t' && text.data[i] != '\n' && text.data[i] != '\r')
            return true;
    return false;
}

/* The wire format does not say which of the three it is. */
static void write_unknown_bytes(struct arg_writer *writer, struct bytes unknown)
{
    const bool may_be_text = !has_control_bytes(unknown);
    /* The tags of a message's first fields are control bytes, the line feed among them. */
    const bool starts_as_text = !unknown.size || unknown.data[0] >= ' ';

    if (!(may_be_text && starts_as_text) && wire_is_message(unknown))
        write_message(writer, 0, unknown);
    else if (may_be_text)
        write_text(writer, unknown);
    else
        write_base64(writer, unknown);
}

/* The first of a number is "field_7", and any others are "field_7_2" and so on. */
static void write_unknown_field(struct arg_writer *writer, const struct wire_field *field,
                                size_t first_repeat)
{
    writer->must_wait |= !writer->in_time_order;
    if (writer->must_wait)
        return;
    const uint32_t earlier = count_repeat(writer, first_repeat, field->number);
    const size_t outer = path_enter(writer, BYTES_LITERAL("field_"));

    writer->faults |= ARG_FAULT_UNKNOWN_FIELD;
    buffer_printf(&writer->path, "%u", field->number);
    if (earlier)
        buffer_printf(&writer->path, "_%u", earlier + 1);
    if (field->type == WIRE_BYTES)
        write_unknown_bytes(writer, field->bytes);
    else
        write_integer(writer, ARG_INT, (int64_t)field->value);
    path_leave(writer, outer);
}

/* Into `scratch`: the path without its indexes. */
static struct bytes flat_path(struct arg_writer *writer)
{
    bool in_index = false;

    writer->scratch.size = 0;
    for (size_t i = 0; i < writer->path.size; i++) {
        const uint8_t byte = writer->path.data[i];

        if (!in_index && byte != '[')
            buffer_add_byte(&writer->scratch, byte);
        in_index = byte == '[' || (in_index && byte != ']');
    }
    return buffer_bytes(&writer->scratch);
}

struct place {
    const struct schema_field *field;
    size_t outer; /* the size of the message's own path */
    uint32_t index;
};

static void enter_place(struct arg_writer *writer, const struct place *place)
{
    path_leave(writer, place->outer);
    path_enter(writer, place->field->name);
    if (place->field->repeated)
        path_enter_index(writer, place->index);
}

/* Beside "target_pid" goes "target_upid", and beside "owner", "owner_upid". */
static void write_companion(struct arg_writer *writer, const struct place *place, int64_t id,
                            enum arg_annotation annotation)
{
    struct processes *processes = writer->import->processes;
    const bool is_pid = annotation == ANNOTATION_UPID;
    const struct bytes suffix = bytes_of_text(is_pid ? "pid" : "tid");

    if (!writer_needs_time_order(writer))
        return;
    const uint32_t row =
        is_pid ? processes_find_process(processes, id) : processes_find_thread(processes, id);

    if (row == ROW_NONE)
        return;
    path_leave(writer, place->outer);
    path_enter(writer, place->field->name);
    if (bytes_end_with(place->field->name, suffix))
        writer->path.size -= suffix.size;
    else
        buffer_add_byte(&writer->path, '_');
    buffer_add_text(&writer->path, is_pid ? "upid" : "utid");
    args_annotate(writer->import->trace, flat_path(writer), annotation);
    if (place->field->repeated)
        path_enter_index(writer, place->index);
    write_integer(writer, ARG_INT, row);
}

static void write_enum(struct arg_writer *writer, schema_type enumeration, int32_t value)
{
    const string_id name = schema_value_name(&writer->schema, enumeration, value);

    /* A later descriptor may name it. Until one does it is text too, so that the key has one type. */
    writer->must_wait |= !name && !writer->in_time_order;
    writer->scratch.size = 0;
    if (name)
        buffer_add(&writer->scratch, string_get(&writer->import->trace->strings, name));
    else
        buffer_printf(&writer->scratch, "%" PRId32, value);
    write_text(writer, buffer_bytes(&writer->scratch));
}

/* An array of the names of the bits that are set, and then any that have no name, in hexadecimal. */
static void write_flags(struct arg_writer *writer, schema_type enumeration, uint64_t bits)
{
    size_t index = 0;

    for (unsigned place = 0; place < 32; place++) {
        const uint32_t bit = (uint32_t)1 << place;

        if (bits & bit && schema_value_name(&writer->schema, enumeration, (int32_t)bit)) {
            const size_t outer = path_enter_index(writer, index++);

            write_enum(writer, enumeration, (int32_t)bit);
            path_leave(writer, outer);
            bits -= bit;
        }
    }
    if (bits) {
        path_enter_index(writer, index);
        writer->scratch.size = 0;
        buffer_printf(&writer->scratch, "0x%" PRIx64, bits);
        write_text(writer, buffer_bytes(&writer->scratch));
    }
}

/* An iid means nothing outside the file, so those that can be are replaced by what they stand for. */
static bool write_interned(struct arg_writer *writer, const struct place *place, uint64_t iid)
{
    static const struct {
        const char *path_end, *name;
        enum interned_field field;
    } texts[] = {
        {"histogram_sample.name_iid", "name", INTERNED_HISTOGRAM_NAME},
        {"job_name_iid", "job_name", INTERNED_JOB_NAME},
    };
    struct source_location location;

    if (bytes_end_with(place->field->name, BYTES_LITERAL("location_iid")) &&
        sequence_interned(writer->sequence, INTERNED_SOURCE_LOCATION, iid).data) {
        path_leave(writer, place->outer);
        return write_source_location(writer, iid, &location);
    }
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (!bytes_end_with(buffer_bytes(&writer->path), bytes_of_text(texts[i].path_end)))
            continue;
        const struct bytes text = writer_interned_text(writer, texts[i].field, iid);

        if (text.data) {
            path_leave(writer, place->outer);
            write_text_as(writer, texts[i].name, text);
            return true;
        }
    }
    return false;
}

static void write_whole_number(struct arg_writer *writer, const struct place *place, uint64_t raw)
{
    const struct schema_field *field = place->field;
    const enum field_type type = field->type;
    const bool is_narrow =
        type == FIELD_INT32 || type == FIELD_SFIXED32 || type == FIELD_UINT32 || type == FIELD_FIXED32;
    const bool is_unsigned =
        type == FIELD_UINT32 || type == FIELD_FIXED32 || type == FIELD_UINT64 || type == FIELD_FIXED64;
    const uint64_t bits = is_narrow ? (uint32_t)raw : raw;
    int64_t value = is_narrow && !is_unsigned ? (int32_t)raw : (int64_t)bits;

    if (type == FIELD_SINT32 || type == FIELD_SINT64)
        value = zigzag_decode(raw);
    if (field->flags) {
        write_flags(writer, field->flags, bits);
        return;
    }
    if (bytes_end_with(field->name, BYTES_LITERAL("_iid")) && write_interned(writer, place, bits))
        return;
    write_integer(writer, is_unsigned ? ARG_UINT : ARG_INT, value);
    if (field->is_pid)
        write_companion(writer, place, value, ANNOTATION_UPID);
    if (field->is_tid)
        write_companion(writer, place, value, ANNOTATION_UTID);
}

static void write_known_value(struct arg_writer *writer, const struct schema_field *field,
                              const struct wire_field *value, size_t first_repeat)
{
    const struct place place = {field, writer->path.size,
                                field->repeated ? count_repeat(writer, first_repeat, value->number) : 0};

    enter_place(writer, &place);
    if (field->type == FIELD_MESSAGE)
        write_message(writer, field->inner, value->bytes);
    else if (field->type == FIELD_STRING)
        write_text(writer, value->bytes);
    else if (field->type == FIELD_BYTES)
        write_base64(writer, value->bytes);
    else if (field->type == FIELD_DOUBLE || field->type == FIELD_FLOAT)
        write_real(writer, wire_real(value));
    else if (field->type == FIELD_BOOL)
        write_integer(writer, ARG_BOOL, value->value != 0);
    else if (field->type == FIELD_ENUM)
        write_enum(writer, field->inner, (int32_t)value->value);
    else
        write_whole_number(writer, &place, value->value);
    path_leave(writer, place.outer);
}

static enum wire_type wire_type_of(enum field_type type)
{
    if (type == FIELD_MESSAGE || type == FIELD_STRING || type == FIELD_BYTES)
        return WIRE_BYTES;
    if (type == FIELD_DOUBLE || type == FIELD_FIXED64 || type == FIELD_SFIXED64)
        return WIRE_FIXED64;
    return type == FIELD_FLOAT || type == FIELD_FIXED32 || type == FIELD_SFIXED32 ? WIRE_FIXED32
                                                                                  : WIRE_VARINT;
}

void write_field(struct arg_writer *writer, schema_type type, const struct wire_field *field,
                 size_t first_repeat)
{
    const struct schema_field *known = schema_field(&writer->schema, type, field->number);

    if (!known || ((wire_type_of(known->type) == WIRE_BYTES) != (field->type == WIRE_BYTES) &&
                   (field->type != WIRE_BYTES || !known->repeated))) {
        write_unknown_field(writer, field, first_repeat);
    } else if (known->type == FIELD_MESSAGE && known->inner == writer->schema.debug_annotation) {
        write_annotation(writer, field->bytes);
    } else if (wire_type_of(known->type) == WIRE_BYTES) {
        write_known_value(writer, known, field, first_repeat);
    } else {
        struct wire_values values = wire_values_of(field, wire_type_of(known->type));

        while (wire_values_next(&values))
            write_known_value(writer, known, &values.item, first_repeat);
        if (values.packed.size)
            writer->faults |= ARG_FAULT_DAMAGED;
    }
}

void write_message(struct arg_writer *writer, schema_type type, struct bytes message)
{
    const size_t first_repeat = writer->repeats.count;

    if (!writer_descend(writer))
        return;
    if (type == writer->schema.debug_annotation) {
        write_annotation(writer, message);
        message.size = 0;
    } else if (!message.size) {
        write_null(writer);
    }
    for (struct wire_field field; wire_next(&message, &field);)
        write_field(writer, type, &field, first_repeat);
    writer->repeats.count = first_repeat;
    writer_ascend(writer, message);
}
