/* Version 7 is made of sections, which a chain of option sections locates. The table of the CPUs' pages is
 * written last, so for a file that is cut off we walk the sections instead. */
#include "importers/common/tracefs/scan.h"
#include "importers/tracecmd/options.h"
#include "importers/tracecmd/versions.h"

enum {
    SECTION_HEADER_SIZE = 16,
    SECTION_IS_COMPRESSED = 1,
    MAX_SECTIONS = 1024,
    MAX_NAMES_SIZE = 256
};

struct section {
    uint64_t id;
    bool is_compressed;
    uint64_t start, size; /* of its content */
};

static bool find_section(struct tracecmd_file *file, uint64_t offset, struct section *section)
{
    struct binary in = tracecmd_at(file, offset, SECTION_HEADER_SIZE);

    section->id = binary_number(&in, 2);
    section->is_compressed = binary_number(&in, 2) & SECTION_IS_COMPRESSED;
    binary_number(&in, 4); /* its title */
    section->size = binary_number(&in, 8);
    section->start = offset + SECTION_HEADER_SIZE;
    file->is_cut_off |= in.ran_out;
    return !in.ran_out;
}

static void read_content(struct tracecmd_file *file, struct section section, struct buffer *content)
{
    content->size = 0;
    if (section.is_compressed)
        tracecmd_unpack(file, &section.start, content);
    else
        buffer_add(content,
                   stored_file_read(&file->stored, section.start, MIN_OF(section.size, LIMIT_RECORD_SIZE)));
}

struct reading {
    struct tracecmd_file *file;
    bool has_part[DESCRIPTION_PART_COUNT];
    bool has_buffer;
};

static void read_description_part(struct reading *reading, struct section section)
{
    const uint64_t part = section.id - OPTION_FIRST_DESCRIPTION_PART;
    struct buffer content = {0};

    if (part >= DESCRIPTION_PART_COUNT || reading->has_part[part])
        return;
    reading->has_part[part] = true;
    read_content(reading->file, section, &content);
    description_add(&reading->file->decoder.description, (enum description_part)part, &content,
                    reading->file->is_big_endian);
}

static void read_buffer_option(struct reading *reading, struct binary in)
{
    struct tracecmd_file *file = reading->file;
    struct section section;

    if (!find_section(file, binary_number(&in, 8), &section))
        return;
    binary_text(&in); /* the buffer's name */
    binary_text(&in); /* its clock */
    struct cpu_extent extent = {.page_size = (uint32_t)binary_number(&in, 4),
                                .is_compressed = section.is_compressed};

    for (uint64_t count = binary_number(&in, 4); count > 0; count--) {
        extent.cpu = (uint32_t)binary_number(&in, 4);
        extent.offset = binary_number(&in, 8);
        extent.size = binary_number(&in, 8);
        if (in.ran_out) {
            tracecmd_note_damage(file, "a table of CPUs", section.start);
            return;
        }
        vector_push(&file->extents, extent);
        reading->has_buffer = true;
    }
}

/* Returns the offset of the next section of options, or 0. */
static uint64_t read_options(struct reading *reading, struct binary in)
{
    for (;;) {
        const uint64_t id = binary_number(&in, 2);
        struct binary content = binary_over(&in, binary_sized(&in, 4));
        struct section section;

        if (in.ran_out) {
            reading->file->is_cut_off = true;
            return 0;
        }
        if (id == OPTION_DONE)
            return binary_number(&content, 8);
        if (id == OPTION_BUFFER)
            read_buffer_option(reading, content);
        else if (id - OPTION_FIRST_DESCRIPTION_PART >= DESCRIPTION_PART_COUNT)
            tracecmd_apply_option(reading->file, id, content);
        else if (find_section(reading->file, binary_number(&content, 8), &section))
            read_description_part(reading, section);
    }
}

/* Each link leads further into the file, so the chain ends. */
static void follow_options(struct reading *reading, uint64_t offset)
{
    struct buffer content = {0};
    struct section section = {0};

    for (size_t count = 0; offset > 0 && count < MAX_SECTIONS; count++) {
        if (offset < section.start || !find_section(reading->file, offset, &section) ||
            section.id != OPTION_DONE)
            break;
        read_content(reading->file, section, &content);
        offset = read_options(reading,
                              (struct binary){buffer_bytes(&content), reading->file->is_big_endian, false});
    }
    if (offset > 0 && !reading->file->is_cut_off)
        tracecmd_note_damage(reading->file, "a list of options", offset);
    buffer_free(&content);
}

static uint64_t end_of_chunks(struct tracecmd_file *file, uint64_t offset)
{
    struct binary in = tracecmd_at(file, offset, 4);

    offset += 4;
    for (uint64_t count = binary_number(&in, 4); count > 0 && offset < file->stored.size; count--) {
        in = tracecmd_at(file, offset, 4);
        offset += 8 + binary_number(&in, 4);
    }
    return offset;
}

/* The next CPU's pages start where time goes back. */
static uint64_t end_of_pages(struct tracecmd_file *file, uint64_t offset)
{
    for (uint64_t last_ts = 0; offset < file->stored.size; offset += file->page_size) {
        struct binary in = tracecmd_at(file, offset, 8);
        const uint64_t ts = binary_number(&in, 8);

        if (ts < last_ts)
            break;
        last_ts = ts;
    }
    return offset;
}

/* The CPUs follow one another, each from a page boundary, and those without events take no room. */
static void recover_extents(struct tracecmd_file *file, struct section section)
{
    const uint64_t rest = file->stored.size - section.start;
    const uint64_t end = section.start + (section.size > 0 ? MIN_OF(section.size, rest) : rest);
    struct cpu_extent extent = {.page_size = file->page_size, .is_compressed = section.is_compressed};
    uint64_t offset = section.start;

    for (uint32_t i = 0; i < LIMIT_CPUS; i++) {
        extent.cpu = i < file->busy_cpus.count ? file->busy_cpus.items[i] : extent.cpu + (i > 0);
        extent.offset = (offset + file->page_size - 1) / file->page_size * file->page_size;
        if (extent.offset >= end)
            return;
        offset =
            section.is_compressed ? end_of_chunks(file, extent.offset) : end_of_pages(file, extent.offset);
        extent.size = MIN_OF(offset, end) - extent.offset;
        vector_push(&file->extents, extent);
    }
}

static void walk_sections(struct reading *reading, uint64_t offset)
{
    struct section section;

    for (size_t count = 0; count < MAX_SECTIONS && offset < reading->file->stored.size; count++) {
        if (!find_section(reading->file, offset, &section))
            return;
        if (section.id == OPTION_BUFFER) {
            recover_extents(reading->file, section);
            return;
        }
        read_description_part(reading, section);
        offset = section.start + MIN_OF(section.size, reading->file->stored.size);
    }
}

static bool choose_compression(struct tracecmd_file *file, struct bytes name, struct error *err)
{
    if (text_is(name, "zstd"))
        file->decompressor = decompressor_new(COMPRESSION_ZSTD);
    else if (text_is(name, "zlib"))
        file->decompressor = decompressor_new(COMPRESSION_ZLIB);
    else if (name.size > 0 && !text_is(name, "none"))
        return fail_with(err, ERROR_FORMAT,
                         "this trace.dat file is compressed with \"%.*s\"; tracetty reads zstd and zlib",
                         BYTES_PRINTF(name));
    return true;
}

bool tracecmd_read_version_7(struct tracecmd_file *file, uint64_t offset, struct error *err)
{
    struct reading reading = {.file = file};
    struct binary in = tracecmd_at(file, offset, MAX_NAMES_SIZE);
    const uint64_t end = offset + in.rest.size;
    const struct bytes compression = binary_text(&in);

    binary_text(&in); /* its version */
    const uint64_t options = binary_number(&in, 8);

    if (in.ran_out)
        return fail_with(err, ERROR_FORMAT, "this trace.dat file is cut off or damaged in its header");
    if (!choose_compression(file, compression, err))
        return false;
    follow_options(&reading, options);
    if (!reading.has_buffer)
        walk_sections(&reading, end - in.rest.size);
    return true;
}
