#include "importers/common/tracefs/scan.h"
#include "importers/formats.h"
#include "importers/ftrace_text/atrace.h"
#include "importers/ftrace_text/graph.h"
#include "importers/ftrace_text/html.h"
#include "importers/ftrace_text/pasted.h"
#include "importers/ftrace_text/splitter.h"

struct reader {
    struct import *import;
    struct kernel_text *text;
    void *json_reader; /* NULL unless a page has sections of JSON */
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
        event_line_parse(line, &event) || graph_line_parse(line, &event))
        return CONTENT_KERNEL_TEXT;
    return CONTENT_UNKNOWN;
}

/* By the first line that tells anything, as a banner may come before it. */
static enum content judge(struct bytes head)
{
    struct splitter splitter = {0};
    struct buffer restored = {0};
    enum content content = CONTENT_UNKNOWN;

    for (struct bytes line; content == CONTENT_UNKNOWN &&
                            (splitter_next(&splitter, &head, &line) || splitter_last(&splitter, &line));)
        content = judge_line(pasted_restore(&restored, line));
    buffer_free(&restored);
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

    *reader = (struct reader){.import = import, .text = kernel_text_new(import)};
    return reader;
}

/* Returns whether there are any events now. */
static bool read_json(struct reader *reader, struct bytes json)
{
    struct import *import = reader->import;
    struct input *page = import->input;
    struct error reason = {0}; /* for finding no events, which the page as a whole answers for */
    struct input *sections =
        json.size > 0 ? input_open_bytes(json, &(struct input_options){0}, &reason) : NULL;

    if (!sections)
        return false;
    import->input = sections;
    reader->json_reader = json_importer.open(import);
    const bool has_events = json_importer.read(reader->json_reader, &reason);

    import->input = page;
    input_close(sections);
    return has_events;
}

static bool refuse_empty(const struct kernel_text *text, bool is_page, struct error *err)
{
    if (is_page)
        return fail_with(err, ERROR_FORMAT, "this HTML page holds no systrace text");
    if (kernel_text_is_function_graph(text)) {
        error_set(err, ERROR_FORMAT, -1, "this function graph holds no calls with a time and a task");
        err->hint =
            "write 1 to options/funcgraph-abstime and options/funcgraph-proc in tracefs, and save `trace` again";
    } else {
        error_set(err, ERROR_FORMAT, -1, "this kernel text holds no events that can be read");
        err->hint = "were any events enabled? Each needs a line with a task, a CPU and a time";
    }
    return false;
}

static bool read_all(void *context, struct error *err)
{
    struct reader *reader = context;
    struct input *input = reader->import->input;
    const struct bytes head = bytes_take(input_peek(input, PROBE_SIZE), PROBE_SIZE);
    const size_t stream_start = atrace_find_stream(head);
    const bool is_page = judge(head) == CONTENT_PAGE;
    struct buffer json = {0};

    if (is_page)
        html_read(reader->import, reader->text, &json);
    else if (stream_start > 0)
        atrace_read(reader->import, reader->text, stream_start);
    else
        for (struct bytes chunk; (chunk = input_peek(input, 1)).size > 0; input_consume(input, chunk.size))
            kernel_text_feed(reader->text, chunk);
    kernel_text_end(reader->text);
    const bool has_events =
        read_json(reader, buffer_bytes(&json)) || kernel_text_event_count(reader->text) > 0;

    buffer_free(&json);
    return has_events || refuse_empty(reader->text, is_page, err);
}

static void finish(void *context)
{
    const struct reader *reader = context;

    if (reader->json_reader)
        json_importer.finish(reader->json_reader);
    kernel_text_finish(reader->text);
}

static void close_reader(void *context)
{
    const struct reader *reader = context;

    if (reader->json_reader)
        json_importer.close(reader->json_reader);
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
