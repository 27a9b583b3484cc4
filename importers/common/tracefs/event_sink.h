/* Builds kernel events and hands them to the sorter, within limits that a damaged file cannot exceed. */
#pragma once

#include "importers/common/kernel/kernel.h"

enum {
    MAX_FIELDS_OF_TYPE = 256,
    MAX_FIELDS_OF_ALL_TYPES = 32768,
    /* A value at this place goes nowhere. */
    NO_FIELD_PLACE = MAX_FIELDS_OF_TYPE,
};

/* A call stack is one text field, "caller", with the innermost function first. */
#define STACK_SEPARATOR " < "

struct event_sink {
    struct import *import;
    struct stream *stream;
    struct kernel_event *event; /* being built */
    uint64_t event_count;
    size_t field_count;
};

void event_sink_init(struct event_sink *sink, struct import *import);
/* False if there are too many types. */
bool event_sink_add_type(struct event_sink *sink, struct bytes name, uint32_t *type);
/* The field's place in the values; NO_FIELD_PLACE, and counted, if there are too many. */
uint16_t event_sink_field(struct event_sink *sink, uint32_t type, struct bytes name, enum arg_kind kind);

/* Starts an event that lacks all the fields that its type has so far. */
static inline struct kernel_event *event_sink_begin(struct event_sink *sink, uint32_t type, uint32_t cpu)
{
    struct kernel_event *event = sink->event;
    const size_t count =
        MIN_OF(sink->import->trace->event_fields.types.items[type].fields.count, MAX_FIELDS_OF_TYPE);

    *event = (struct kernel_event){
        .type = type, .cpu = cpu, .flags = KERNEL_FLAGS_UNKNOWN, .value_count = (uint16_t)count};
    for (size_t i = 0; i < count; i++)
        event->values[i] = CELL_NULL;
    return event;
}

static inline void event_sink_push(struct event_sink *sink, int64_t ts)
{
    stream_push(sink->stream, ts, sink->event,
                sizeof *sink->event + sink->event->value_count * sizeof(int64_t));
    sink->event_count++;
}

/* The CPU's events between its last one and `ts` are missing. `count` is 0 if unknown. */
void event_sink_lost(struct event_sink *sink, uint32_t cpu, int64_t ts, uint64_t count);
/* The kernel says that it overwrote or dropped this many events. `cpu` may be STAT_NO_INDEX. */
void event_sink_overrun(struct event_sink *sink, int64_t cpu, uint64_t count);
