#include "importers/ftrace_text/kernel_text.h"

#include <inttypes.h>

#include "importers/common/tracefs/scan.h"
#include "importers/ftrace_text/events.h"
#include "importers/ftrace_text/graph.h"
#include "importers/ftrace_text/pasted.h"
#include "importers/ftrace_text/process_list.h"
#include "importers/ftrace_text/splitter.h"

static const struct stat_info bad_line = {"systrace_parse_failure", STAT_ERROR, STAT_FOUND_ON_LOADING,
                                          "Lines that are not kernel events were skipped"};

static const struct stat_info banner_line = {"text_lines_before_trace", STAT_INFO, STAT_FOUND_ON_LOADING,
                                             "Lines above the trace were skipped"};

static const struct stat_info other_perf_line = {
    "perf_lines_not_tracepoints", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Lines of perf script that are not tracepoints, such as CPU samples, were not read"};

struct loss {
    uint32_t cpu;
    uint64_t count;
};

struct kernel_text {
    struct import *import;
    struct splitter splitter;
    struct printed_events events;
    struct graph graph;
    struct process_list process_list;
    struct buffer restored; /* the present line, if it was pasted */

    uint64_t line_number;
    bool has_begun; /* a header or an event has come */
    bool may_be_pasted;
    bool is_from_perf;
    bool is_function_graph;
    bool is_in_cgroup_dump;
    int64_t last_ts;
    VECTOR(struct loss) losses; /* a marker has no time, so it waits for the event that follows */

    struct buffer stack_head; /* the line that any frames which follow belong to */
    struct buffer frames;
};

struct kernel_text *kernel_text_new(struct import *import)
{
    struct kernel_text *text = memory_zeroed(1, sizeof *text);

    text->import = import;
    printed_events_init(&text->events, import);
    return text;
}

static void note_line(struct kernel_text *text, const struct stat_info *stat)
{
    stats_note(text->import->trace, stat, STAT_NO_INDEX, "first at line %" PRIu64, text->line_number);
}

static void push_losses(struct kernel_text *text)
{
    for (size_t i = 0; i < text->losses.count; i++)
        event_sink_lost(&text->events.sink, text->losses.items[i].cpu, text->last_ts,
                        text->losses.items[i].count);
    text->losses.count = 0;
}

static void end_stack(struct kernel_text *text)
{
    struct event_line line;

    /* perf does not announce a stack, so each of its events waits for one. */
    if (text->stack_head.size > 0 && (text->frames.size > 0 || !text->is_from_perf) &&
        event_line_parse(buffer_bytes(&text->stack_head), &line))
        printed_events_push_stack(&text->events, &line, buffer_bytes(&text->frames));
    text->stack_head.size = text->frames.size = 0;
}

/* "ffffffff81e3a2b1 schedule+0x31 ([kernel.kallsyms])". An event's task may look like an address too. */
static bool scan_perf_frame(struct bytes line, struct bytes *function)
{
    struct bytes rest = line;
    struct event_line event;
    uint64_t address;

    if (!scan_blanks(&rest) || !scan_hex(&rest, &address) || (rest.size > 0 && !scan_blanks(&rest)) ||
        event_line_parse(line, &event))
        return false;
    *function = rest.size > 0 ? rest : text_trim(line);
    if (!scan_past(&rest, BYTES_LITERAL("+0x"), function))
        scan_past(&rest, BYTES_LITERAL(" ("), function);
    return true;
}

/* " => schedule", to which trace-cmd adds the address. */
static bool scan_kernel_frame(struct bytes line, struct bytes *function)
{
    scan_blanks(&line);
    if (!scan_literal(&line, "=>"))
        return false;
    *function = scan_token(&line);
    return true;
}

static bool read_frame(struct kernel_text *text, struct bytes line)
{
    struct bytes function;

    if (!(text->is_from_perf ? scan_perf_frame : scan_kernel_frame)(line, &function))
        return false;
    if (text->frames.size > 0)
        buffer_add_text(&text->frames, STACK_SEPARATOR);
    buffer_add(&text->frames, function);
    return true;
}

/* Old versions of systrace end their text with this, long before the trace in time. */
static bool is_dummy(const struct event_line *line)
{
    return line->ts == 0 && line->tid == 0 && text_is(line->task, "dummy");
}

static bool read_event(struct kernel_text *text, struct bytes bytes, bool may_be_cut)
{
    struct event_line line;
    uint64_t lost;
    /* A comment in a graph may look like columns, and trace_pipe has no header to say that it is a graph. */
    bool is_graph_line = text->is_function_graph && graph_line_parse(bytes, &line);

    if (!is_graph_line && !event_line_parse(bytes, &line)) {
        if (!graph_line_parse(bytes, &line))
            return false;
        is_graph_line = text->is_function_graph = true;
    }
    if (is_dummy(&line))
        return true;
    text->has_begun = true;
    text->is_from_perf = line.is_from_perf;
    text->last_ts = line.ts;
    push_losses(text);
    if (is_graph_line || graph_is_drawn_in(&line))
        return graph_push(&text->graph, &text->events, line);
    if (scan_literal(&line.event, "PERF_RECORD_LOST lost ") && scan_decimal(&line.event, &lost)) {
        event_sink_lost(&text->events.sink, line.cpu, line.ts, lost);
        return true;
    }
    const enum printed_result result = printed_events_push(&text->events, &line, may_be_cut);

    if (result == PRINTED_STACK || (result == PRINTED_EVENT && line.is_from_perf))
        buffer_add(&text->stack_head, bytes);
    else if (result == PRINTED_OTHER_SAMPLE)
        note_line(text, &other_perf_line);
    return result != PRINTED_NOTHING_KNOWN;
}

static void read_comment(struct kernel_text *text, struct bytes line)
{
    uint64_t kept, written, cpu;

    text->has_begun |= text_starts(line, "# tracer:");
    text->is_function_graph |= text_is(line, "# tracer: function_graph");
    if (scan_literal(&line, "# entries-in-buffer/entries-written: ") && scan_decimal(&line, &kept) &&
        scan_byte(&line, '/') && scan_decimal(&line, &written) && written > kept)
        event_sink_overrun(&text->events.sink, STAT_NO_INDEX, written - kept);
    /* "##### CPU 2 buffer started ####" stands before the oldest event that was not overwritten. */
    if (scan_literal(&line, "##### CPU ") && scan_decimal(&line, &cpu) && cpu < LIMIT_CPUS)
        vector_push(&text->losses, (struct loss){.cpu = (uint32_t)cpu});
}

/* "CPU:2 [LOST 18 EVENTS]" from the kernel and "CPU:2 [18 EVENTS DROPPED]" from trace-cmd, with or without
 * the count. */
static bool read_loss(struct kernel_text *text, struct bytes line)
{
    uint64_t cpu;
    uint64_t count = 0;

    if (!scan_past(&line, BYTES_LITERAL("CPU:"), NULL) || !scan_decimal(&line, &cpu) || cpu >= LIMIT_CPUS ||
        !scan_literal(&line, " [") || !text_has(line, "EVENTS"))
        return false;
    scan_literal(&line, "LOST ");
    scan_decimal(&line, &count);
    vector_push(&text->losses, (struct loss){(uint32_t)cpu, count});
    return true;
}

/* What atrace and trace-cmd say around the events. */
static bool is_tool_remark(struct bytes line)
{
    return text_ends(line, "TRACE:") || text_starts(line, "capturing trace...") ||
           text_is(line, "PROCESS DUMP") || text_starts(line, "cpus=") || text_starts(line, "version = ") ||
           (text_starts(line, "CPU ") && text_ends(line, " is empty"));
}

static bool read_other_line(struct kernel_text *text, struct bytes line)
{
    struct bytes function;

    text->is_in_cgroup_dump |= text_is(line, "CGROUP DUMP");
    if (text->is_in_cgroup_dump || read_loss(text, line) || is_tool_remark(line) ||
        (text->is_function_graph && graph_is_ornament(line)) ||
        process_list_read(&text->process_list, &text->import->trace->strings, line))
        return true;
    if (!text->has_begun)
        note_line(text, &banner_line);
    else if (text->is_from_perf && (line.data[0] == '\t' || scan_perf_frame(line, &function)))
        note_line(text, &other_perf_line);
    else
        return false;
    return true;
}

static void read_line(struct kernel_text *text, struct bytes line, bool may_be_cut)
{
    text->line_number++;
    if (text->may_be_pasted && line.size < MAX_LINE_SIZE)
        line = pasted_restore(&text->restored, line);
    if (line.size == 0 || (text->stack_head.size > 0 && read_frame(text, line)))
        return;
    end_stack(text);
    if (line.size == MAX_LINE_SIZE)
        note_line(text, &bad_line);
    else if (line.data[0] == '#')
        read_comment(text, line);
    else if (!read_event(text, line, may_be_cut) && !read_other_line(text, line))
        note_line(text, may_be_cut ? &stat_trace_cut_off : &bad_line);
}

void kernel_text_feed(struct kernel_text *text, struct bytes chunk)
{
    text->may_be_pasted = text->may_be_pasted || pasted_is_possible(chunk);
    for (struct bytes line; splitter_next(&text->splitter, &chunk, &line);)
        read_line(text, line, false);
}

void kernel_text_end(struct kernel_text *text)
{
    struct bytes line;

    if (splitter_last(&text->splitter, &line))
        read_line(text, line, true);
    end_stack(text);
    if (kernel_text_event_count(text) > 0)
        push_losses(text);
    text->is_in_cgroup_dump = false;
    text->process_list.columns = COLUMNS_NONE;
}

void kernel_text_set_line(struct kernel_text *text, uint64_t next_line)
{
    text->line_number = next_line - 1;
}

uint64_t kernel_text_event_count(const struct kernel_text *text)
{
    return text->events.sink.event_count;
}

bool kernel_text_is_function_graph(const struct kernel_text *text)
{
    return text->is_function_graph;
}

void kernel_text_finish(struct kernel_text *text)
{
    process_list_apply(&text->process_list, text->import->processes);
}

void kernel_text_free(struct kernel_text *text)
{
    if (!text)
        return;
    splitter_free(&text->splitter);
    printed_events_free(&text->events);
    graph_free(&text->graph);
    buffer_free(&text->restored);
    process_list_free(&text->process_list);
    vector_free(&text->losses);
    buffer_free(&text->stack_head);
    buffer_free(&text->frames);
    free(text);
}
