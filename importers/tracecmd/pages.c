#include "importers/tracecmd/pages.h"

/* An entry starts with a word of two parts: a type, which for small events is their size in words, and the
 * time since the entry before. */
enum {
    WORD_SIZE = 4,
    TYPE_BITS = 5,
    DELTA_BITS = 27
};
enum {
    TYPE_LONG_EVENT = 0,
    TYPE_PADDING = 29,
    TYPE_TIME_EXTEND = 30,
    TYPE_TIME_STAMP = 31
};

/* The word that gives a page's size also has flags. */
#define PAGE_SIZE_MASK ((1U << 27) - 1)
#define PAGE_FOLLOWS_LOSS (1U << 31)
#define PAGE_COUNTS_LOSS (1U << 30)

enum {
    READ_SIZE = 1 << 20
};

struct page_walk {
    struct tracecmd_file *file;
    const struct cpu_extent *extent;
    struct binary entries;
    uint64_t clock;
};

static int64_t nanoseconds_of(const struct time_scale *scale, uint64_t clock)
{
    if (scale->multiplier > 0 && scale->shift <= 32) {
        const uint64_t low = (clock & UINT32_MAX) * scale->multiplier;
        const uint64_t high = (clock >> 32) * scale->multiplier;
        clock = (low >> scale->shift) + (high << (32 - scale->shift));
    }
    return time_add((int64_t)MIN_OF(clock, INT64_MAX), scale->offset);
}

static bool push_event(struct page_walk *walk, uint64_t size)
{
    struct decoder *decoder = &walk->file->decoder;
    const struct kernel_event *event =
        decoder_decode(decoder, walk->extent->cpu, binary_bytes(&walk->entries, size));
    const int64_t ts = nanoseconds_of(&walk->file->time_scale, walk->clock);

    if (event && !twins_is_second(&walk->file->twins, walk->extent->offset, ts, event))
        event_sink_push(&decoder->sink, ts);
    return event != NULL;
}

/* A length that counts its own word. */
static uint64_t take_length(struct binary *entries)
{
    const uint64_t length = binary_number(entries, WORD_SIZE);
    return length < WORD_SIZE ? UINT64_MAX : (length - 1) / WORD_SIZE * WORD_SIZE;
}

/* A discarded event, or, if it has no time, the rest of the page. */
static void skip_padding(struct binary *entries, uint64_t delta)
{
    const uint64_t size = delta ? take_length(entries) : UINT64_MAX;
    binary_bytes(entries, MIN_OF(size, entries->rest.size));
}

static bool read_entry(struct page_walk *walk)
{
    const uint64_t stamp_mask = ((uint64_t)1 << (32 + DELTA_BITS)) - 1;
    struct binary *entries = &walk->entries;
    const uint64_t word = binary_number(entries, WORD_SIZE);
    const uint64_t type = entries->is_big_endian ? word >> DELTA_BITS : word % (1U << TYPE_BITS);
    const uint64_t delta = entries->is_big_endian ? word % (1U << DELTA_BITS) : word >> TYPE_BITS;

    if (type == TYPE_TIME_STAMP) {
        walk->clock = (walk->clock & ~stamp_mask) | binary_number(entries, WORD_SIZE) << DELTA_BITS | delta;
        return !entries->ran_out;
    }
    walk->clock += delta;
    if (type == TYPE_TIME_EXTEND)
        walk->clock += binary_number(entries, WORD_SIZE) << DELTA_BITS;
    else if (type == TYPE_PADDING)
        skip_padding(entries, delta);
    else
        return push_event(walk, type == TYPE_LONG_EVENT ? take_length(entries) : type * WORD_SIZE);
    return !entries->ran_out;
}

static bool read_page(struct tracecmd_file *file, const struct cpu_extent *extent, struct bytes bytes)
{
    struct binary page = {bytes, file->is_big_endian, false};
    struct page_walk walk = {.file = file, .extent = extent, .clock = binary_number(&page, 8)};
    const uint64_t commit = binary_number(&page, file->decoder.long_size);
    bool is_sound = (commit & PAGE_SIZE_MASK) <= page.rest.size;

    walk.entries = binary_over(&page, bytes_take(page.rest, commit & PAGE_SIZE_MASK));
    binary_bytes(&page, walk.entries.rest.size);
    if (commit & PAGE_FOLLOWS_LOSS)
        event_sink_lost(&file->decoder.sink, extent->cpu, nanoseconds_of(&file->time_scale, walk.clock),
                        commit & PAGE_COUNTS_LOSS ? binary_number(&page, file->decoder.long_size) : 0);
    while (walk.entries.rest.size > 0)
        is_sound &= read_entry(&walk);
    return is_sound;
}

/* A last page that is not whole is no further damage: what cut it short has been counted. */
static void read_run_of_pages(struct tracecmd_file *file, const struct cpu_extent *extent, struct bytes pages,
                              uint64_t offset)
{
    for (; pages.size > 0; pages = bytes_drop(pages, extent->page_size)) {
        if (!read_page(file, extent, bytes_take(pages, extent->page_size)) && pages.size >= extent->page_size)
            tracecmd_note_damage(file, "a page of events", offset);
        offset += extent->is_compressed ? 0 : extent->page_size;
    }
}

/* These return where they stopped. */

static uint64_t read_plain_extent(struct tracecmd_file *file, const struct cpu_extent *extent)
{
    const uint64_t end = extent->offset + MIN_OF(extent->size, file->stored.size - extent->offset);
    const uint64_t step = (uint64_t)(READ_SIZE / extent->page_size + 1) * extent->page_size;

    for (uint64_t offset = extent->offset; offset < end; offset += step) {
        const struct bytes pages = stored_file_read(&file->stored, offset, MIN_OF(step, end - offset));

        read_run_of_pages(file, extent, pages, offset);
        stored_file_release(&file->stored, offset, offset + pages.size);
        if (pages.size < MIN_OF(step, extent->size - (offset - extent->offset))) {
            file->is_cut_off = true;
            break;
        }
    }
    return end;
}

static uint64_t read_compressed_extent(struct tracecmd_file *file, const struct cpu_extent *extent)
{
    struct binary in = tracecmd_at(file, extent->offset, WORD_SIZE);
    const uint64_t start = extent->offset + WORD_SIZE;
    struct buffer pages = {0};
    uint64_t offset = start;

    for (uint64_t count = binary_number(&in, WORD_SIZE); count > 0 && offset - start < extent->size;
         count--) {
        const uint64_t chunk = offset;
        const bool is_whole = tracecmd_unpack(file, &offset, &pages);

        read_run_of_pages(file, extent, buffer_bytes(&pages), chunk);
        if (!is_whole && offset > file->stored.size)
            break;
    }
    buffer_free(&pages);
    offset = start + MIN_OF(offset - start, extent->size);
    stored_file_release(&file->stored, start, offset);
    return offset;
}

static int compare_extents(const void *left, const void *right)
{
    const struct cpu_extent *a = left;
    const struct cpu_extent *b = right;

    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->cpu > b->cpu) - (a->cpu < b->cpu);
}

/* No byte is read twice, however a damaged table makes extents overlap. */
void tracecmd_read_pages(struct tracecmd_file *file)
{
    uint64_t reached = 0;

    if (file->extents.count > 0)
        qsort(file->extents.items, file->extents.count, sizeof(struct cpu_extent), compare_extents);
    for (size_t i = 0; i < file->extents.count; i++)
        if (file->extents.items[i].size > 0 && file->extents.items[i].cpu < LIMIT_CPUS)
            twins_expect(&file->twins, file->extents.items[i].cpu);
    for (size_t i = 0; i < file->extents.count; i++) {
        const struct cpu_extent *extent = &file->extents.items[i];

        if (extent->size == 0)
            continue;
        if (extent->offset >= file->stored.size)
            file->is_cut_off = true;
        else if (extent->offset < reached || extent->cpu >= LIMIT_CPUS || extent->page_size < MIN_PAGE_SIZE ||
                 extent->page_size > MAX_PAGE_SIZE)
            tracecmd_note_damage(file, "a CPU's events", extent->offset);
        else
            reached = extent->is_compressed ? read_compressed_extent(file, extent)
                                            : read_plain_extent(file, extent);
    }
}
