#include "importers/ftrace_text/graph.h"

#include <inttypes.h>

#include "importers/common/tracefs/scan.h"
#include "model/time.h"

/* "1)   sh-4802   |" */
static bool scan_cpu_and_task(struct bytes *rest, struct event_line *line)
{
    struct bytes task;
    uint64_t cpu;

    scan_blanks(rest);
    if (!scan_decimal(rest, &cpu) || cpu >= LIMIT_CPUS || !scan_byte(rest, ')') ||
        !scan_past(rest, BYTES_LITERAL(" |"), &task))
        return false;
    line->cpu = (uint32_t)cpu;
    return event_line_parse_task(task, line);
}

bool graph_line_parse(struct bytes text, struct event_line *line)
{
    *line = (struct event_line){0};
    scan_blanks(&text);
    if (!event_line_scan_decimal(&text, NS_PER_S, &line->ts) || !scan_literal(&text, " |") ||
        !scan_cpu_and_task(&text, line))
        return false;
    line->event = text;
    return true;
}

bool graph_is_drawn_in(const struct event_line *line)
{
    return text_starts(line->event, "funcgraph_e") && text_has(line->event, "|");
}

bool graph_is_ornament(struct bytes text)
{
    scan_blanks(&text);
    return text_starts(text, "------") ||
           (scan_while(&text, is_digit).size > 0 && scan_byte(&text, ')') && text_has(text, " => "));
}

/* Passes the columns before the call, and gives the duration in them, or -1. Those before it may hold flags,
 * and it may follow a mark for its size, as in "+ 14.237 us". */
static int64_t scan_duration(struct bytes *rest)
{
    int64_t duration = -1;

    for (struct bytes after = *rest, column;
         scan_past(&after, BYTES_LITERAL("|"), &column) && !text_has(column, "/*"); *rest = after) {
        if (!text_ends(text_trim(column), " us"))
            continue;
        while (column.size > 0 && !is_digit(column.data[0]))
            scan_count(&column, 1);
        if (!event_line_scan_decimal(&column, NS_PER_US, &duration))
            duration = -1;
    }
    return duration;
}

/* Times are printed in whole microseconds and durations in nanoseconds, so a call would often seem to start
 * before the one above it has ended. */
static bool push_in_order(struct graph *graph, struct printed_events *events, struct event_line *line)
{
    uint64_t *latest = map_slot(&graph->cpu_times, MAP_KEY(line->cpu, 0));

    line->ts = MAX_OF(line->ts, (int64_t)*latest);
    *latest = (uint64_t)line->ts;
    line->event = buffer_bytes(&graph->event);
    const bool is_pushed = printed_events_push(events, line, false) == PRINTED_EVENT;

    graph->event.size = 0;
    return is_pushed;
}

/* Another event, or the text of a marker, which has no name before it. */
static bool push_comment(struct graph *graph, struct printed_events *events, struct event_line *line,
                         struct bytes comment)
{
    struct bytes rest = comment;

    if (scan_while(&rest, is_word_byte).size == 0 || !text_starts(rest, ": "))
        buffer_add_text(&graph->event, "tracing_mark_write: ");
    comment.size -= text_ends(comment, "*/") ? strlen("*/") : 0;
    buffer_add(&graph->event, text_trim_end(comment));
    return push_in_order(graph, events, line);
}

static bool push_exit(struct graph *graph, struct printed_events *events, struct event_line *line,
                      int64_t duration)
{
    buffer_add_text(&graph->event, "funcgraph_exit:");
    if (duration >= 0)
        buffer_printf(&graph->event, " duration=%" PRId64, duration);
    return push_in_order(graph, events, line);
}

/* "kfree();" or "do_exit() {", perhaps with arguments inside and a comment after. */
static bool push_call(struct graph *graph, struct printed_events *events, struct event_line *line,
                      struct bytes call, int64_t duration)
{
    const struct bytes function = scan_until(&call, '(');
    const bool is_leaf = text_has(call, ");");

    if (function.size == 0 || (!is_leaf && !text_has(call, ") {")))
        return false;
    buffer_add_text(&graph->event, "funcgraph_entry: func=");
    buffer_add(&graph->event, function);
    if (!push_in_order(graph, events, line))
        return false;
    line->ts = time_add(line->ts, MAX_OF(duration, 0));
    return !is_leaf || push_exit(graph, events, line, duration);
}

bool graph_push(struct graph *graph, struct printed_events *events, struct event_line line)
{
    struct bytes call = line.event;
    const int64_t duration = scan_duration(&call);

    scan_blanks(&call);
    if (call.size == 0) /* an arrow into or out of an interrupt */
        return text_has(line.event, "=====");
    if (scan_literal(&call, "/* "))
        return push_comment(graph, events, &line, call);
    if (text_starts(call, "}"))
        return push_exit(graph, events, &line, duration);
    return push_call(graph, events, &line, call, duration);
}

void graph_free(struct graph *graph)
{
    map_free(&graph->cpu_times);
    buffer_free(&graph->event);
}
