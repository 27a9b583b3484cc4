#include "importers/common/tracefs/description.h"

#include "importers/common/tracefs/format.h"
#include "importers/common/tracefs/scan.h"

bool description_take_signature(struct binary *in, struct signature *signature)
{
    const struct bytes magic = binary_bytes(in, TRACING_MAGIC.size);

    signature->version = binary_text(in);
    in->is_big_endian = binary_number(in, 1) != 0;
    signature->long_size = binary_number(in, 1) == 4 ? 4 : 8;
    signature->page_size = (uint32_t)binary_number(in, 4);
    return bytes_equal(magic, TRACING_MAGIC) && !in->ran_out;
}

/* These walk a part, and with a `description` also note what it holds. */

static void walk_headers(struct binary *in, struct description *description)
{
    uint64_t size;

    binary_text(in);
    struct bytes page = binary_sized(in, 8);

    binary_text(in);
    binary_sized(in, 8);
    /* A 32-bit program may record a 64-bit kernel, so only the kernel's own page header tells its size. */
    if (description && scan_past(&page, BYTES_LITERAL(" commit;"), NULL) &&
        scan_past(&page, BYTES_LITERAL("size:"), NULL) && scan_decimal(&page, &size))
        description->kernel_long_size = size == 4 ? 4 : 8;
}

static void walk_formats(struct binary *in, struct description *description)
{
    for (uint64_t count = binary_number(in, 4); count > 0 && !in->ran_out; count--) {
        const struct bytes text = binary_sized(in, 8);
        uint64_t id;

        if (description && format_read_id(text, &id)) {
            *map_slot(&description->format_of_id, MAP_KEY(id, 0)) = description->formats.count;
            vector_push(&description->formats, text);
        }
    }
}

static void walk_systems(struct binary *in, struct description *description)
{
    for (uint64_t count = binary_number(in, 4); count > 0 && !in->ran_out; count--) {
        binary_text(in);
        walk_formats(in, description);
    }
}

static size_t size_size_of_list(enum description_part part)
{
    return part == DESCRIPTION_TASK_NAMES ? 8 : 4;
}

static void walk_part(struct binary *in, enum description_part part, struct description *description)
{
    if (part == DESCRIPTION_HEADERS)
        walk_headers(in, description);
    else if (part == DESCRIPTION_FTRACE_FORMATS)
        walk_formats(in, description);
    else if (part == DESCRIPTION_EVENT_FORMATS)
        walk_systems(in, description);
    else
        binary_sized(in, size_size_of_list(part));
}

struct bytes description_take_part(struct binary *in, enum description_part part)
{
    const struct bytes start = in->rest;

    walk_part(in, part, NULL);
    return bytes_take(start, start.size - in->rest.size);
}

static struct buffer *place_of(struct description *description, enum description_part part)
{
    switch (part) {
    case DESCRIPTION_SYMBOLS:
        return &description->addresses.symbol_list;
    case DESCRIPTION_STRINGS:
        return &description->addresses.string_list;
    case DESCRIPTION_TASK_NAMES:
        return &description->task_names;
    default:
        return &description->parts[part];
    }
}

void description_add(struct description *description, enum description_part part, struct buffer *content,
                     bool is_big_endian)
{
    struct buffer *place = place_of(description, part);

    if (place->data || content->size == 0) {
        buffer_free(content);
        return;
    }
    *place = *content;
    *content = (struct buffer){0};
    if (part < DESCRIPTION_SYMBOLS)
        walk_part(&(struct binary){buffer_bytes(place), is_big_endian, false}, part, description);
    else /* a list of lines, whose size becomes a few empty ones */
        memset(place->data, '\n', MIN_OF(place->size, size_size_of_list(part)));
}

void description_add_all(struct description *description, struct binary *in, enum description_part end)
{
    for (enum description_part part = DESCRIPTION_HEADERS; part < end; part++) {
        struct buffer content = {0};

        buffer_add(&content, description_take_part(in, part));
        description_add(description, part, &content, in->is_big_endian);
    }
}

struct bytes description_format(const struct description *description, uint64_t id)
{
    const uint64_t *place = map_find(&description->format_of_id, MAP_KEY(id, 0));
    return place ? description->formats.items[*place] : bytes_of(NULL, 0);
}

void description_name_threads(const struct description *description, struct processes *processes,
                              struct string_pool *pool)
{
    for (struct bytes rest = buffer_bytes(&description->task_names); rest.size > 0;) {
        struct bytes line = scan_until(&rest, '\n');
        uint64_t tid;

        if (!scan_decimal(&line, &tid) || tid == 0 || tid > INT32_MAX || !scan_byte(&line, ' ') ||
            text_is(line, "<...>"))
            continue;
        const uint32_t utid = processes_find_thread(processes, (int64_t)tid);

        if (utid != ROW_NONE)
            processes_name_thread(processes, utid, string_intern(pool, line), THREAD_NAME_OTHER);
    }
}

void description_free(struct description *description)
{
    vector_free(&description->formats);
    map_free(&description->format_of_id);
    addresses_free(&description->addresses);
    buffer_free(&description->task_names);
    for (size_t i = 0; i < COUNT_OF(description->parts); i++)
        buffer_free(&description->parts[i]);
}
