#include "importers/perf/records.h"

#include <inttypes.h>

#include "importers/common/tracefs/scan.h"
#include "model/metadata.h"

enum {
    HEADER_SIZE = 8,
    UNPACK_SIZE = 1 << 20
};

enum record_type {
    RECORD_LOST = 2,
    RECORD_COMM = 3,
    RECORD_EXIT = 4,
    RECORD_FORK = 7,
    RECORD_SAMPLE = 9,
    RECORD_LOST_SAMPLES = 13,
    RECORD_ATTRIBUTE = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_HARDWARE_TRACE = 71,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_AND_PADDED = 83,
};

enum {
    FEATURE_TRACING_DATA = 1,
    FEATURE_RELEASE = 4,
    FEATURE_ARCHITECTURE = 6
};

struct record {
    uint64_t type;
    struct binary body;
};

static void note_damage(struct perf_reader *reader, const char *what)
{
    stats_note(reader->trace, &stat_kernel_data_damaged, STAT_NO_INDEX, "first %s at byte %" PRIu64, what,
               reader->offset);
}

static void read_tracing_data(struct perf_reader *reader, struct binary in)
{
    struct signature signature;

    if (!description_take_signature(&in, &signature)) {
        note_damage(reader, "the formats of events");
        return;
    }
    description_add_all(&reader->decoder.description, &in, DESCRIPTION_PART_COUNT);
    decoder_set_machine(&reader->decoder, in.is_big_endian, signature.long_size);
}

bool perf_wants_feature(uint64_t id)
{
    return id == FEATURE_TRACING_DATA || id == FEATURE_RELEASE || id == FEATURE_ARCHITECTURE;
}

void perf_read_feature(struct perf_reader *reader, uint64_t id, struct bytes content)
{
    struct binary in = {content, reader->is_big_endian, false};

    if (id == FEATURE_TRACING_DATA) {
        read_tracing_data(reader, in);
    } else if (perf_wants_feature(id) && content.size > 0) {
        metadata_set_text(reader->trace, METADATA_SINGLE, "system_name", BYTES_LITERAL("Linux"));
        metadata_set_text(reader->trace, METADATA_SINGLE,
                          id == FEATURE_RELEASE ? "system_release" : "system_machine",
                          before_nul(binary_sized(&in, 4)));
    }
}

static void read_sample(struct perf_reader *reader, struct binary body)
{
    struct sample sample;

    if (!sample_parse(&reader->attributes, body, &sample) || sample.cpu >= LIMIT_CPUS) {
        note_damage(reader, "a sample");
    } else if (sample.raw.size == 0) {
        reader->other_samples++;
    } else if (!sample.has_time || !sample.has_cpu) {
        reader->untimed_samples++;
    } else {
        const struct kernel_event *event = decoder_decode(&reader->decoder, sample.cpu, sample.raw);

        if (!event) {
            note_damage(reader, "a sample");
            return;
        }
        perf_tasks_match_ids(&reader->tasks, sample.tid, event->tid);
        event_sink_push(&reader->decoder.sink, sample.ts);
    }
}

static void read_task(struct perf_reader *reader, struct record record)
{
    struct binary *in = &record.body;
    struct task_record task = {.ts = sample_parse_trailer(&reader->attributes, *in).ts,
                               .pid = (int32_t)binary_number(in, 4)};

    if (record.type != RECORD_COMM) {
        task.change = record.type == RECORD_FORK ? TASK_FORKED : TASK_EXITED;
        binary_number(in, 4); /* the parent's pid */
        task.tid = (int32_t)binary_number(in, 4);
        task.parent_tid = (int32_t)binary_number(in, 4);
        task.ts = (int64_t)binary_number(in, 8);
    } else {
        task.change = TASK_NAMED;
        task.tid = (int32_t)binary_number(in, 4);
        task.name = string_intern(&reader->trace->strings, binary_text(in));
    }
    if (in->ran_out)
        note_damage(reader, "a task");
    else
        vector_push(&reader->tasks.records, task);
}

static void read_loss(struct perf_reader *reader, struct record record)
{
    const struct sample place = sample_parse_trailer(&reader->attributes, record.body);

    if (record.type == RECORD_LOST)
        binary_number(&record.body, 8); /* the event's id */
    const uint64_t count = binary_number(&record.body, 8);

    if (place.ts != 0 && place.has_cpu && place.cpu < LIMIT_CPUS)
        event_sink_lost(&reader->decoder.sink, place.cpu, place.ts, count);
    else /* such as the totals that perf adds at the end */
        event_sink_overrun(&reader->decoder.sink, STAT_NO_INDEX, count);
}

/* The records that the kernel writes, which are the only ones that perf compresses. */
static void read_kernel_record(struct perf_reader *reader, struct record record)
{
    if (record.type == RECORD_SAMPLE)
        read_sample(reader, record.body);
    else if (record.type == RECORD_COMM || record.type == RECORD_FORK || record.type == RECORD_EXIT)
        read_task(reader, record);
    else if (record.type == RECORD_LOST || record.type == RECORD_LOST_SAMPLES)
        read_loss(reader, record);
}

/* False, with `*data` as it was, unless it starts with a whole record. */
static bool take_record(struct perf_reader *reader, struct bytes *data, struct record *record)
{
    if (data->size < HEADER_SIZE || reader->is_lost)
        return false;
    const size_t size = (size_t)binary_load(data->data + 6, 2, reader->is_big_endian);

    if (size < HEADER_SIZE) {
        note_damage(reader, "the rest of the file");
        reader->is_lost = true;
    }
    if (reader->is_lost || size > data->size)
        return false;
    record->type = binary_load(data->data, 4, reader->is_big_endian);
    record->body =
        (struct binary){bytes_drop(scan_count(data, size), HEADER_SIZE), reader->is_big_endian, false};
    return true;
}

/* All compressed records together are one stream, which is cut with no regard for the records inside. */
static void read_compressed(struct perf_reader *reader, struct bytes packed)
{
    struct buffer *unpacked = &reader->unpacked;
    enum decompression result;

    if (!reader->decompressor)
        reader->decompressor = decompressor_new(COMPRESSION_ZSTD);
    do {
        result = decompressor_run(reader->decompressor, &packed, unpacked, UNPACK_SIZE);
        struct bytes rest = buffer_bytes(unpacked);

        for (struct record record; take_record(reader, &rest, &record);)
            read_kernel_record(reader, record);
        memmove(unpacked->data, rest.data, rest.size);
        unpacked->size = rest.size;
    } while (!reader->is_lost &&
             (result == DECOMPRESSION_FULL || (result == DECOMPRESSION_ENDED && packed.size > 0)));
    if (result == DECOMPRESSION_FAILED) {
        note_damage(reader, "the rest of the file");
        reader->is_lost = true;
    }
}

/* Two records are followed by a payload that their size leaves out. False if that is wanted and not yet
 * whole. */
static bool read_record(struct perf_reader *reader, struct record record, struct bytes *following)
{
    struct binary *body = &record.body;

    if (record.type == RECORD_TRACING_DATA) {
        const size_t size = (size_t)binary_number(body, 4);

        if (size > following->size)
            return false;
        read_tracing_data(reader, binary_over(body, scan_count(following, size)));
    } else if (record.type == RECORD_HARDWARE_TRACE) {
        reader->skipping = binary_number(body, 8);
    } else if (record.type == RECORD_ATTRIBUTE) {
        const struct attribute attribute = attribute_take(body);
        attributes_add(&reader->attributes, attribute, *body);
    } else if (record.type == RECORD_FEATURE) {
        const uint64_t id = binary_number(body, 8);
        if (id != FEATURE_TRACING_DATA)
            perf_read_feature(reader, id, body->rest);
    } else if (record.type == RECORD_COMPRESSED || record.type == RECORD_COMPRESSED_AND_PADDED) {
        read_compressed(reader, record.type == RECORD_COMPRESSED ? body->rest : binary_sized(body, 8));
    } else {
        read_kernel_record(reader, record);
    }
    return true;
}

size_t perf_read_records(struct perf_reader *reader, struct bytes data)
{
    const size_t size = data.size;

    for (;;) {
        struct bytes rest = data;
        struct record record;

        if (reader->skipping > 0 && rest.size > 0)
            reader->skipping -= scan_count(&rest, (size_t)MIN_OF(reader->skipping, rest.size)).size;
        else if (!take_record(reader, &rest, &record) || !read_record(reader, record, &rest))
            return size - data.size;
        reader->offset += data.size - rest.size;
        data = rest;
    }
}
