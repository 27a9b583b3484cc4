#include "importers/perfetto/track_event/args/writer.h"

#include <resolv.h>

enum {
    /* Each key repeats those around it, so long ones would multiply. */
    LONGEST_PATH = 4096,
    /* An array makes a key for each element, at a cost of a byte or two in the file. */
    LONG_KEY = 256,
    MOST_LONG_KEY_BYTES = 32 << 20,
};

enum location_field {
    LOCATION_FILE = 2,
    LOCATION_FUNCTION = 3,
    LOCATION_LINE = 4
};

void writer_begin_set(struct arg_writer *writer)
{
    writer->must_wait = writer->depends_on_time = false;
    writer->faults = 0;
    writer->set.size = writer->repeats.count = writer->waiting.count = writer->waiting_bytes.size = 0;
}

arg_set_id writer_store_set(struct arg_writer *writer)
{
    struct trace *trace = writer->import->trace;
    const struct bytes set = buffer_bytes(&writer->set);
    struct bytes texts = buffer_bytes(&writer->waiting_bytes);
    struct buffer *whole = &writer->scratch;
    size_t done = 0;

    whole->size = 0;
    for (size_t i = 0; i < writer->waiting.count; i++) {
        const struct waiting_text *text = &writer->waiting.items[i];

        buffer_add(whole, bytes_drop(bytes_take(set, text->place), done));
        args_add_string(
            whole, text->key, ARG_STRING,
            string_intern_expected(&trace->strings, bytes_take(texts, text->size), text->expected));
        texts = bytes_drop(texts, text->size);
        done = text->place + 1;
    }
    buffer_add(whole, bytes_drop(set, done));
    return args_store(trace, whole);
}

void writer_free(struct arg_writer *writer)
{
    schema_free(&writer->schema);
    buffer_free(&writer->set);
    vector_free(&writer->waiting);
    buffer_free(&writer->waiting_bytes);
    buffer_free(&writer->path);
    buffer_free(&writer->scratch);
    vector_free(&writer->repeats);
}

size_t path_enter(struct arg_writer *writer, struct bytes name)
{
    const size_t former_size = writer->path.size;

    if (former_size)
        buffer_add_byte(&writer->path, '.');
    buffer_add(&writer->path, bytes_take(name, LONGEST_PATH));
    return former_size;
}

size_t path_enter_index(struct arg_writer *writer, size_t index)
{
    const size_t former_size = writer->path.size;

    if (index < 10)
        buffer_add(&writer->path, bytes_of((const char[]){'[', (char)('0' + index), ']'}, 3));
    else
        buffer_printf(&writer->path, "[%zu]", index);
    return former_size;
}

size_t path_enter_label(struct arg_writer *writer, struct bytes label)
{
    const size_t former_size = path_enter(writer, label);

    for (size_t i = former_size + (former_size > 0); i < writer->path.size; i++) {
        uint8_t *byte = &writer->path.data[i];

        if (*byte == '.' || *byte == '[' || *byte == ']')
            *byte = '_';
    }
    return former_size;
}

bool writer_descend(struct arg_writer *writer)
{
    if (writer->depth >= LIMIT_NESTING || writer->path.size > LONGEST_PATH) {
        writer->faults |= ARG_FAULT_TOO_DEEP;
        return false;
    }
    writer->depth++;
    return true;
}

void writer_ascend(struct arg_writer *writer, struct bytes rest)
{
    writer->depth--;
    if (rest.size)
        writer->faults |= ARG_FAULT_DAMAGED;
}

bool writer_needs_time_order(struct arg_writer *writer)
{
    writer->depends_on_time = true;
    writer->must_wait |= !writer->in_time_order;
    return writer->in_time_order;
}

static bool find_key(struct arg_writer *writer, arg_key *key)
{
    struct trace *trace = writer->import->trace;
    const struct bytes path = buffer_bytes(&writer->path);

    if (path.size > LONG_KEY && string_find(&trace->args.keys, path) == STRING_NONE) {
        if (writer->long_key_bytes >= MOST_LONG_KEY_BYTES) {
            writer->faults |= ARG_FAULT_TOO_DEEP;
            return false;
        }
        writer->long_key_bytes += path.size;
    }
    *key = arg_key_intern(trace, path);
    return true;
}

void write_null(struct arg_writer *writer)
{
    arg_key key;

    if (find_key(writer, &key))
        args_add_null(&writer->set, key);
}

void write_integer(struct arg_writer *writer, enum arg_kind kind, int64_t value)
{
    arg_key key;

    if (find_key(writer, &key))
        args_add_integer(&writer->set, key, kind, value);
}

void write_real(struct arg_writer *writer, double value)
{
    arg_key key;

    if (find_key(writer, &key))
        args_add_real(&writer->set, key, value);
}

void write_text(struct arg_writer *writer, struct bytes text)
{
    arg_key key;

    /* Some writers count a C string's terminator as part of it. */
    if (text.size && memchr(text.data, '\0', text.size) == text.data + text.size - 1)
        text.size--;
    if (!find_key(writer, &key))
        return;
    vector_push(&writer->waiting,
                (struct waiting_text){writer->set.size, text.size, key,
                                      string_expect(&writer->import->trace->strings, text)});
    buffer_add(&writer->waiting_bytes, text);
    buffer_add_byte(&writer->set, 0);
}

void write_base64(struct arg_writer *writer, struct bytes binary)
{
    const size_t room = (binary.size / 3 + 1) * 4 + 1;

    writer->scratch.size = 0;
    char *text = (char *)buffer_room(&writer->scratch, room);
    const int size = b64_ntop(binary.data, binary.size, text, room);

    write_text(writer, bytes_of(text, (size_t)size));
}

void write_text_as(struct arg_writer *writer, const char *name, struct bytes text)
{
    const size_t outer = path_enter(writer, bytes_of_text(name));

    write_text(writer, text);
    path_leave(writer, outer);
}

struct bytes writer_interned_text(struct arg_writer *writer, enum interned_field field, uint64_t iid)
{
    const struct bytes text = sequence_interned_text(writer->sequence, field, iid);

    if (!text.data)
        writer->faults |= ARG_FAULT_UNKNOWN_IID;
    return text;
}

/* With forward slashes, so that one query serves traces from any system. */
static void write_file_name(struct arg_writer *writer, struct bytes file)
{
    writer->scratch.size = 0;
    for (size_t i = 0; i < file.size; i++)
        buffer_add_byte(&writer->scratch, file.data[i] == '\\' ? '/' : file.data[i]);
    write_text_as(writer, "file_name", buffer_bytes(&writer->scratch));
}

bool write_source_location(struct arg_writer *writer, uint64_t iid, struct source_location *location)
{
    struct bytes entry = sequence_interned(writer->sequence, INTERNED_SOURCE_LOCATION, iid);

    *location = (struct source_location){0};
    if (!entry.data) {
        writer->faults |= ARG_FAULT_UNKNOWN_IID;
        return false;
    }
    for (struct wire_field field; wire_next(&entry, &field);) {
        if (field.number == LOCATION_FILE) {
            location->file = field.bytes;
        } else if (field.number == LOCATION_FUNCTION) {
            location->function = field.bytes;
        } else if (field.number == LOCATION_LINE) {
            location->has_line = true;
            location->line = (uint32_t)field.value;
        }
    }
    write_file_name(writer, location->file);
    write_text_as(writer, "function_name", location->function);
    if (location->has_line) {
        const size_t outer = path_enter(writer, BYTES_LITERAL("line_number"));

        write_integer(writer, ARG_UINT, location->line);
        path_leave(writer, outer);
    }
    return true;
}
