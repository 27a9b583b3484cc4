#include "importers/perfetto/system/probes.h"

#include <stdarg.h>
#include <stdio.h>

/* Names made from a format are cut to this size. */
enum {
    NAME_SIZE = 1024
};

static const struct stat_info probe_damaged = {"probe_packet_damaged", STAT_ERROR, STAT_FOUND_ON_LOADING,
                                               "Packets about the system could not be decoded"};

/* In the sorter, the encoded message follows this. */
struct probe_record {
    const struct probe_kind *kind;
};

static void handle(struct probes *probes, const struct probe_kind *kind, int64_t ts, struct bytes encoded)
{
    const void *message = unpack_message(kind->type, encoded, &probes->arena);

    probes->ts = ts;
    probes->encoded = encoded;
    if (message)
        kind->handle(probes, message);
    else
        stats_note(probes->trace, &probe_damaged, STAT_NO_INDEX, "the first is a %s", kind->type->short_name);
    arena_reset(&probes->arena);
}

static void handle_record(void *context, int64_t ts, const void *record, size_t size)
{
    const struct probe_record *head = record;
    handle(context, head->kind, ts, bytes_drop(bytes_of(record, size), sizeof *head));
}

struct probes *probes_new(struct import *import, struct perfetto_reader *reader,
                          const struct probe_kind *kinds, size_t state_size)
{
    struct probes *probes = arena_allocate(&import->arena, sizeof *probes);

    *probes = (struct probes){
        .import = import,
        .trace = import->trace,
        .reader = reader,
        .kinds = kinds,
        .stream = sorter_add_stream(import->sorter, handle_record, probes),
        .state = arena_zeroed(&import->arena, state_size),
    };
    return probes;
}

void probes_free(struct probes *probes)
{
    arena_free(&probes->arena);
    buffer_free(&probes->text);
    buffer_free(&probes->args);
}

void probes_push(struct probes *probes, const struct probe_kind *kind, int64_t ts, struct bytes encoded)
{
    const struct probe_record head = {kind};
    stream_push_parts(probes->stream, ts, bytes_of(&head, sizeof head), encoded);
}

void probes_read(void *module, const struct packet *packet, const struct wire_field *field)
{
    struct probes *probes = module;
    const struct probe_kind *kind = probes->kinds;

    while (kind->field != field->number)
        kind++;
    if (kind->timing == PROBE_IN_TIME) {
        probes_push(probes, kind, packet->ts, field->bytes);
        return;
    }
    probes->packet = packet;
    handle(probes, kind, packet->ts, field->bytes);
    probes->packet = NULL;
}

string_id probes_intern(struct probes *probes, const char *text)
{
    return string_intern_text(&probes->trace->strings, text);
}

string_id probes_format(struct probes *probes, const char *format, ...)
{
    char name[NAME_SIZE];
    va_list values;

    va_start(values, format);
    vsnprintf(name, sizeof name, format, values);
    va_end(values);
    return probes_intern(probes, name);
}

void probes_count(struct probes *probes, const struct track_kind *kind, uint32_t owner, string_id name,
                  double value)
{
    counters_add(probes->trace, tracks_intern(probes->import->tracks, kind, owner, name, 0), probes->ts,
                 value);
}

void probes_add_integer(struct probes *probes, const char *key, int64_t value)
{
    args_add_integer(&probes->args, arg_key_of(probes->trace, key), ARG_INT, value);
}

void probes_add_real(struct probes *probes, const char *key, double value)
{
    args_add_real(&probes->args, arg_key_of(probes->trace, key), value);
}

void probes_add_text(struct probes *probes, const char *key, const char *value)
{
    if (value)
        args_add_string(&probes->args, arg_key_of(probes->trace, key), ARG_STRING,
                        probes_intern(probes, value));
}
