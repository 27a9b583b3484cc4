/* Kernel events, slices and log lines, seen as one kind of thing: an event with a time, a name and a thread.
 */
#pragma once

#include "model/trace.h"

/* Also the order among events of one time. */
enum event_kind {
    EVENT_KERNEL,
    EVENT_SLICE,
    EVENT_LOG,
    EVENT_KIND_COUNT
};

struct event {
    enum event_kind kind;
    uint32_t row;
};

/* "kernel", "slice" or "log". */
const char *event_kind_name(enum event_kind kind);

/* A log line goes by its tag. */
string_id event_name(const struct trace *trace, struct event event);
/* ROW_NONE where the event has none. */
uint32_t event_thread(const struct trace *trace, struct event event);
uint32_t event_cpu(const struct trace *trace, struct event event);
/* ARG_SET_NONE for a log line. */
arg_set_id event_args(const struct trace *trace, struct event event);

/* Adds the event's fields as "key=value key=value", or a log line's level and text. `args` is scratch space.
 */
void event_describe(const struct trace *trace, struct event event, struct arg_list *args, struct buffer *out);

/* The events of one kind in time order. */
struct event_source {
    const struct column *ts;
    uint32_t count;
    uint32_t *order; /* NULL if the table is in that order itself, as it usually is */
};

struct event_source event_source_open(const struct trace *trace, enum event_kind kind);
void event_source_close(struct event_source *source);

static inline uint32_t event_source_row(const struct event_source *source, uint32_t index)
{
    return source->order ? source->order[index] : index;
}

static inline int64_t event_source_time(const struct event_source *source, uint32_t index)
{
    return column_get(source->ts, event_source_row(source, index));
}

/* How many events come before the row `row` at the time `ts`, which need not exist. */
uint32_t event_source_count_before(const struct event_source *source, int64_t ts, int64_t row);
