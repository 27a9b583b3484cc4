/* Picks the trace in an archive. A pipe cannot be read twice, so the first trace that suits is read, and only
 * then does a second one turn out to make the choice unclear. */
#include "importers/common/import.h"
#include "importers/common/input/entries.h"

enum {
    TAR_MAGIC_OFFSET = 257,
    /* Leaves room in an error's message for the words around the list. */
    LONGEST_LIST = 700,
};

const char *archive_format_of(struct layer *layer)
{
    const struct bytes tar_magic = BYTES_LITERAL("ustar\0");
    const struct bytes head = layer_peek(layer, TAR_MAGIC_OFFSET + 2 * tar_magic.size);
    const struct bytes in_tar_header = bytes_drop(head, TAR_MAGIC_OFFSET);

    if (bytes_start_with(head, BYTES_LITERAL("PK\3\4")))
        return "zip";
    if (bytes_start_with(in_tar_header, tar_magic) ||
        bytes_start_with(in_tar_header, BYTES_LITERAL("ustar  \0")))
        return "tar";
    return NULL;
}

#if HAVE_ARCHIVES

struct member_layer {
    struct layer layer;
    struct entries entries;
    bool is_named_exactly; /* then no other file matters */
    size_t trace_count;    /* of all traces passed, wanted or not */
    size_t listed_count;
    struct buffer list; /* of their names */
};

static struct bytes without_dot_slash(struct bytes path)
{
    return bytes_start_with(path, BYTES_LITERAL("./")) ? bytes_drop(path, 2) : path;
}

static bool note_if_trace(struct member_layer *member, struct bytes path)
{
    const struct input_options *options = &member->layer.reading->options;

    member->entries.file = add_utf16_layer(member->entries.file);
    const struct bytes head = layer_peek(member->entries.file, PROBE_SIZE);

    if (!head.size || (options->is_trace && !options->is_trace(bytes_take(head, PROBE_SIZE))))
        return false;
    if (member->trace_count++ == member->listed_count && member->list.size + path.size < LONGEST_LIST)
        buffer_printf(&member->list, "%s%.*s", member->listed_count++ ? ", " : "", BYTES_PRINTF(path));
    return true;
}

/* The name that the user gave may also be that of a folder, or of an inner archive. */
static bool seek_wanted_file(struct member_layer *member)
{
    const char *const given = member->layer.reading->options.member;
    const struct bytes name = without_dot_slash(bytes_of_text(given ? given : ""));

    while (entries_next(&member->entries)) {
        const struct bytes path = without_dot_slash(buffer_bytes(&member->entries.path));
        const bool is_inside =
            bytes_start_with(path, name) && path.size > name.size && path.data[name.size] == '/';

        member->is_named_exactly = given && bytes_equal(path, name);
        if ((note_if_trace(member, path) && (!given || is_inside)) || member->is_named_exactly)
            return true;
    }
    return false;
}

static const char *list_of_traces(struct member_layer *member)
{
    if (member->listed_count < member->trace_count)
        buffer_printf(&member->list, " and %zu more", member->trace_count - member->listed_count);
    return buffer_text(&member->list);
}

static void refuse_second_trace(struct member_layer *member)
{
    struct error *failure = &member->layer.reading->failure;

    if (!seek_wanted_file(member))
        return;
    while (seek_wanted_file(member))
        continue;
    if (failure->kind)
        return;
    error_set(failure, ERROR_FORMAT, -1, "the archive holds %zu traces: %s", member->trace_count,
              list_of_traces(member));
    failure->hint = "choose one with --member NAME";
}

static void report_no_trace(struct member_layer *member)
{
    struct reading *reading = member->layer.reading;
    const char *const damage = layer_damage(&member->layer);

    if (reading->options.member && member->trace_count)
        error_set(&reading->failure, ERROR_NOT_FOUND, -1, "the archive has no trace named %s; it holds %s",
                  reading->options.member, list_of_traces(member));
    else if (damage)
        error_set(&reading->failure, ERROR_FORMAT, -1, "no trace could be read: %s", damage);
    else
        error_set(&reading->failure, ERROR_FORMAT, -1, "the archive holds no trace in a known format");
}

static size_t read_member(struct layer *layer, uint8_t *out, size_t room)
{
    struct member_layer *member = (struct member_layer *)layer;
    struct layer *file = member->entries.file;
    const struct bytes part = bytes_take(layer_peek(file, 1), room);

    if (part.size) {
        memcpy(out, part.data, part.size);
        layer_consume(file, part.size);
        return part.size;
    }
    layer->ended = true;
    if (layer_damage(file))
        layer_set_damage(layer, "%s", layer_damage(file));
    if (!member->is_named_exactly)
        refuse_second_trace(member);
    return 0;
}

static void close_member(struct layer *layer)
{
    struct member_layer *member = (struct member_layer *)layer;

    entries_free(&member->entries);
    buffer_free(&member->list);
}

struct layer *add_archive_layer(struct layer *top)
{
    static const struct layer_ops ops = {.fill = read_member, .close = close_member};

    if (!archive_format_of(top))
        return top;
    struct member_layer *member = layer_new(sizeof *member, &ops, top->reading, top);

    entries_start(&member->entries, top);
    if (!seek_wanted_file(member) && !top->reading->failure.kind)
        report_no_trace(member);
    return &member->layer;
}

#else

struct layer *add_archive_layer(struct layer *top)
{
    if (archive_format_of(top))
        layer_refuse_format(top, archive_format_of(top));
    return top;
}

#endif
