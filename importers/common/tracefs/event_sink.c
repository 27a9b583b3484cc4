#include "importers/common/tracefs/event_sink.h"

static const struct stat_info too_many_fields = {
    "kernel_fields_past_limit", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Fields of kernel events were left out because there are too many different ones"};

static const struct stat_info overrun = {
    "kernel_buffer_overrun", STAT_DATA_LOSS, STAT_FROM_RECORDER,
    "The kernel's trace buffer was full, so it overwrote or dropped events"};

void event_sink_init(struct event_sink *sink, struct import *import)
{
    *sink = (struct event_sink){
        .import = import,
        .stream = kernel_add_stream(import->kernel),
        .event = arena_zeroed(&import->arena,
                              sizeof(struct kernel_event) + (NO_FIELD_PLACE + 1) * sizeof(int64_t)),
    };
}

bool event_sink_add_type(struct event_sink *sink, struct bytes name, uint32_t *type)
{
    if (sink->import->trace->event_fields.types.count >= EVENT_TYPE_LIMIT)
        return false;
    if (bytes_equal(name, BYTES_LITERAL("sched_waking")))
        kernel_expect_waking(sink->import->kernel);
    *type = event_type_intern(sink->import->trace, name);
    return true;
}

uint16_t event_sink_field(struct event_sink *sink, uint32_t type, struct bytes name, enum arg_kind kind)
{
    struct trace *trace = sink->import->trace;
    const struct event_type *known = &trace->event_fields.types.items[type];
    const string_id id = string_find(&trace->strings, name);

    for (size_t place = 0; place < MIN_OF(known->fields.count, MAX_FIELDS_OF_TYPE); place++)
        if (known->fields.items[place].name == id && known->fields.items[place].kind == kind)
            return (uint16_t)place;
    if (known->fields.count >= MAX_FIELDS_OF_TYPE || sink->field_count >= MAX_FIELDS_OF_ALL_TYPES) {
        stats_note(trace, &too_many_fields, STAT_NO_INDEX, "first in %.*s",
                   BYTES_PRINTF(bytes_take(string_get(&trace->strings, known->name), 100)));
        return NO_FIELD_PLACE;
    }
    sink->field_count++;
    return (uint16_t)event_field_intern(trace, type, name, kind);
}

void event_sink_lost(struct event_sink *sink, uint32_t cpu, int64_t ts, uint64_t count)
{
    struct kernel_event *event = sink->event;

    *event = (struct kernel_event){.type = KERNEL_EVENTS_LOST, .cpu = cpu, .value_count = count > 0};
    event->values[0] = (int64_t)MIN_OF(count, UINT32_MAX);
    stream_push(sink->stream, ts, event, sizeof *event + event->value_count * sizeof(int64_t));
}

void event_sink_overrun(struct event_sink *sink, int64_t cpu, uint64_t count)
{
    if (count > 0)
        stats_add_indexed(sink->import->trace, &overrun, cpu, (int64_t)MIN_OF(count, UINT32_MAX));
}
