#include "tests/kernel_formats/writers/tracecmd_writer.h"

#include <inttypes.h>
#include <zlib.h>
#include <zstd.h>

enum {
    DELTA_BITS = 27,
    LONGEST_SHORT_EVENT = 28 * 4,
    TYPE_TIME_EXTEND = 30,
    PAGES_IN_CHUNK = 10
};
enum {
    PAGE_ROOM = MACHINE_PAGE_SIZE - 16 - 8 /* after its header and a count of lost events */,
    ENTRY_HEADERS = 16
};

enum {
    OPTION_DONE = 0,
    OPTION_CPU_STATS = 2,
    OPTION_BUFFER = 3,
    OPTION_UNAME = 5,
    OPTION_OFFSET = 7,
    OPTION_CPU_COUNT = 8,
    OPTION_TSC = 14,
    OPTION_FIRST_PART = 16,
};

struct cpu_data {
    struct buffer entries; /* of the open page */
    struct buffer pages;   /* of the open chunk */
    int64_t page_ts, last_ts;
    uint64_t lost, events;
    FILE *spool;
    uint64_t size, chunks;
};

struct tracecmd_writer {
    struct tracecmd_style style;
    struct cpu_data *cpus;
    struct buffer scratch;
};

struct tracecmd_writer *tracecmd_writer_new(const struct tracecmd_style *style)
{
    struct tracecmd_writer *writer = memory_zeroed(1, sizeof *writer);
    writer->style = *style;
    writer->cpus = memory_zeroed(style->machine.cpus, sizeof *writer->cpus);
    return writer;
}

static void put(const struct tracecmd_writer *writer, struct buffer *out, uint64_t value, size_t size)
{
    machine_put(&writer->style.machine, out, value, size);
}

static size_t page_aligned(size_t size)
{
    return (size + MACHINE_PAGE_SIZE - 1) / MACHINE_PAGE_SIZE * MACHINE_PAGE_SIZE;
}

static void pad_to_page(struct buffer *out)
{
    size_t padding = page_aligned(out->size) - out->size;
    memset(buffer_room(out, padding), 0, padding);
    out->size += padding;
}

static void compress_in_place(const struct tracecmd_writer *writer, struct buffer *data)
{
    uLongf size = ZSTD_compressBound(data->size) + compressBound(data->size);
    uint8_t *packed = memory_allocate(size, 1);
    if (strcmp(writer->style.compression, "zlib") == 0)
        compress(packed, &size, data->data, data->size);
    else
        size = ZSTD_compress(packed, size, data->data, data->size, 1);
    size_t plain_size = data->size;
    data->size = 0;
    put(writer, data, size, 4);
    put(writer, data, plain_size, 4);
    buffer_add(data, bytes_of(packed, size));
    free(packed);
}

static void close_chunk(const struct tracecmd_writer *writer, struct cpu_data *cpu)
{
    if (cpu->pages.size == 0)
        return;
    if (writer->style.compression)
        compress_in_place(writer, &cpu->pages);
    if (!cpu->spool)
        cpu->spool = spool_open();
    spool_write(cpu->spool, buffer_bytes(&cpu->pages));
    cpu->size += cpu->pages.size;
    cpu->chunks++;
    cpu->pages.size = 0;
}

static void close_page(const struct tracecmd_writer *writer, struct cpu_data *cpu)
{
    const uint64_t lost_and_counted = 3U << 30;
    size_t word = writer->style.machine.long_size;
    if (cpu->entries.size == 0)
        return;
    put(writer, &cpu->pages, (uint64_t)cpu->page_ts, 8);
    put(writer, &cpu->pages, cpu->entries.size | (cpu->lost ? lost_and_counted : 0), word);
    buffer_add(&cpu->pages, buffer_bytes(&cpu->entries));
    put(writer, &cpu->pages, cpu->lost, word);
    pad_to_page(&cpu->pages);
    cpu->entries.size = cpu->lost = 0;
    if (cpu->pages.size >= (size_t)PAGES_IN_CHUNK * MACHINE_PAGE_SIZE)
        close_chunk(writer, cpu);
}

static void put_entry_header(const struct tracecmd_writer *writer, struct buffer *out, uint64_t type,
                             uint64_t delta)
{
    delta &= (1U << DELTA_BITS) - 1;
    put(writer, out, writer->style.machine.is_big_endian ? type << DELTA_BITS | delta : delta << 5 | type, 4);
}

void tracecmd_writer_add(struct tracecmd_writer *writer, const struct machine_event *event)
{
    struct cpu_data *cpu = &writer->cpus[event->cpu];
    struct buffer *data = &writer->scratch;
    data->size = 0;
    machine_put_event(&writer->style.machine, data, event);
    if (cpu->entries.size + ENTRY_HEADERS + data->size > PAGE_ROOM)
        close_page(writer, cpu);
    if (cpu->entries.size == 0)
        cpu->page_ts = cpu->last_ts = event->ts;

    uint64_t delta = (uint64_t)(event->ts - cpu->last_ts);
    if (delta >> DELTA_BITS) {
        put_entry_header(writer, &cpu->entries, TYPE_TIME_EXTEND, delta);
        put(writer, &cpu->entries, delta >> DELTA_BITS, 4);
        delta = 0;
    }
    bool is_long = data->size > LONGEST_SHORT_EVENT;
    put_entry_header(writer, &cpu->entries, is_long ? 0 : data->size / 4, delta);
    if (is_long)
        put(writer, &cpu->entries, data->size + 4, 4);
    buffer_add(&cpu->entries, buffer_bytes(data));
    cpu->last_ts = event->ts;
    cpu->events++;
}

void tracecmd_writer_lose(struct tracecmd_writer *writer, uint32_t cpu, uint64_t count)
{
    close_page(writer, &writer->cpus[cpu]);
    writer->cpus[cpu].lost = count;
}

/* Empties the scratch buffer into an option. */
static void put_option(struct tracecmd_writer *writer, struct buffer *out, unsigned id)
{
    put(writer, out, id, 2);
    put(writer, out, writer->scratch.size, 4);
    buffer_add(out, buffer_bytes(&writer->scratch));
    writer->scratch.size = 0;
}

static void put_shared_options(struct tracecmd_writer *writer, struct buffer *out)
{
    struct buffer *data = &writer->scratch;
    machine_put_text(data, "Linux testbox 6.1.0 x86_64");
    put_option(writer, out, OPTION_UNAME);
    for (uint32_t cpu = 0; cpu < writer->style.machine.cpus; cpu++) {
        buffer_printf(data,
                      "CPU: %u\nentries: 0\noverrun: 0\ncommit overrun: 0\nread events: %" PRIu64 "\n%c", cpu,
                      writer->cpus[cpu].events, 0);
        put_option(writer, out, OPTION_CPU_STATS);
    }
    if (writer->style.time_offset) {
        machine_put_text(data, writer->style.time_offset);
        put_option(writer, out, OPTION_OFFSET);
    }
    if (writer->style.tsc_multiplier) {
        put(writer, data, writer->style.tsc_multiplier, 4);
        put(writer, data, 1, 4);
        put(writer, data, 0, 8);
        put_option(writer, out, OPTION_TSC);
    }
}

static size_t size_in_file(const struct tracecmd_writer *writer, const struct cpu_data *cpu)
{
    return page_aligned(cpu->size + (cpu->size && writer->style.compression ? 4 : 0));
}

static void put_cpu_table(const struct tracecmd_writer *writer, struct buffer *out, size_t offset)
{
    for (uint32_t cpu = 0; cpu < writer->style.machine.cpus; cpu++) {
        if (writer->style.version == 7)
            put(writer, out, cpu, 4);
        put(writer, out, offset, 8);
        put(writer, out, writer->cpus[cpu].size, 8);
        offset += size_in_file(writer, &writer->cpus[cpu]);
    }
}

static void put_version_6_head(struct tracecmd_writer *writer, struct buffer *out)
{
    const struct machine *machine = &writer->style.machine;
    size_t table_size = sizeof "flyrecord" + (size_t)16 * machine->cpus;
    machine_put_signature(machine, out, "6");
    for (enum machine_part part = 0; part < PART_END; part++)
        machine_put_part(machine, out, part);
    put(writer, out, machine->cpus, 4);
    machine_put_text(out, "options  ");
    put_shared_options(writer, out);
    if (writer->style.instance) {
        size_t option_size = 2 + 4 + 8 + strlen(writer->style.instance) + 1;
        put(writer, &writer->scratch, out->size + option_size + 2 + table_size, 8);
        machine_put_text(&writer->scratch, writer->style.instance);
        put_option(writer, out, OPTION_BUFFER);
    }
    put(writer, out, OPTION_DONE, 2);
    if (writer->style.instance) {
        machine_put_text(out, "flyrecord");
        for (uint32_t i = 0; i < 2 * machine->cpus; i++)
            put(writer, out, 0, 8);
    }
    size_t data_offset = page_aligned(out->size + table_size);
    machine_put_text(out, "flyrecord");
    put_cpu_table(writer, out, data_offset);
}

static void put_section_header(const struct tracecmd_writer *writer, struct buffer *out, unsigned id,
                               size_t size)
{
    put(writer, out, id, 2);
    put(writer, out, id != OPTION_DONE && writer->style.compression, 2);
    put(writer, out, 0, 4);
    put(writer, out, size, 8);
}

/* Frees `options`. */
static void put_options_section(struct tracecmd_writer *writer, struct buffer *out, struct buffer *options,
                                size_t next)
{
    put(writer, &writer->scratch, next, 8);
    put_option(writer, options, OPTION_DONE);
    put_section_header(writer, out, OPTION_DONE, options->size);
    buffer_add(out, buffer_bytes(options));
    buffer_free(options);
}

static void put_parts(struct tracecmd_writer *writer, struct buffer *out, size_t start,
                      struct buffer *options)
{
    for (enum machine_part part = 0; part < PART_END; part++) {
        struct buffer content = {0};
        machine_put_part(&writer->style.machine, &content, part);
        if (writer->style.compression)
            compress_in_place(writer, &content);
        put(writer, &writer->scratch, start + out->size, 8);
        put_option(writer, options, OPTION_FIRST_PART + part);
        put_section_header(writer, out, OPTION_FIRST_PART + part, content.size);
        buffer_add(out, buffer_bytes(&content));
        buffer_free(&content);
    }
}

/* As in trace-cmd's own files, the option that locates the events comes after them, in `tail`. */
static void put_version_7_ends(struct tracecmd_writer *writer, struct buffer *out, struct buffer *tail)
{
    enum {
        SECTION_HEADER = 16,
        DONE_OPTION = 14
    };
    const struct tracecmd_style *style = &writer->style;
    struct buffer parts = {0};
    struct buffer options = {0};
    machine_put_signature(&style->machine, out, "7");
    machine_put_text(out, style->compression ? style->compression : "none");
    machine_put_text(out, "");
    put_parts(writer, &parts, out->size + 8, &options);
    put(writer, out, out->size + 8 + parts.size, 8);
    buffer_add(out, buffer_bytes(&parts));
    buffer_free(&parts);
    put_shared_options(writer, &options);
    put(writer, &writer->scratch, style->machine.cpus, 4);
    put_option(writer, &options, OPTION_CPU_COUNT);

    size_t buffer_offset = out->size + SECTION_HEADER + options.size + DONE_OPTION;
    size_t data_offset = page_aligned(buffer_offset + SECTION_HEADER);
    size_t end = data_offset;
    for (uint32_t cpu = 0; cpu < style->machine.cpus; cpu++)
        end += size_in_file(writer, &writer->cpus[cpu]);
    put_options_section(writer, out, &options, end);
    put_section_header(writer, out, OPTION_BUFFER, end - buffer_offset - SECTION_HEADER);

    put(writer, &writer->scratch, buffer_offset, 8);
    machine_put_text(&writer->scratch, style->instance ? style->instance : "");
    machine_put_text(&writer->scratch, "local");
    put(writer, &writer->scratch, MACHINE_PAGE_SIZE, 4);
    put(writer, &writer->scratch, style->machine.cpus, 4);
    put_cpu_table(writer, &writer->scratch, data_offset);
    put_option(writer, &options, OPTION_BUFFER);
    put_options_section(writer, tail, &options, 0);
}

static void write_cpu(struct tracecmd_writer *writer, struct cpu_data *cpu, FILE *out)
{
    static const uint8_t zeros[MACHINE_PAGE_SIZE];
    if (cpu->spool) {
        writer->scratch.size = 0;
        if (writer->style.compression)
            put(writer, &writer->scratch, cpu->chunks, 4);
        spool_write(out, buffer_bytes(&writer->scratch));
        spool_copy(cpu->spool, out);
        spool_write(out, bytes_of(zeros, size_in_file(writer, cpu) - cpu->size - writer->scratch.size));
    }
    buffer_free(&cpu->entries);
    buffer_free(&cpu->pages);
}

void tracecmd_writer_finish(struct tracecmd_writer *writer, FILE *out)
{
    struct buffer head = {0};
    struct buffer tail = {0};
    for (uint32_t cpu = 0; cpu < writer->style.machine.cpus; cpu++) {
        close_page(writer, &writer->cpus[cpu]);
        close_chunk(writer, &writer->cpus[cpu]);
    }
    writer->scratch.size = 0;
    if (writer->style.version == 6)
        put_version_6_head(writer, &head);
    else
        put_version_7_ends(writer, &head, &tail);
    pad_to_page(&head);
    spool_write(out, buffer_bytes(&head));
    for (uint32_t cpu = 0; cpu < writer->style.machine.cpus; cpu++)
        write_cpu(writer, &writer->cpus[cpu], out);
    spool_write(out, buffer_bytes(&tail));
    buffer_free(&head);
    buffer_free(&tail);
    buffer_free(&writer->scratch);
    free(writer->cpus);
    free(writer);
}
