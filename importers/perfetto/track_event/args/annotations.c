/* Debug annotations: named values of any shape, which need no descriptors. */
#include "importers/json/args.h"
#include "importers/perfetto/track_event/args/writer.h"

enum annotation_field {
    ANNOTATION_NAME_IID = 1,
    ANNOTATION_BOOL = 2,
    ANNOTATION_UINT = 3,
    ANNOTATION_INT = 4,
    ANNOTATION_DOUBLE = 5,
    ANNOTATION_STRING = 6,
    ANNOTATION_POINTER = 7,
    ANNOTATION_NESTED = 8,
    ANNOTATION_JSON = 9,
    ANNOTATION_NAME = 10,
    ANNOTATION_DICT_ENTRY = 11,
    ANNOTATION_ARRAY_VALUE = 12,
    ANNOTATION_TYPE_NAME_IID = 13,
    ANNOTATION_MESSAGE = 14,
    ANNOTATION_TYPE_NAME = 16,
    ANNOTATION_STRING_IID = 17,
};

/* The older form of nesting, whose dictionaries list their keys apart from their values. */
enum nested_field {
    NESTED_DICT_KEY = 2,
    NESTED_DICT_VALUE = 3,
    NESTED_ARRAY_VALUE = 4,
    NESTED_INT = 5,
    NESTED_DOUBLE = 6,
    NESTED_BOOL = 7,
    NESTED_STRING = 8,
};

typedef void value_writer(struct arg_writer *writer, struct bytes encoded);

/* An item that gives no args takes no index. */
static void write_item(struct arg_writer *writer, value_writer *write, struct bytes item, size_t *index)
{
    const size_t outer = path_enter_index(writer, *index);
    const size_t written = writer->set.size;

    write(writer, item);
    *index += writer->set.size > written;
    path_leave(writer, outer);
}

static void write_nested(struct arg_writer *writer, struct bytes nested);

static void write_nested_entry(struct arg_writer *writer, struct bytes *keys, struct bytes value)
{
    for (struct wire_field key; wire_next(keys, &key);)
        if (key.number == NESTED_DICT_KEY) {
            const size_t outer = path_enter_label(writer, key.bytes);

            write_nested(writer, value);
            path_leave(writer, outer);
            return;
        }
    writer->faults |= ARG_FAULT_DAMAGED;
}

static void write_nested(struct arg_writer *writer, struct bytes nested)
{
    struct bytes keys = nested;
    size_t index = 0;

    if (!writer_descend(writer))
        return;
    for (struct wire_field field; wire_next(&nested, &field);) {
        if (field.number == NESTED_DICT_VALUE)
            write_nested_entry(writer, &keys, field.bytes);
        else if (field.number == NESTED_ARRAY_VALUE)
            write_item(writer, write_nested, field.bytes, &index);
        else if (field.number == NESTED_INT)
            write_integer(writer, ARG_INT, (int64_t)field.value);
        else if (field.number == NESTED_DOUBLE)
            write_real(writer, wire_real(&field));
        else if (field.number == NESTED_BOOL)
            write_integer(writer, ARG_BOOL, field.value != 0);
        else if (field.number == NESTED_STRING)
            write_text(writer, field.bytes);
    }
    writer_ascend(writer, nested);
}

/* A name is given as text or by iid. NULL data if neither is there. */
static struct bytes find_name(struct arg_writer *writer, struct bytes annotation, uint32_t as_text,
                              uint32_t as_iid, enum interned_field interned)
{
    for (struct wire_field field; wire_next(&annotation, &field);) {
        if (field.number == as_text)
            return field.bytes;
        if (field.number == as_iid && field.value)
            return writer_interned_text(writer, interned, field.value);
    }
    return bytes_of(NULL, 0);
}

static schema_type find_type(struct arg_writer *writer, struct bytes annotation)
{
    return schema_type_named(&writer->schema, find_name(writer, annotation, ANNOTATION_TYPE_NAME,
                                                        ANNOTATION_TYPE_NAME_IID, INTERNED_TYPE_NAME));
}

/* `encoded` is the size of the key, the key, and the JSON. What is not JSON after all stays as text. */
static void decode_json(const struct trace *trace, struct bytes encoded, struct arg_list *list)
{
    uint64_t key_size = 0;

    (void)trace;
    varint_take(&encoded, &key_size);
    const struct bytes key = bytes_take(encoded, key_size);
    const struct bytes json = bytes_drop(encoded, key_size);

    if (!json_flatten(json, key, list))
        arg_list_add(list, (struct arg){.key = key, .kind = ARG_STRING, .text = json});
}

static void write_json(struct arg_writer *writer, struct bytes json)
{
    writer->scratch.size = 0;
    buffer_add_varint(&writer->scratch, writer->path.size);
    buffer_add(&writer->scratch, buffer_bytes(&writer->path));
    buffer_add(&writer->scratch, json);
    args_add_deferred(writer->import->trace, &writer->set, decode_json, buffer_bytes(&writer->scratch));
}

static void write_plain_value(struct arg_writer *writer, const struct wire_field *field)
{
    switch (field->number) {
    case ANNOTATION_BOOL:
        write_integer(writer, ARG_BOOL, field->value != 0);
        break;
    case ANNOTATION_UINT:
        write_integer(writer, ARG_UINT, (int64_t)field->value);
        break;
    case ANNOTATION_INT:
        write_integer(writer, ARG_INT, (int64_t)field->value);
        break;
    case ANNOTATION_POINTER:
        write_integer(writer, ARG_POINTER, (int64_t)field->value);
        break;
    case ANNOTATION_DOUBLE:
        write_real(writer, wire_real(field));
        break;
    case ANNOTATION_STRING:
        write_text(writer, field->bytes);
        break;
    case ANNOTATION_STRING_IID: {
        const struct bytes text = writer_interned_text(writer, INTERNED_STRING_VALUE, field->value);

        if (text.data)
            write_text(writer, text);
        break;
    }
    case ANNOTATION_JSON:
        write_json(writer, field->bytes);
        break;
    default:
        break;
    }
}

static void write_value(struct arg_writer *writer, struct bytes annotation)
{
    struct bytes rest = annotation;
    struct bytes message = {0};
    size_t index = 0;

    if (!writer_descend(writer))
        return;
    for (struct wire_field field; wire_next(&rest, &field);) {
        if (field.number == ANNOTATION_DICT_ENTRY)
            write_annotation(writer, field.bytes);
        else if (field.number == ANNOTATION_ARRAY_VALUE)
            write_item(writer, write_value, field.bytes, &index);
        else if (field.number == ANNOTATION_NESTED)
            write_nested(writer, field.bytes);
        else if (field.number == ANNOTATION_MESSAGE)
            message = field.bytes;
        else
            write_plain_value(writer, &field);
    }
    if (message.data)
        write_message(writer, find_type(writer, annotation), message);
    writer_ascend(writer, rest);
}

void write_annotation(struct arg_writer *writer, struct bytes annotation)
{
    const struct bytes name =
        find_name(writer, annotation, ANNOTATION_NAME, ANNOTATION_NAME_IID, INTERNED_ANNOTATION_NAME);
    const size_t outer = path_enter_label(writer, name.data ? name : BYTES_LITERAL("unnamed"));

    write_value(writer, annotation);
    path_leave(writer, outer);
}
