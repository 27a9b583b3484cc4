#include "importers/common/tracefs/scan.h"
#include "importers/formats.h"
#include "importers/ftrace_text/atrace.h"
#include "importers/ftrace_text/html.h"
#include "importers/ftrace_text/line.h"
#include "importers/ftrace_text/splitter.h"

struct reader {
    struct import *import;
    struct kernel_text *text;
};

enum content {
    CONTENT_UNKNOWN,
    CONTENT_KERNEL_TEXT,
    CONTENT_PAGE
};

static enum content judge_line(struct bytes line)
{
    struct event_line event;

    if (html_starts(line))
        return CONTENT_PAGE;
    if (text_starts(line, "# tracer:") || text_starts(line, "TRACE:") || text_starts(line, "PROCESS DUMP") ||
        event_line_parse(line, &event))
        return CONTENT_KERNEL_TEXT;
    return CONTENT_UNKNOWN;
}

/* By the first line that tells anything, as a banner may come before it. */
static enum content judge(struct bytes head)
{
    struct splitter splitter = {0};
    enum content content = CONTENT_UNKNOWN;

    for (struct bytes line; content == CONTENT_UNKNOWN &&
                            (splitter_next(&splitter, &head, &line) || splitter_last(&splitter, &line));)
        content = judge_line(line);
    splitter_free(&splitter);
    return content;
}

static enum match probe(struct bytes head)
{
    const enum content content = judge(head);

    if (content == CONTENT_KERNEL_TEXT || atrace_find_stream(head))
        return MATCH_SURE;
    return content == CONTENT_PAGE ? MATCH_MAYBE : MATCH_NO;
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
    const bool is_page = judge(head) == CONTENT_PAGE;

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
