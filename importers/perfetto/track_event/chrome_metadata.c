/* What Chrome records about itself goes to the metadata table. */
#include "importers/chrome_metadata.pb-c.h"
#include "importers/common/unpack.h"
#include "importers/perfetto/track_event/modules.h"
#include "model/metadata.h"

static const struct stat_info embedded_trace = {
    "chrome_embedded_trace_not_read", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Events and traces in Chrome's retired formats, embedded in this one, were not read"};

enum {
    PACKET_EVENT_BUNDLE = 5,
    PACKET_BENCHMARK = 48,
    PACKET_METADATA = 51,
    PACKET_RANGE_OF_INTEREST = 90,
    LETTER_COUNT = 26,
};

struct chrome_metadata {
    struct trace *trace;
    struct perfetto_reader *reader;
    unsigned bundle_count, packet_count; /* a trace may hold several browsers */
    struct buffer name;
    struct arena arena;
};

/* By field number. */
static const char *const metadata_names[] = {
    [2] = "playstore_version_code",
    [3] = "enabled_categories",
    [5] = "package-name",
    [6] = "product-version",
    [7] = "channel",
    [8] = "os-name",
};
static const char *const benchmark_names[] = {
    [1] = "start_time_us", [2] = "story_run_time_us", [3] = "name",       [4] = "description",
    [5] = "label",         [6] = "story_name",        [7] = "story_tags", [8] = "story_run_index",
    [9] = "had_failures",
};
static const char *const range_names[] = {[1] = "start_us"};

/* Each field that has a name becomes a row, after the prefix that is in `chrome->name`. */
static bool add_named_fields(struct chrome_metadata *chrome, struct bytes message, const char *const names[],
                             size_t name_count)
{
    const size_t prefix_size = chrome->name.size;

    for (struct wire_field field; wire_next(&message, &field);) {
        if (field.number >= name_count || !names[field.number])
            continue;
        const enum metadata_rows rows =
            strcmp(names[field.number], "story_tags") == 0 ? METADATA_MULTI : METADATA_SINGLE;

        chrome->name.size = prefix_size;
        buffer_add_text(&chrome->name, names[field.number]);
        if (field.type == WIRE_BYTES)
            metadata_set_text(chrome->trace, rows, buffer_text(&chrome->name), field.bytes);
        else
            metadata_set_integer(chrome->trace, rows, buffer_text(&chrome->name), (int64_t)field.value);
    }
    return !message.size;
}

static void add_bundle_entry(struct chrome_metadata *chrome, const Pb__ChromeEventBundle__Metadata *entry)
{
    chrome->name.size = 0;
    buffer_add_text(&chrome->name, "cr-");
    if (chrome->bundle_count > 1)
        buffer_printf(&chrome->name, "%u-", chrome->bundle_count);
    buffer_add(&chrome->name, bytes_of_binary(entry->name));
    const char *name = buffer_text(&chrome->name);

    if (entry->has_int_value || entry->has_bool_value)
        metadata_set_integer(chrome->trace, METADATA_SINGLE, name,
                             entry->has_int_value ? entry->int_value : entry->bool_value);
    else
        metadata_set_text(chrome->trace, METADATA_SINGLE, name,
                          bytes_of_binary(entry->has_json_value ? entry->json_value : entry->string_value));
}

static bool add_bundle(struct chrome_metadata *chrome, struct bytes encoded)
{
    arena_reset(&chrome->arena);
    const Pb__ChromeEventBundle *bundle =
        unpack_message(&pb__chrome_event_bundle__descriptor, encoded, &chrome->arena);

    if (!bundle)
        return false;
    const size_t unread =
        bundle->n_trace_events + bundle->n_legacy_ftrace_output + bundle->n_legacy_json_trace;

    chrome->bundle_count += bundle->n_metadata > 0;
    for (size_t i = 0; i < bundle->n_metadata; i++)
        add_bundle_entry(chrome, bundle->metadata[i]);
    if (unread)
        stats_add(chrome->trace, &embedded_trace, (int64_t)unread);
    return true;
}

static bool add_packet(struct chrome_metadata *chrome, const struct wire_field *field)
{
    chrome->name.size = 0;
    switch (field->number) {
    case PACKET_METADATA:
        buffer_printf(&chrome->name, "cr-%c-", 'a' + chrome->packet_count++ % LETTER_COUNT);
        return add_named_fields(chrome, field->bytes, metadata_names, COUNT_OF(metadata_names));
    case PACKET_BENCHMARK:
        buffer_add_text(&chrome->name, "benchmark_");
        return add_named_fields(chrome, field->bytes, benchmark_names, COUNT_OF(benchmark_names));
    case PACKET_RANGE_OF_INTEREST:
        buffer_add_text(&chrome->name, "range_of_interest_");
        return add_named_fields(chrome, field->bytes, range_names, COUNT_OF(range_names));
    default:
        return add_bundle(chrome, field->bytes);
    }
}

static void read_packet(void *module, const struct packet *packet, const struct wire_field *field)
{
    struct chrome_metadata *chrome = module;

    if (!add_packet(chrome, field))
        perfetto_count_damage(chrome->reader, packet, field->number);
}

static void *open_module(struct import *import, struct perfetto_reader *reader)
{
    struct chrome_metadata *chrome = arena_allocate(&import->arena, sizeof *chrome);

    *chrome = (struct chrome_metadata){.trace = import->trace, .reader = reader};
    return chrome;
}

static void close_module(void *module)
{
    struct chrome_metadata *chrome = module;

    buffer_free(&chrome->name);
    arena_free(&chrome->arena);
}

const struct packet_module chrome_metadata_module = {
    .fields = (const uint32_t[]){PACKET_EVENT_BUNDLE, PACKET_BENCHMARK, PACKET_METADATA,
                                 PACKET_RANGE_OF_INTEREST, 0},
    .open = open_module,
    .read = read_packet,
    .close = close_module,
};
