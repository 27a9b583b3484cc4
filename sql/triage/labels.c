#include "sql/triage/labels.h"

#include <inttypes.h>

enum {
    LONGEST_QUOTED = 100
};

static struct bytes text_in(const struct trace *trace, const struct column *column, uint32_t row)
{
    return string_get(&trace->strings, row == ROW_NONE ? STRING_NONE : column_get_string(column, row));
}

static void add_label(struct buffer *out, struct bytes name, const char *noun, int64_t id)
{
    buffer_add(out, name.size ? name : bytes_of_text(noun));
    if (id != CELL_NULL)
        buffer_printf(out, " %" PRId64, id);
}

/* A path loses its folders, and a title such as "nginx: worker" the colon that is left of it. Any other name
 * keeps its slashes, as kworker/0:1 must. */
static struct bytes short_name_of(const struct trace *trace, uint32_t upid)
{
    const struct bytes name = text_in(trace, &trace->process.name, upid);
    const bool is_path = bytes_start_with(name, BYTES_LITERAL("/")) && !memchr(name.data, ' ', name.size);
    const uint8_t *const slash = is_path && name.size ? memrchr(name.data, '/', name.size - 1) : NULL;

    if (slash)
        return bytes_drop(name, (size_t)(slash + 1 - name.data));
    return bytes_take(name, name.size - bytes_end_with(name, BYTES_LITERAL(":")));
}

void label_thread(struct buffer *out, const struct trace *trace, uint32_t utid)
{
    if (utid >= trace->thread.rows)
        return;

    struct bytes name = text_in(trace, &trace->thread.name, utid);
    if (name.size == 0 && column_get(&trace->thread.is_main_thread, utid) == 1)
        name = short_name_of(trace, column_get_row(&trace->thread.upid, utid));
    add_label(out, name, "thread", column_get(&trace->thread.tid, utid));
}

void label_process(struct buffer *out, const struct trace *trace, uint32_t upid, uint32_t main_thread)
{
    if (upid >= trace->process.rows)
        return;

    const struct bytes name = short_name_of(trace, upid);
    add_label(out, name.size ? name : text_in(trace, &trace->thread.name, main_thread), "process",
              column_get(&trace->process.pid, upid));
}

static bool continues_character(uint8_t byte)
{
    return (byte & 0xC0) == 0x80;
}

void label_quoted(struct buffer *out, struct bytes name)
{
    size_t size = MIN_OF(name.size, (size_t)LONGEST_QUOTED);

    if (name.size == 0) {
        buffer_add_text(out, "a slice with no name");
        return;
    }
    while (size > 0 && size < name.size && continues_character(name.data[size]))
        size--;
    buffer_add_byte(out, '"');
    buffer_add(out, bytes_take(name, size));
    buffer_add_text(out, size < name.size ? "...\"" : "\"");
}
