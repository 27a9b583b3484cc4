#include "importers/common/input/entries.h"

#include <archive.h>
#include <archive_entry.h>

/* One open archive. As a layer, it gives the contents of its present entry. */
struct open_archive {
    struct layer layer;
    struct archive *archive;
    const char *format;
    size_t path_size;   /* of the part of a path that names this archive */
    size_t lent;        /* bytes of the layer below that libarchive is using */
    struct bytes block; /* what libarchive gave that is not yet copied */
    int64_t position, block_position;
    bool is_last_block;
};

static la_ssize_t lend_bytes(struct archive *archive, void *context, const void **bytes)
{
    struct open_archive *open = context;

    (void)archive;
    layer_consume(open->layer.below, open->lent);
    const struct bytes next = layer_peek(open->layer.below, 1);

    *bytes = next.data;
    open->lent = next.size;
    return (la_ssize_t)next.size;
}

static void note_damage(const struct open_archive *open, struct layer *damaged)
{
    const char *reason = archive_error_string(open->archive);

    reason = reason ? reason : "damaged";
    layer_set_damage(damaged, "the %s could not be read to its end (%.*s)", open->format,
                     (int)strcspn(reason, "\n"), reason);
}

/* Blocks are read one at a time because archive_read_data() drops what it has gathered when it meets a cut.
 */
static void read_block(struct open_archive *open)
{
    const void *data = NULL;
    size_t size = 0;
    la_int64_t position = open->position;
    const int result = archive_read_data_block(open->archive, &data, &size, &position);

    if (result < ARCHIVE_OK)
        note_damage(open, &open->layer);
    open->is_last_block = result != ARCHIVE_OK;
    open->block = bytes_of(data, result == ARCHIVE_OK || result == ARCHIVE_WARN ? size : 0);
    open->block_position = result < ARCHIVE_WARN ? open->position : position;
}

static size_t read_entry(struct layer *layer, uint8_t *out, size_t room)
{
    struct open_archive *open = (struct open_archive *)layer;
    size_t count;

    if (!open->block.size && open->position >= open->block_position)
        read_block(open);
    if (open->position < open->block_position) { /* a hole in a sparse file */
        count = (size_t)MIN_OF((uint64_t)(open->block_position - open->position), room);
        memset(out, 0, count);
    } else if ((count = MIN_OF(open->block.size, room))) {
        memcpy(out, open->block.data, count);
        open->block = bytes_drop(open->block, count);
    }
    open->position += (int64_t)count;
    layer->ended = open->is_last_block && !open->block.size && open->position >= open->block_position;
    return count;
}

static void close_archive(struct layer *layer)
{
    archive_read_free(((struct open_archive *)layer)->archive);
}

static const struct layer_ops archive_ops = {.fill = read_entry, .close = close_archive};

static void enter_archive(struct entries *entries)
{
    struct open_archive *open = layer_new(sizeof *open, &archive_ops, entries->file->reading, entries->file);

    open->format = archive_format_of(entries->file);
    open->path_size = entries->path.size;
    open->archive = memory_checked(archive_read_new());
    archive_read_support_format_tar(open->archive);
    archive_read_support_format_zip_streamable(open->archive);
    /* A failure here shows again when the first header is read. */
    archive_read_open(open->archive, open, NULL, lend_bytes, NULL);
    entries->file = &open->layer;
}

static void start_entry(struct entries *entries, struct open_archive *open, struct archive_entry *entry)
{
    const char *name = archive_entry_pathname(entry);
    struct layer *layer = &open->layer;

    name = name ? name : archive_entry_pathname_utf8(entry);
    entries->path.size = open->path_size;
    buffer_add_text(&entries->path, name ? name : "?");
    free(layer->damage);
    layer->damage = NULL;
    layer->buffer.size = layer->start = open->block.size = 0;
    layer->ended = open->is_last_block = false;
    open->position = open->block_position = 0;
}

/* Moves to the next regular file of one archive. */
static bool next_entry(struct entries *entries, struct open_archive *open)
{
    struct archive_entry *entry;
    int result;

    while ((result = archive_read_next_header(open->archive, &entry)) == ARCHIVE_OK ||
           result == ARCHIVE_WARN) {
        if (archive_entry_filetype(entry) == AE_IFREG) {
            start_entry(entries, open, entry);
            return true;
        }
    }
    if (result != ARCHIVE_EOF)
        note_damage(open, entries->archive);
    return false;
}

void entries_start(struct entries *entries, struct layer *archive)
{
    *entries = (struct entries){.archive = archive, .file = archive};
    enter_archive(entries);
}

bool entries_next(struct entries *entries)
{
    while (entries->file != entries->archive && !entries->archive->reading->failure.kind) {
        if (entries->file->ops != &archive_ops ||
            !next_entry(entries, (struct open_archive *)entries->file)) {
            entries->file = layer_pop(entries->file);
            continue;
        }
        entries->file = add_decompression_layers(entries->file);
        if (!archive_format_of(entries->file))
            return true;
        buffer_add_byte(&entries->path, '/');
        if (layer_has_headroom(entries->file))
            enter_archive(entries);
    }
    return false;
}

void entries_free(struct entries *entries)
{
    while (entries->file != entries->archive)
        entries->file = layer_pop(entries->file);
    buffer_free(&entries->path);
}
