#include "sql/events/source.h"

#include <inttypes.h>

enum {
    /* More than any screen shows. The args table has the rest. */
    LONGEST_DESCRIPTION = 2000
};

const char *event_kind_name(enum event_kind kind)
{
    static const char *const names[] = {
        [EVENT_KERNEL] = "kernel", [EVENT_SLICE] = "slice", [EVENT_LOG] = "log"};

    return names[kind];
}

string_id event_name(const struct trace *trace, struct event event)
{
    if (event.kind == EVENT_KERNEL)
        return column_get_string(&trace->ftrace_event.name, event.row);
    return column_get_string(event.kind == EVENT_SLICE ? &trace->slice.name : &trace->android_logs.tag,
                             event.row);
}

static uint32_t track_of(const struct trace *trace, struct event slice)
{
    return column_get_row(&trace->slice.track_id, slice.row);
}

uint32_t event_thread(const struct trace *trace, struct event event)
{
    if (event.kind == EVENT_SLICE)
        return column_get_row(&trace->track.utid, track_of(trace, event));
    return column_get_row(event.kind == EVENT_KERNEL ? &trace->ftrace_event.utid : &trace->android_logs.utid,
                          event.row);
}

uint32_t event_cpu(const struct trace *trace, struct event event)
{
    if (event.kind == EVENT_SLICE)
        return column_get_row(&trace->track.cpu, track_of(trace, event));
    return event.kind == EVENT_KERNEL ? column_get_row(&trace->ftrace_event.cpu, event.row) : ROW_NONE;
}

arg_set_id event_args(const struct trace *trace, struct event event)
{
    if (event.kind == EVENT_SLICE)
        return column_get(&trace->slice.arg_set_id, event.row);
    return event.kind == EVENT_KERNEL ? (arg_set_id)event.row : ARG_SET_NONE;
}

static void describe_log_line(const struct trace *trace, uint32_t row, struct buffer *out)
{
    static const char levels[] = "??VDIWEF";
    const uint64_t level = (uint64_t)column_get(&trace->android_logs.prio, row);
    const struct bytes text = string_get(&trace->strings, column_get_string(&trace->android_logs.msg, row));

    buffer_printf(out, "%c ", levels[level < strlen(levels) ? level : 0]);
    buffer_add(out, bytes_take(text, LONGEST_DESCRIPTION));
}

static void describe_value(const struct arg *arg, struct buffer *out)
{
    switch (arg->kind) {
    case ARG_NULL:
        buffer_add_text(out, "null");
        break;
    case ARG_INT:
        buffer_printf(out, "%" PRId64, arg->integer);
        break;
    case ARG_UINT:
        buffer_printf(out, "%" PRIu64, (uint64_t)arg->integer);
        break;
    case ARG_BOOL:
        buffer_add_text(out, arg->integer ? "true" : "false");
        break;
    case ARG_POINTER:
        buffer_printf(out, "0x%" PRIx64, (uint64_t)arg->integer);
        break;
    case ARG_REAL:
        buffer_printf(out, "%.15g", arg->real);
        break;
    case ARG_STRING:
    case ARG_JSON:
        buffer_add(out, bytes_take(arg->text, LONGEST_DESCRIPTION));
    }
}

static struct bytes without_prefix(struct bytes key, struct bytes prefix)
{
    return bytes_start_with(key, prefix) ? bytes_drop(key, prefix.size) : key;
}

static void describe_args(const struct arg_list *args, struct buffer *out)
{
    for (size_t i = 0; i < args->args.count && out->size < LONGEST_DESCRIPTION; i++) {
        const struct arg *arg = &args->args.items[i];

        /* These only repeat a pid or tid, in numbers that the user does not know. */
        if (bytes_end_with(arg->key, BYTES_LITERAL("upid")) ||
            bytes_end_with(arg->key, BYTES_LITERAL("utid")))
            continue;
        if (out->size)
            buffer_add_byte(out, ' ');
        buffer_add(out,
                   without_prefix(without_prefix(arg->key, BYTES_LITERAL("args.")), BYTES_LITERAL("debug.")));
        buffer_add_byte(out, '=');
        describe_value(arg, out);
        while (out->data[out->size - 1] == '\n')
            out->size--;
    }
}

void event_describe(const struct trace *trace, struct event event, struct arg_list *args, struct buffer *out)
{
    if (event.kind == EVENT_LOG) {
        describe_log_line(trace, event.row, out);
        return;
    }
    args_read(trace, event_args(trace, event), args);
    describe_args(args, out);
}

static bool is_in_order(const struct event_source *source)
{
    int64_t latest = INT64_MIN;

    for (uint32_t row = 0; row < source->count; row++) {
        const int64_t ts = column_get(source->ts, row);

        if (ts < latest)
            return false;
        latest = ts;
    }
    return true;
}

static int compare_rows(const void *left, const void *right, void *times)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    const int64_t a_ts = column_get(times, a);
    const int64_t b_ts = column_get(times, b);

    if (a_ts != b_ts)
        return a_ts < b_ts ? -1 : 1;
    return (a > b) - (a < b);
}

struct event_source event_source_open(const struct trace *trace, enum event_kind kind)
{
    const struct event_source sources[] = {
        [EVENT_KERNEL] = {&trace->ftrace_event.ts, trace->ftrace_event.rows, NULL},
        [EVENT_SLICE] = {&trace->slice.ts, trace->slice.rows, NULL},
        [EVENT_LOG] = {&trace->android_logs.ts, trace->android_logs.rows, NULL},
    };
    struct event_source source = sources[kind];

    if (is_in_order(&source))
        return source;
    source.order = memory_allocate(source.count, sizeof *source.order);
    for (uint32_t row = 0; row < source.count; row++)
        source.order[row] = row;
    qsort_r(source.order, source.count, sizeof *source.order, compare_rows, (void *)source.ts);
    return source;
}

void event_source_close(struct event_source *source)
{
    free(source->order);
}

uint32_t event_source_count_before(const struct event_source *source, int64_t ts, int64_t row)
{
    uint32_t low = 0;
    uint32_t high = source->count;

    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const int64_t middle_ts = event_source_time(source, middle);

        if (middle_ts < ts || (middle_ts == ts && event_source_row(source, middle) < row))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
