/* Perfetto's protobuf format: recognising it, and the life of its modules. */
#include "importers/formats.h"
#include "importers/perfetto/fields.h"
#include "importers/perfetto/reader.h"

enum {
    /* Text that starts with a blank line can look like one packet by chance, but not like this many. */
    PACKETS_TO_BE_SURE = 3,
    SMALLEST_LONG_PACKET = 128,
};

/* A first packet that runs past the head. Its size takes several bytes, which plain ASCII cannot spell. */
static bool starts_long_packet(struct bytes head)
{
    struct bytes rest = bytes_drop(head, 1);
    uint64_t size;
    uint64_t tag;

    return varint_take(&rest, &size) && size >= SMALLEST_LONG_PACKET && size > rest.size &&
           size <= LIMIT_RECORD_SIZE && varint_take(&rest, &tag) &&
           (tag % 8 == WIRE_VARINT || tag % 8 == WIRE_BYTES);
}

static enum match probe(struct bytes head)
{
    struct bytes rest = head;
    size_t count = 0;

    for (struct wire_field packet; count < PACKETS_TO_BE_SURE; count++) {
        if (!rest.size)
            return count ? MATCH_SURE : MATCH_NO;
        if (rest.data[0] != TRACE_PACKET_TAG)
            return count ? MATCH_MAYBE : MATCH_NO;
        if (!wire_next(&rest, &packet) || !wire_is_message(packet.bytes))
            return count || starts_long_packet(head) ? MATCH_MAYBE : MATCH_NO;
    }
    return MATCH_SURE;
}

static void open_module(struct perfetto_reader *reader, const struct packet_module *type)
{
    const struct open_module module = {type, type->open(reader->import, reader)};

    vector_push(&reader->modules, module);
    for (const uint32_t *field = type->fields; *field; field++) {
        struct route **end = &reader->routes[*field % ROUTE_BUCKETS];

        while (*end)
            end = &(*end)->next;
        *end = arena_allocate(&reader->import->arena, sizeof **end);
        **end = (struct route){.field = *field, .module = module};
    }
}

static void *open_reader(struct import *import)
{
    static const struct packet_module *const *const folders[] = {system_modules, android_modules,
                                                                 track_event_modules, ftrace_modules};
    struct perfetto_reader *reader = arena_zeroed(&import->arena, sizeof *reader);

    reader->import = import;
    reader->stream.input = import->input;
    reader->clocks = clocks_new(import->trace);
    processes_use_kernel_ids(import->processes);
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        for (const struct packet_module *const *type = folders[i]; *type; type++)
            open_module(reader, *type);
    return reader;
}

static bool read_input(void *state, struct error *err)
{
    struct perfetto_reader *reader = state;

    reader_read_packets(reader);
    if (!reader->packet_count)
        return fail_with(err, ERROR_FORMAT, "the Perfetto trace is cut off or damaged in its first packet");
    for (size_t i = 0; i < reader->modules.count; i++)
        if (reader->modules.items[i].type->end_of_input)
            reader->modules.items[i].type->end_of_input(reader->modules.items[i].state);
    return true;
}

static void finish(void *state)
{
    struct perfetto_reader *reader = state;

    for (size_t i = 0; i < reader->modules.count; i++)
        if (reader->modules.items[i].type->finish)
            reader->modules.items[i].type->finish(reader->modules.items[i].state);
}

static void close_reader(void *state)
{
    struct perfetto_reader *reader = state;

    for (size_t i = 0; i < reader->modules.count; i++)
        reader->modules.items[i].type->close(reader->modules.items[i].state);
    vector_free(&reader->modules);
    clocks_free(reader->clocks);
    sequences_free(&reader->sequences);
    packet_stream_free(&reader->stream);
    arena_free(&reader->scratch);
}

const struct importer perfetto_importer = {
    .name = "proto",
    .description = "Perfetto protobuf",
    .probe = probe,
    .open = open_reader,
    .read = read_input,
    .finish = finish,
    .close = close_reader,
};
