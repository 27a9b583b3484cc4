/* Spans from outside the trace's tables, such as the result of a query, made into lines of the timeline. */
#include "sql/timeline/functions.h"
#include "sql/timeline/summaries.h"

/* What does not fit on these shares the last. */
enum {
    MOST_LINES = 64
};

struct given_span {
    int64_t ts, end;
    uint32_t row, line;
};

/* Earliest first, and of those the longest, so that a span lies under one that holds it. */
static int compare_given(const void *left, const void *right)
{
    const struct given_span *a = left;
    const struct given_span *b = right;

    if (a->ts != b->ts)
        return a->ts < b->ts ? -1 : 1;
    if (a->end != b->end)
        return a->end > b->end ? -1 : 1;
    return a->row < b->row ? -1 : 1;
}

static int compare_rows(const void *left, const void *right)
{
    return ((const struct given_span *)left)->row < ((const struct given_span *)right)->row ? -1 : 1;
}

/* Puts each span on the first line that is free. Returns the number of lines. */
static uint32_t stack_spans(struct given_span *spans, size_t count)
{
    int64_t ends[MOST_LINES];
    uint32_t lines = 0;

    qsort(spans, count, sizeof *spans, compare_given);
    for (struct given_span *span = spans; span < spans + count; span++) {
        while (span->line < MIN_OF(lines, (uint32_t)MOST_LINES - 1) && ends[span->line] > span->ts)
            span->line++;
        ends[span->line] = span->end;
        lines = MAX_OF(lines, span->line + 1);
    }
    qsort(spans, count, sizeof *spans, compare_rows);
    return lines;
}

static struct given_span read_span(const struct trace *trace, struct bytes times, uint32_t row)
{
    int64_t pair[2];

    memcpy(pair, times.data + row * sizeof pair, sizeof pair);

    const int64_t ts = MAX_OF(MIN_OF(pair[0], TIME_MAX), -TIME_MAX);
    const int64_t end = pair[1] < 0 ? trace->end_ts : MIN_OF(time_add(ts, pair[1]), TIME_MAX);

    return (struct given_span){ts, MAX_OF(end, ts), row, 0};
}

static bool run_keep(struct table_call *call, struct error *err)
{
    const struct sql_value times = call->arguments[1];

    if (times.type != SQLITE_BLOB)
        return fail_with(err, ERROR_SQL, "%s: the times must be a blob", call->function->name);

    struct summaries *summaries = call->state;
    const uint32_t count = (uint32_t)(times.text.size / (2 * sizeof(int64_t)));
    struct given_span *spans = memory_allocate(count, sizeof *spans);
    struct kept_spans *kept = memory_zeroed(1, sizeof *kept);
    int64_t start = TIME_MAX;
    int64_t end = -TIME_MAX;

    for (uint32_t row = 0; row < count; row++)
        spans[row] = read_span(call->trace, times.text, row);

    const uint32_t lines = stack_spans(spans, count);

    for (uint32_t row = 0; row < count; row++) {
        column_set(&kept->ts, row, spans[row].ts);
        column_set(&kept->dur, row, spans[row].end - spans[row].ts);
        column_set(&kept->line, row, spans[row].line);
        start = MIN_OF(start, spans[row].ts);
        end = MAX_OF(end, spans[row].end);
    }
    free(spans);
    kept->key = call->arguments[0].integer;
    kept->spans = spans_build(
        &(struct span_source){count, &kept->ts, &kept->dur, .lane_count = lines, .key = &kept->line});
    summaries_lock(summaries, SOURCE_KEPT);
    vector_push(&summaries->kept, kept);
    summaries_unlock(summaries, SOURCE_KEPT);
    CALL_ADD_ROW(call, sql_integer(lines), sql_integer(start), sql_integer(end));
    return true;
}

const struct table_function timeline_keep_function = {
    .name = "_timeline_keep",
    .description = "Stacks spans into lines, which timeline_cells() then draws as the source 'kept'",
    .arguments = SQL_COLUMNS({"source_key", SQL_INTEGER, "What they will be known by"},
                             {"times", SQL_ANY, "A blob of ts and dur for each, as native 64-bit integers"}),
    .columns =
        SQL_COLUMNS({"lines", SQL_INTEGER, "How many they take"},
                    {"start_ts", SQL_INTEGER, "The first start"}, {"end_ts", SQL_INTEGER, "The last end"}),
    .typical_rows = 1,
    .run = run_keep,
};
