#include "importers/perfetto/track_event/modules.h"

#include "importers/perfetto/track_event/track_events.h"

static const struct stat_info unusable_event = {"track_event_parser_errors", STAT_ERROR,
                                                STAT_FOUND_ON_LOADING,
                                                "Track events that lack what their kind needs were skipped"};

void count_unusable_event(struct track_events *module, const char *reason)
{
    stats_note(module->import->trace, &unusable_event, STAT_NO_INDEX, "first because %s", reason);
}

static void *open_module(struct import *import, struct perfetto_reader *reader)
{
    struct track_events *module = arena_allocate(&import->arena, sizeof *module);

    *module = (struct track_events){.import = import, .reader = reader, .tracks.import = import};
    module->descriptors = sorter_add_stream(import->sorter, handle_descriptor, module);
    module->events = sorter_add_stream(import->sorter, handle_event, module);
    event_args_init(&module->args, import, &module->chrome_processes);
    return module;
}

static void read_packet(void *state, const struct packet *packet, const struct wire_field *field)
{
    struct track_events *module = state;
    bool whole;

    if (field->number == PACKET_TRACK_EVENT)
        whole = read_track_event(module, packet, field->bytes);
    else if (field->number == PACKET_EXTENSION_DESCRIPTOR)
        whole = schema_add_packet(&module->args.writer.schema, field->bytes);
    else
        whole = read_descriptor(module, packet, field);
    if (!whole)
        perfetto_count_damage(module->reader, packet, field->number);
}

static void finish(void *state)
{
    struct track_events *module = state;

    event_tracks_finish(&module->tracks);
    chrome_processes_finish(&module->chrome_processes, module->import->trace);
}

static void close_module(void *state)
{
    struct track_events *module = state;

    event_tracks_free(&module->tracks);
    event_args_free(&module->args);
    chrome_processes_free(&module->chrome_processes);
    arena_free(&module->unpacked);
    vector_free(&module->writers);
    map_free(&module->counter_totals);
    memo_free(&module->labels);
    buffer_free(&module->categories);
    buffer_free(&module->arg_fields);
    buffer_free(&module->flows);
    buffer_free(&module->text);
    map_free(&module->open_operations);
}

static const struct packet_module track_event_module = {
    .fields = (const uint32_t[]){PACKET_TRACK_EVENT, PACKET_TRACK_DESCRIPTOR, PACKET_PROCESS_DESCRIPTOR,
                                 PACKET_THREAD_DESCRIPTOR, PACKET_EXTENSION_DESCRIPTOR, 0},
    .open = open_module,
    .read = read_packet,
    .finish = finish,
    .close = close_module,
};

const struct packet_module *const track_event_modules[] = {&track_event_module, &chrome_metadata_module,
                                                           NULL};
