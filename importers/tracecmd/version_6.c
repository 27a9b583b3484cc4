/* Version 6 is one sequence: the description, the number of CPUs, options, and a table of the CPUs' pages.
 * An option gives the place of such a table for each further trace buffer. */
#include "importers/common/tracefs/scan.h"
#include "importers/tracecmd/options.h"
#include "importers/tracecmd/versions.h"

enum {
    LABEL_SIZE = 10,
    TABLE_ROW_SIZE = 16,
    FIRST_HEAD_SIZE = 4 << 20,
    MAX_BUFFERS = 256
};

struct buffer_tables {
    uint64_t offsets[MAX_BUFFERS];
    size_t count;
};

static bool take_label(struct binary *in, const char label[static LABEL_SIZE])
{
    return scan_prefix(&in->rest, bytes_of(label, LABEL_SIZE));
}

/* Applies the options only if there are `tables` to fill. */
static void walk_options(struct tracecmd_file *file, struct binary *in, struct buffer_tables *tables)
{
    if (!take_label(in, "options  "))
        return;
    for (uint64_t id; (id = binary_number(in, 2)) != OPTION_DONE;) {
        struct binary content = binary_over(in, binary_sized(in, 4));

        if (tables && id == OPTION_BUFFER && tables->count + 1 < MAX_BUFFERS)
            tables->offsets[tables->count++] = binary_number(&content, 8);
        else if (tables)
            tracecmd_apply_option(file, id, content);
    }
}

static bool holds_whole_head(struct tracecmd_file *file, struct binary in)
{
    for (enum description_part part = DESCRIPTION_HEADERS; part < DESCRIPTION_PART_COUNT; part++)
        description_take_part(&in, part);
    binary_number(&in, 4);
    walk_options(file, &in, NULL);
    binary_bytes(&in, LABEL_SIZE);
    return !in.ran_out;
}

static void read_table(struct tracecmd_file *file, uint64_t offset, uint32_t cpus)
{
    struct binary in = tracecmd_at(file, offset, LABEL_SIZE + (uint64_t)cpus * TABLE_ROW_SIZE);

    if (in.rest.size >= LABEL_SIZE && !take_label(&in, "flyrecord")) {
        tracecmd_note_damage(file, "a table of CPUs", offset);
        return;
    }
    for (uint32_t cpu = 0; cpu < cpus && !in.ran_out; cpu++) {
        struct cpu_extent extent = {
            .cpu = cpu, .page_size = file->page_size, .offset = binary_number(&in, 8)};

        extent.size = binary_number(&in, 8);
        vector_push(&file->extents, extent);
    }
    file->is_cut_off |= in.ran_out;
}

bool tracecmd_read_version_6(struct tracecmd_file *file, uint64_t offset, struct error *err)
{
    struct buffer_tables tables = {.count = 0};
    uint64_t size = FIRST_HEAD_SIZE;

    for (; !holds_whole_head(file, tracecmd_at(file, offset, size)); size *= 2)
        if (size >= MIN_OF(file->stored.size, LIMIT_RECORD_SIZE))
            return fail_with(err, ERROR_FORMAT,
                             "this trace.dat file is cut off or damaged before its first event");

    struct binary in = tracecmd_at(file, offset, size);
    const uint64_t end = offset + in.rest.size;

    description_add_all(&file->decoder.description, &in, DESCRIPTION_PART_COUNT);
    const uint64_t cpus = binary_number(&in, 4);

    if (cpus > LIMIT_CPUS)
        return fail_with(err, ERROR_FORMAT, "this trace.dat file claims more than %d CPUs", LIMIT_CPUS);
    walk_options(file, &in, &tables);
    if (take_label(&in, "latency  "))
        return fail_with(
            err, ERROR_FORMAT,
            "this trace.dat file holds only a latency tracer's text; open what `trace-cmd report` prints");
    tables.offsets[tables.count++] = end - in.rest.size;
    for (size_t i = 0; i < tables.count; i++)
        read_table(file, tables.offsets[i], (uint32_t)cpus);
    return true;
}
