#include "tests/kernel_formats/writers/perf_writer.h"

#include <zstd.h>

enum {
    RECORD_LOST = 2,
    RECORD_COMM = 3,
    RECORD_EXIT = 4,
    RECORD_FORK = 7,
    RECORD_SAMPLE = 9
};
enum {
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81
};
enum {
    FEATURE_TRACING_DATA = 1,
    FEATURE_RELEASE = 4
};
enum {
    FILE_HEADER_SIZE = 104,
    ATTR_SIZE = 64,
    SECTION_SIZE = 16,
    FLUSH_SIZE = 30000
};

static const uint64_t magic = 0x32454c4946524550; /* "PERFILE2" */

struct perf_writer {
    struct perf_style style;
    struct buffer body; /* of the record being built */
    struct buffer records;
    ZSTD_CCtx *compressor;
    FILE *spool;
    uint64_t size;
};

struct perf_writer *perf_writer_new(const struct perf_style *style)
{
    struct perf_writer *writer = memory_zeroed(1, sizeof *writer);
    writer->style = *style;
    writer->spool = spool_open();
    if (style->is_compressed)
        writer->compressor = memory_checked(ZSTD_createCCtx());
    return writer;
}

static void put(const struct perf_writer *writer, struct buffer *out, uint64_t value, size_t size)
{
    machine_put(&writer->style.machine, out, value, size);
}

static void pad_to_8(struct buffer *out)
{
    while (out->size % 8)
        buffer_add_byte(out, 0);
}

/* Empties the body into a record. */
static void put_record(struct perf_writer *writer, struct buffer *out, unsigned type)
{
    put(writer, out, type, 4);
    put(writer, out, 0, 2);
    put(writer, out, writer->body.size + 8, 2);
    buffer_add(out, buffer_bytes(&writer->body));
    writer->body.size = 0;
}

/* Like perf, this cuts the stream with no regard for where records end. */
static void flush(struct perf_writer *writer, size_t size)
{
    struct buffer packed = {0};
    struct bytes data = bytes_take(buffer_bytes(&writer->records), size);
    if (data.size == 0)
        return;
    if (writer->compressor) {
        size_t room = ZSTD_compressBound(size) + FLUSH_SIZE;
        ZSTD_inBuffer from = {data.data, data.size, 0};
        ZSTD_outBuffer to = {buffer_room(&writer->body, room), room, 0};
        ZSTD_compressStream2(writer->compressor, &to, &from, ZSTD_e_flush);
        writer->body.size = to.pos;
        put_record(writer, &packed, RECORD_COMPRESSED);
        data = buffer_bytes(&packed);
    }
    spool_write(writer->spool, data);
    writer->size += data.size;
    writer->records.size -= size;
    memmove(writer->records.data, writer->records.data + size, writer->records.size);
    buffer_free(&packed);
}

static void end_record(struct perf_writer *writer, unsigned type)
{
    put_record(writer, &writer->records, type);
    if (writer->records.size > FLUSH_SIZE)
        flush(writer, FLUSH_SIZE);
}

static void put_id(struct perf_writer *writer, int32_t id)
{
    put(writer, &writer->body, (uint64_t)(id ? id + writer->style.id_shift : 0), 4);
}

static void put_place(struct perf_writer *writer, int32_t pid, int32_t tid, int64_t ts, uint32_t cpu,
                      uint64_t id)
{
    put_id(writer, pid);
    put_id(writer, tid);
    put(writer, &writer->body, (uint64_t)ts, 8);
    if (writer->style.has_inner_id)
        put(writer, &writer->body, id, 8);
    put(writer, &writer->body, cpu, 4);
    put(writer, &writer->body, 0, 4);
}

static void end_with_sample_id(struct perf_writer *writer, unsigned type, const struct perf_task *task,
                               uint32_t cpu)
{
    const uint64_t id = task->ts ? EVENT_SWITCH : 0;

    put_place(writer, task->pid, task->tid, task->ts, cpu, id);
    if (!writer->style.has_inner_id)
        put(writer, &writer->body, id, 8);
    end_record(writer, type);
}

void perf_writer_add(struct perf_writer *writer, const struct machine_event *event)
{
    static const uint64_t reading_and_chain[] = {
        1, 500, 7, EVENT_SWITCH, 2, ADDRESS_OF_FLUSH, ADDRESS_OF_MARKER};
    struct buffer *body = &writer->body;
    if (!writer->style.has_inner_id)
        put(writer, body, event->kind, 8);
    put(writer, body, ADDRESS_OF_FLUSH, 8);
    put_place(writer, event->tgid, event->tid, event->ts, event->cpu, event->kind);
    put(writer, body, 1, 8);
    for (size_t i = 0; writer->style.has_call_chains && i < COUNT_OF(reading_and_chain); i++)
        put(writer, body, reading_and_chain[i], 8);

    size_t size_place = body->size;
    put(writer, body, 0, 4);
    machine_put_event(&writer->style.machine, body, event);
    pad_to_8(body);
    size_t end = body->size;
    body->size = size_place;
    put(writer, body, end - size_place - 4, 4);
    body->size = end;
    end_record(writer, RECORD_SAMPLE);
}

static void add_life_record(struct perf_writer *writer, unsigned type, const struct perf_task *task)
{
    put_id(writer, task->pid);
    put_id(writer, task->parent_pid);
    put_id(writer, task->tid);
    put_id(writer, task->parent_tid);
    put(writer, &writer->body, (uint64_t)task->ts, 8);
    end_with_sample_id(writer, type, task, 0);
}

void perf_writer_fork(struct perf_writer *writer, const struct perf_task *task)
{
    add_life_record(writer, RECORD_FORK, task);
}

void perf_writer_exit(struct perf_writer *writer, const struct perf_task *task)
{
    add_life_record(writer, RECORD_EXIT, task);
}

void perf_writer_name(struct perf_writer *writer, const struct perf_task *task)
{
    put_id(writer, task->pid);
    put_id(writer, task->tid);
    machine_put_text(&writer->body, task->name);
    pad_to_8(&writer->body);
    end_with_sample_id(writer, RECORD_COMM, task, 0);
}

void perf_writer_lose(struct perf_writer *writer, int64_t ts, uint32_t cpu, uint64_t count)
{
    put(writer, &writer->body, EVENT_SWITCH, 8);
    put(writer, &writer->body, count, 8);
    end_with_sample_id(writer, RECORD_LOST, &(struct perf_task){.ts = ts}, cpu);
}

static void put_attr(const struct perf_writer *writer, struct buffer *out, unsigned kind)
{
    enum {
        TYPE_HARDWARE = 0,
        TYPE_TRACEPOINT = 2,
        PLAIN_SAMPLE = 0x587,
        INNER_ID = 0x40,
        FIRST_ID = 0x10000,
        READING_AND_CHAIN = 0x30,
        GROUP_WITH_TIME_AND_ID = 13
    };
    bool is_tracepoint = kind != EVENT_KIND_END && (kind != EVENT_NEW_TASK || writer->style.records_new_task);
    size_t end = out->size + ATTR_SIZE;
    put(writer, out, is_tracepoint ? TYPE_TRACEPOINT : TYPE_HARDWARE, 4);
    put(writer, out, ATTR_SIZE, 4);
    put(writer, out, is_tracepoint ? kind : 0, 8);
    put(writer, out, 1, 8);
    put(writer, out,
        PLAIN_SAMPLE | (writer->style.has_inner_id ? INNER_ID : FIRST_ID) |
            (writer->style.has_call_chains ? READING_AND_CHAIN : 0),
        8);
    put(writer, out, GROUP_WITH_TIME_AND_ID, 8);
    put(writer, out, (uint64_t)1 << (writer->style.machine.is_big_endian ? 63 - 18 : 18),
        8); /* sample_id_all */
    while (out->size < end)
        buffer_add_byte(out, 0);
}

static struct buffer tracing_data(const struct perf_writer *writer)
{
    struct buffer data = {0};
    machine_put_signature(&writer->style.machine, &data, "0.6");
    for (enum machine_part part = 0; part < PART_END; part++)
        machine_put_part(&writer->style.machine, &data, part);
    pad_to_8(&data);
    return data;
}

static void put_release(const struct perf_writer *writer, struct buffer *out)
{
    put(writer, out, 12, 4);
    buffer_add(out, BYTES_LITERAL("6.1.0\0\0\0\0\0\0\0"));
}

static void put_pipe_head(struct perf_writer *writer, struct buffer *out, struct bytes formats)
{
    put(writer, out, 16, 8);
    for (unsigned kind = EVENT_SWITCH; kind <= EVENT_KIND_END; kind++) {
        put_attr(writer, &writer->body, kind);
        put(writer, &writer->body, kind, 8);
        put_record(writer, out, RECORD_ATTR);
    }
    put(writer, &writer->body, FEATURE_RELEASE, 8);
    put_release(writer, &writer->body);
    put_record(writer, out, RECORD_FEATURE);
    put(writer, &writer->body, formats.size, 4);
    put_record(writer, out, RECORD_TRACING_DATA);
    buffer_add(out, formats);
}

static void put_section(const struct perf_writer *writer, struct buffer *out, uint64_t offset, uint64_t size)
{
    put(writer, out, offset, 8);
    put(writer, out, size, 8);
}

static void put_file_ends(const struct perf_writer *writer, struct buffer *out, struct buffer *tail,
                          struct bytes formats)
{
    const size_t count = EVENT_KIND_END;
    size_t attrs_offset = FILE_HEADER_SIZE + 8 * count;
    size_t data_offset = attrs_offset + count * (ATTR_SIZE + SECTION_SIZE);
    put(writer, out, FILE_HEADER_SIZE, 8);
    put(writer, out, ATTR_SIZE + SECTION_SIZE, 8);
    put_section(writer, out, attrs_offset, data_offset - attrs_offset);
    put_section(writer, out, data_offset, writer->size);
    put_section(writer, out, 0, 0);
    put(writer, out, 1 << FEATURE_TRACING_DATA | 1 << FEATURE_RELEASE, writer->style.machine.long_size);
    while (out->size < FILE_HEADER_SIZE)
        buffer_add_byte(out, 0);
    for (unsigned kind = EVENT_SWITCH; kind <= count; kind++)
        put(writer, out, kind, 8);
    for (unsigned kind = EVENT_SWITCH; kind <= count; kind++) {
        put_attr(writer, out, kind);
        put_section(writer, out, FILE_HEADER_SIZE + 8 * (kind - EVENT_SWITCH), 8);
    }

    size_t formats_offset = data_offset + writer->size + (size_t)2 * SECTION_SIZE;
    put_section(writer, tail, formats_offset, formats.size);
    put_section(writer, tail, formats_offset + formats.size, 16);
    buffer_add(tail, formats);
    put_release(writer, tail);
}

void perf_writer_finish(struct perf_writer *writer, FILE *out)
{
    struct buffer head = {0};
    struct buffer tail = {0};
    struct buffer formats = tracing_data(writer);
    flush(writer, writer->records.size);
    put(writer, &head, magic, 8);
    if (writer->style.is_pipe)
        put_pipe_head(writer, &head, buffer_bytes(&formats));
    else
        put_file_ends(writer, &head, &tail, buffer_bytes(&formats));
    spool_write(out, buffer_bytes(&head));
    spool_copy(writer->spool, out);
    spool_write(out, buffer_bytes(&tail));
    buffer_free(&head);
    buffer_free(&tail);
    buffer_free(&formats);
    buffer_free(&writer->body);
    buffer_free(&writer->records);
    ZSTD_freeCCtx(writer->compressor);
    free(writer);
}
