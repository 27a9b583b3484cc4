#include "tests/kernel/script.h"

#include "importers/perfetto/ftrace/families.h"

static const ProtobufCFieldDescriptor *find_event(const char *name)
{
    const ProtobufCFieldDescriptor *event = NULL;

    for (size_t i = 0; ftrace_families[i] && !event; i++)
        event = protobuf_c_message_descriptor_get_field_by_name(ftrace_families[i], name);
    if (!event)
        fail_msg("no event is called %s", name);
    return memory_checked((void *)event);
}

/* Replaces the name of each field by its number. */
static void add_fields(struct buffer *notation, const ProtobufCMessageDescriptor *shape, char *rest)
{
    while (rest && *rest) {
        const char *name = strsep(&rest, "=");
        const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field_by_name(shape, name);

        if (!field || !rest) {
            fail_msg("%s has no field %s", shape->name, name);
            return;
        }
        const size_t size = *rest == '\'' ? strcspn(rest + 1, "'") + 2 : strcspn(rest, " ");

        buffer_printf(notation, "%u:%.*s ", field->id, (int)size, rest);
        rest += size + strspn(rest + size, " ");
    }
}

static void encode_event(struct buffer *out, char *line)
{
    const char *ts = strsep(&line, " ");
    const char *cpu = strsep(&line, " ");
    const char *tid = strsep(&line, " ");
    const ProtobufCFieldDescriptor *event = find_event(strsep(&line, " "));
    struct buffer fields = {0};

    add_fields(&fields, event->descriptor, line);
    encode(out, "packet{seq:1 1{1:%s 2{1:%s 2:%s %u{%s}}}}", cpu, ts, tid, event->id, buffer_text(&fields));
    buffer_free(&fields);
}

void script_encode(struct buffer *out, const char *script)
{
    char *copy = memory_copy_text(bytes_of_text(script));

    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, "packet", strlen("packet")) == 0)
            encode(out, "%s", line);
        else if (*line)
            encode_event(out, line);
    }
    free(copy);
}

struct trace *script_load(const char *script)
{
    struct buffer encoded = {0};

    script_encode(&encoded, script);
    return load_encoded(&encoded);
}
