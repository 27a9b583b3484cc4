/* perf.data with tracepoints. The pipe form is a plain sequence of records. The file form starts with a
 * header that locates the attributes and the records, which the features follow. */
#include <inttypes.h>

#include "importers/common/tracefs/format.h"
#include "importers/common/tracefs/scan.h"
#include "importers/common/tracefs/stored_file.h"
#include "importers/formats.h"
#include "importers/perf/records.h"

enum {
    PIPE_HEADER_SIZE = 16,
    FILE_HEADER_SIZE = 104,
    SECTION_SIZE = 16,
    READ_SIZE = 256 * 1024
};
enum {
    MAX_ATTRIBUTE_SIZE = 4096,
    MAX_ATTRIBUTES = 65536
};

static const struct stat_info other_samples = {
    "perf_samples_not_tracepoints", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Samples that are not of tracepoints, such as CPU cycles, were not read"};

static const struct stat_info untimed_samples = {
    "perf_samples_without_time", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Samples that were recorded without their time or CPU were left out"};

static const struct stat_info formats_lost = {
    "perf_formats_lost", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "perf was killed or the file was not copied whole, so the formats at its end are missing and no scheduling can be shown"};

struct section {
    uint64_t offset, size;
};

static enum match probe(struct bytes head)
{
    return text_starts(head, "PERFILE2") || text_starts(head, "2ELIFREP") ? MATCH_SURE : MATCH_NO;
}

static void *open_reader(struct import *import)
{
    struct perf_reader *reader = arena_zeroed(&import->arena, sizeof *reader);

    reader->trace = import->trace;
    perf_tasks_init(&reader->tasks, import);
    decoder_init(&reader->decoder, import);
    return reader;
}

/* These two return false if the records are cut off. */

static bool read_pipe_form(struct perf_reader *reader, struct input *input)
{
    size_t wanted = 1;

    input_consume(input, PIPE_HEADER_SIZE);
    reader->offset = PIPE_HEADER_SIZE;
    while (!reader->is_lost && wanted <= LIMIT_RECORD_SIZE) {
        const struct bytes data = input_peek(input, wanted);
        const size_t used = perf_read_records(reader, data);

        input_consume(input, used);
        if (data.size < wanted)
            return used == data.size;
        wanted = 2 * (data.size - used) + 1;
    }
    return reader->is_lost;
}

static bool read_data_section(struct perf_reader *reader, struct stored_file *file, struct section data)
{
    const uint64_t end = data.offset + data.size;
    uint64_t offset = data.offset;

    reader->offset = offset;
    for (size_t used = 1; offset < end && used > 0; offset += used) {
        used = perf_read_records(reader, stored_file_read(file, offset, MIN_OF(READ_SIZE, end - offset)));
        stored_file_release(file, offset, offset + used);
    }
    return offset == end || reader->is_lost;
}

static struct binary read_section(const struct perf_reader *reader, struct stored_file *file,
                                  struct section section)
{
    return (struct binary){stored_file_read(file, section.offset, MIN_OF(section.size, LIMIT_RECORD_SIZE)),
                           reader->is_big_endian, false};
}

/* Small enough that sums of offsets and sizes cannot overflow. */
static struct section take_section(struct binary *in)
{
    const uint64_t offset = binary_number(in, 8);
    const uint64_t size = binary_number(in, 8);

    return (struct section){MIN_OF(offset, UINT64_MAX / 4), MIN_OF(size, UINT64_MAX / 4)};
}

/* Each attribute ends with the place of its ids, which all lie before the records. */
static void read_attributes(struct perf_reader *reader, struct stored_file *file, struct section all,
                            uint64_t size)
{
    uint64_t room_for_ids = file->size;

    for (uint64_t i = 0; i < MIN_OF(all.size / size, MAX_ATTRIBUTES); i++) {
        struct binary in = read_section(reader, file, (struct section){all.offset + i * size, size});
        struct binary ending = binary_over(&in, bytes_drop(in.rest, (size_t)size - SECTION_SIZE));
        const struct attribute attribute = attribute_take(&in);
        const struct section ids = take_section(&ending);

        if (ending.ran_out || ids.size > room_for_ids)
            return;
        room_for_ids -= ids.size;
        attributes_add(&reader->attributes, attribute, read_section(reader, file, ids));
    }
}

/* The bitmap is an array of the recording machine's longs, and the features that we read are in its first. */
static uint64_t take_first_features(struct binary *in)
{
    const uint64_t first = binary_number(in, 4);
    const uint64_t second = binary_number(in, 4);
    const uint64_t always_there = 1 << 3 | 1 << 4; /* the host's name and the kernel's release */

    return !in->is_big_endian || (first & always_there && !(second & always_there)) ? first : second;
}

static bool read_features(struct perf_reader *reader, struct stored_file *file, uint64_t offset,
                          uint64_t present)
{
    bool is_whole = true;

    for (uint64_t id = 0; present >> id; id++) {
        if (!(present >> id & 1))
            continue;
        struct binary entry = read_section(reader, file, (struct section){offset, SECTION_SIZE});
        const struct section section = take_section(&entry);

        offset += SECTION_SIZE;
        is_whole &= !entry.ran_out && section.offset + section.size <= file->size;
        reader->offset = section.offset;
        if (perf_wants_feature(id) && !entry.ran_out && section.offset < file->size)
            perf_read_feature(reader, id, read_section(reader, file, section).rest);
    }
    return is_whole;
}

static bool read_file_form(struct perf_reader *reader, struct stored_file *file)
{
    struct binary in =
        read_section(reader, file, (struct section){PIPE_HEADER_SIZE, FILE_HEADER_SIZE - PIPE_HEADER_SIZE});
    const uint64_t attribute_size = binary_number(&in, 8);
    const struct section attributes = take_section(&in);
    struct section data = take_section(&in);

    take_section(&in); /* no longer used */
    const uint64_t features = take_first_features(&in);

    if (in.ran_out || attribute_size < SECTION_SIZE || attribute_size > MAX_ATTRIBUTE_SIZE)
        return false;
    read_attributes(reader, file, attributes, attribute_size);
    /* If perf was killed, the header does not have the size of the records, and no features follow them. */
    const bool has_features = data.size > 0 && read_features(reader, file, data.offset + data.size, features);

    if (data.size == 0)
        data.size = file->size;
    return read_data_section(reader, file, data) && has_features;
}

static bool read_either_form(struct perf_reader *reader, bool *is_whole, struct error *err)
{
    struct input *input = reader->tasks.import->input;
    struct binary in = {.rest = input_peek(input, PIPE_HEADER_SIZE)};
    struct stored_file file;

    reader->is_big_endian = in.is_big_endian = !text_is(binary_bytes(&in, 8), "PERFILE2");
    decoder_set_machine(&reader->decoder, reader->is_big_endian, sizeof(uint64_t));
    if (binary_number(&in, 8) == PIPE_HEADER_SIZE) {
        *is_whole = read_pipe_form(reader, input);
        return true;
    }
    if (!stored_file_open(&file, reader->tasks.import, err))
        return false;
    *is_whole = read_file_form(reader, &file);
    stored_file_close(&file);
    return true;
}

static bool records_new_tasks(const struct perf_reader *reader)
{
    for (size_t i = 0; i < reader->attributes.all.count; i++) {
        const struct attribute *attribute = &reader->attributes.all.items[i];

        if (attribute->is_tracepoint &&
            text_starts(description_format(&reader->decoder.description, attribute->config),
                        "name: task_newtask\n"))
            return true;
    }
    return false;
}

static bool refuse_empty(const struct perf_reader *reader, bool is_whole, struct error *err)
{
    const char *cause = reader->untimed_samples        ? "has samples without their time or CPU"
                        : reader->other_samples        ? "holds no tracepoints, only other samples"
                        : reader->is_lost || !is_whole ? "is cut off or damaged before its first event"
                                                       : "holds no events";

    error_set(err, ERROR_FORMAT, -1, "this perf.data file %s", cause);
    err->hint = "`perf sched record` records what tracetty shows";
    return false;
}

static bool read_all(void *context, struct error *err)
{
    struct perf_reader *reader = context;
    struct input *input = reader->tasks.import->input;
    bool is_whole;

    if (!format_check_support("perf.data", err) || !read_either_form(reader, &is_whole, err))
        return false;
    is_whole &= reader->is_lost || reader->unpacked.size == 0;
    if (reader->decoder.sink.event_count == 0)
        return refuse_empty(reader, is_whole, err);
    if (!is_whole)
        stats_note(reader->trace, &stat_trace_cut_off, STAT_NO_INDEX, "at byte %" PRIu64,
                   input_offset(input));
    if (!is_whole && reader->decoder.description.formats.count == 0)
        stats_note(reader->trace, &formats_lost, STAT_NO_INDEX,
                   "record again and stop perf with Ctrl-C, or use `-o - > FILE`, which writes them first");
    if (reader->other_samples > 0)
        stats_add(reader->trace, &other_samples, (int64_t)reader->other_samples);
    if (reader->untimed_samples > 0)
        stats_add(reader->trace, &untimed_samples, (int64_t)reader->untimed_samples);
    reader->tasks.has_new_task_events = records_new_tasks(reader);
    perf_tasks_push(&reader->tasks);
    return true;
}

static void finish(void *context)
{
    struct perf_reader *reader = context;
    decoder_finish(&reader->decoder);
    perf_tasks_finish(&reader->tasks);
}

static void close_reader(void *context)
{
    struct perf_reader *reader = context;

    attributes_free(&reader->attributes);
    perf_tasks_free(&reader->tasks);
    decoder_free(&reader->decoder);
    decompressor_free(reader->decompressor);
    buffer_free(&reader->unpacked);
}

const struct importer perf_importer = {
    .name = "perf",
    .description = "perf.data",
    .probe = probe,
    .open = open_reader,
    .read = read_all,
    .finish = finish,
    .close = close_reader,
};
