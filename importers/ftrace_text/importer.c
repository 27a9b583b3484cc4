#include "importers/common/tracefs/scan.h"
#include "importers/formats.h"
#include "importers/ftrace_text/atrace.h"
#include "importers/ftrace_text/html.h"
#include "importers/ftrace_text/line.h"

struct reader {
    struct import *import;
    struct kernel_text *text;
};

/* What comes before the first line of kernel text; all of `head` if there is none. */
static struct bytes before_kernel_text(struct bytes head)
{
    struct event_line event;

    for (struct bytes rest = head; rest.size > 0;) {
        const size_t start = head.size - rest.size;
        struct bytes line = scan_until(&rest, '\n');

        scan_literal(&line, "\xef\xbb\xbf");
        if (text_starts(line, "# tracer:") || text_starts(line, "TRACE:") ||
            text_starts(line, "PROCESS DUMP") || event_line_parse(line, &event))
            return bytes_take(head, start);
    }
    return head;
}

static enum match probe(struct bytes head)
{
    if (before_kernel_text(head).size < head.size || atrace_find_stream(head))
        return MATCH_SURE;
    return html_starts(head) ? MATCH_MAYBE : MATCH_NO;
}

static void *open_reader(struct import *import)
{
    struct reader *reader = arena_allocate(&import->arena, sizeof *reader);

    *reader = (struct reader){import, kernel_text_new(import)};
    return reader;
}

static bool read_all(void *context, struct error *err)
{
    struct reader *reader = context;
    struct input *input = reader->import->input;
    const struct bytes head = bytes_take(input_peek(input, PROBE_SIZE), PROBE_SIZE);
    const size_t stream_start = atrace_find_stream(head);
    const bool is_page = html_starts(before_kernel_text(head));

    if (is_page)
        html_read(reader->import, reader->text);
    else if (stream_start > 0)
        atrace_read(reader->import, reader->text, stream_start);
    else
        for (struct bytes chunk; (chunk = input_peek(input, 1)).size > 0; input_consume(input, chunk.size))
            kernel_text_feed(reader->text, chunk);
    kernel_text_end(reader->text);
    if (kernel_text_event_count(reader->text) > 0)
        return true;
    if (is_page)
        return fail_with(err, ERROR_FORMAT, "this HTML page holds no systrace text");
    error_set(err, ERROR_FORMAT, -1, "this kernel text holds no events that can be read");
    err->hint = "each line needs a task, a CPU and a time, which the function_graph tracer's text lacks";
    return false;
}

static void finish(void *context)
{
    const struct reader *reader = context;
    kernel_text_finish(reader->text);
}

static void close_reader(void *context)
{
    const struct reader *reader = context;
    kernel_text_free(reader->text);
}

const struct importer ftrace_text_importer = {
    .name = "systrace",
    .description = "kernel text (ftrace, atrace, systrace, perf script)",
    .probe = probe,
    .open = open_reader,
    .read = read_all,
    .finish = finish,
    .close = close_reader,
};
