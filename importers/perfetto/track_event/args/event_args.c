#include "importers/perfetto/track_event/args/event_args.h"

#include <inttypes.h>

static const struct stat_info damaged = {"track_event_args_damaged", STAT_ERROR, STAT_FOUND_ON_LOADING,
                                         "Events whose args are damaged keep only those that could be read"};
static const struct stat_info too_deep = {
    "track_event_args_too_deep", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Args nested more than 256 deep, or under keys that are too long, were skipped as damage"};
static const struct stat_info unknown_iid = {
    "track_event_args_not_interned", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Events whose args refer to interned data that is not in the trace lack those names or values"};
static const struct stat_info unknown_field = {
    "unknown_extension_fields", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Kinds of args that no descriptor in the trace names are kept by field number"};

enum arg_field {
    EVENT_ANNOTATION = 4,
    EVENT_TASK = 5,
    EVENT_LOG_MESSAGE = 21,
    EVENT_SOURCE_LOCATION_IID = 34,
    EVENT_ACTIVE_PROCESSES = 49,
    EVENT_CORRELATION_ID = 52,
    EVENT_CORRELATION_TEXT = 53,
    EVENT_CORRELATION_IID = 54,
    EVENT_CALLSTACK_IID = 56,
    EVENT_ANDROID_PROCESS_START = 2010,
    EVENT_ANDROID_PROCESS_DEATH = 2013,
};

/* Fields of the small messages in those. */
enum {
    TASK_POSTED_FROM_IID = 1,
    LOG_LOCATION_IID = 1,
    LOG_BODY_IID = 2,
    LOG_PRIORITY = 3,
    ACTIVE_PID = 1,
    CALLSTACK_FRAME_IID = 2,
    FRAME_FUNCTION_IID = 2,
    ANDROID_UID = 1,
    ANDROID_PID = 2,
    ANDROID_PROCESS_NAME = 3,
    ANNOTATION_STRING = 6,
};

enum {
    LOG_PRIORITY_INFO = 4
};

struct moment {
    int64_t ts;
    uint32_t utid;
};

void event_args_init(struct event_args *args, struct import *import, struct chrome_processes *chrome)
{
    *args = (struct event_args){.writer.import = import, .chrome_processes = chrome};
    schema_init(&args->writer.schema, import->trace);
}

void event_args_free(struct event_args *args)
{
    writer_free(&args->writer);
    memo_free(&args->memo);
    vector_free(&args->waiting);
    arena_free(&args->waiting_bytes);
}

static void write_log_message(struct arg_writer *writer, struct bytes message, struct moment moment)
{
    struct trace *trace = writer->import->trace;
    struct android_logs_table *logs = &trace->android_logs;
    const struct wire_field location_iid = wire_find(message, LOG_LOCATION_IID);
    const struct wire_field priority = wire_find(message, LOG_PRIORITY);
    const struct bytes body =
        writer_interned_text(writer, INTERNED_LOG_BODY, wire_find(message, LOG_BODY_IID).value);
    struct source_location location;

    if (!body.data)
        return;
    const uint32_t row = row_add(&logs->rows);

    column_set(&logs->ts, row, moment.ts);
    column_set_row(&logs->utid, row, moment.utid);
    column_set(&logs->prio, row, priority.number ? (int32_t)priority.value : LOG_PRIORITY_INFO);
    column_set_string(&logs->msg, row, string_intern(&trace->strings, body));
    if (priority.number)
        args_add_integer(&writer->set, arg_key_of(trace, "track_event.priority"), ARG_INT,
                         (int32_t)priority.value);
    path_enter(writer, BYTES_LITERAL("track_event.log_message"));
    write_text_as(writer, "message", body);
    if (location_iid.number && write_source_location(writer, location_iid.value, &location)) {
        writer->scratch.size = 0;
        buffer_printf(&writer->scratch, "%.*s:%u", BYTES_PRINTF(location.file), location.line);
        column_set_string(&logs->tag, row, string_intern(&trace->strings, buffer_bytes(&writer->scratch)));
    }
}

static void write_frame(struct arg_writer *writer, uint64_t iid, size_t index)
{
    const struct bytes frame = sequence_interned(writer->sequence, INTERNED_FRAME, iid);
    const struct wire_field function = wire_find(frame, FRAME_FUNCTION_IID);
    const size_t outer = path_enter_index(writer, index);

    if (!frame.data)
        writer->faults |= ARG_FAULT_UNKNOWN_IID;
    write_text_as(writer, "function_name",
                  function.number ? writer_interned_text(writer, INTERNED_FUNCTION_NAME, function.value)
                                  : BYTES_LITERAL(""));
    path_leave(writer, outer);
}

/* With the keys that an inline call stack gets. */
static void write_callstack(struct arg_writer *writer, uint64_t iid)
{
    struct bytes callstack = sequence_interned(writer->sequence, INTERNED_CALLSTACK, iid);
    size_t index = 0;

    if (!callstack.data)
        writer->faults |= ARG_FAULT_UNKNOWN_IID;
    path_enter(writer, BYTES_LITERAL("callstack.frames"));
    for (struct wire_field field; wire_next(&callstack, &field);)
        if (field.number == CALLSTACK_FRAME_IID)
            for (struct wire_values frames = wire_values_of(&field, WIRE_VARINT); wire_values_next(&frames);)
                write_frame(writer, frames.item.value, index++);
}

static void write_correlation_id(struct arg_writer *writer, const struct wire_field *field)
{
    struct bytes id = field->bytes;

    if (field->number == EVENT_CORRELATION_IID) {
        id = writer_interned_text(writer, INTERNED_CORRELATION_ID, field->value);
    } else if (field->number == EVENT_CORRELATION_ID) {
        writer->scratch.size = 0;
        buffer_printf(&writer->scratch, "tp:#%" PRIu64, field->value);
        id = buffer_bytes(&writer->scratch);
    }
    if (id.data)
        write_text_as(writer, "correlation_id", id);
}

static void note_active_processes(struct event_args *args, struct bytes message, int64_t ts)
{
    struct processes *processes = args->writer.import->processes;

    for (struct wire_field field; wire_next(&message, &field);)
        if (field.number == ACTIVE_PID)
            for (struct wire_values pids = wire_values_of(&field, WIRE_VARINT); wire_values_next(&pids);)
                chrome_processes_listed(args->chrome_processes, ts,
                                        processes_process(processes, (int32_t)pids.item.value));
}

static void start_android_process(struct import *import, struct bytes message)
{
    const struct wire_field pid = wire_find(message, ANDROID_PID);
    const struct wire_field uid = wire_find(message, ANDROID_UID);
    const struct bytes name = wire_find(message, ANDROID_PROCESS_NAME).bytes;

    if (!pid.value)
        return;
    const uint32_t upid = processes_process(import->processes, (int32_t)pid.value);

    if (uid.number)
        processes_set_uid(import->processes, upid, (uint32_t)uid.value);
    if (name.size)
        processes_name_process(import->processes, upid, string_intern(&import->trace->strings, name),
                               PROCESS_NAME_OTHER);
}

/* A process is there for its own args to name: it starts before they are written, and ends after. */
static void write_process_news(struct event_args *args, const struct wire_field *field, int64_t ts)
{
    struct arg_writer *writer = &args->writer;
    const int32_t pid = (int32_t)wire_find(field->bytes, ANDROID_PID).value;

    if (field->number == EVENT_ACTIVE_PROCESSES)
        note_active_processes(args, field->bytes, ts);
    if (field->number == EVENT_ANDROID_PROCESS_START)
        start_android_process(writer->import, field->bytes);
    write_field(writer, writer->schema.track_event, field, 0);
    if (field->number == EVENT_ANDROID_PROCESS_DEATH && pid)
        processes_end_thread(writer->import->processes, ts, pid);
}

static void write_event_field(struct event_args *args, const struct wire_field *field, struct moment moment)
{
    struct arg_writer *writer = &args->writer;
    struct source_location location;

    path_leave(writer, 0);
    switch (field->number) {
    case EVENT_ANNOTATION:
        path_enter(writer, BYTES_LITERAL("debug"));
        write_annotation(writer, field->bytes);
        break;
    case EVENT_TASK:
        path_enter(writer, BYTES_LITERAL("task.posted_from"));
        write_source_location(writer, wire_find(field->bytes, TASK_POSTED_FROM_IID).value, &location);
        break;
    case EVENT_SOURCE_LOCATION_IID:
        path_enter(writer, BYTES_LITERAL("source"));
        write_source_location(writer, field->value, &location);
        break;
    case EVENT_LOG_MESSAGE:
        if (writer_needs_time_order(writer))
            write_log_message(writer, field->bytes, moment);
        break;
    case EVENT_CALLSTACK_IID:
        write_callstack(writer, field->value);
        break;
    case EVENT_CORRELATION_ID:
    case EVENT_CORRELATION_TEXT:
    case EVENT_CORRELATION_IID:
        write_correlation_id(writer, field);
        break;
    case EVENT_ACTIVE_PROCESSES:
    case EVENT_ANDROID_PROCESS_START:
    case EVENT_ANDROID_PROCESS_DEATH:
        if (writer_needs_time_order(writer))
            write_process_news(args, field, moment.ts);
        break;
    default:
        write_field(writer, writer->schema.track_event, field, 0);
    }
}

static void count_faults(struct trace *trace, unsigned faults)
{
    if (faults & ARG_FAULT_DAMAGED)
        stats_add(trace, &damaged, 1);
    if (faults & ARG_FAULT_TOO_DEEP)
        stats_add(trace, &too_deep, 1);
    if (faults & ARG_FAULT_UNKNOWN_IID)
        stats_add(trace, &unknown_iid, 1);
    if (faults & ARG_FAULT_UNKNOWN_FIELD)
        stats_add(trace, &unknown_field, 1);
}

/* ARG_SET_NONE, too, if the writer must wait. */
static arg_set_id write_event(struct event_args *args, const struct sequence *sequence, struct bytes fields,
                              struct moment moment)
{
    struct arg_writer *writer = &args->writer;

    writer->sequence = sequence;
    writer_begin_set(writer);
    for (struct wire_field field; !writer->must_wait && wire_next(&fields, &field);)
        write_event_field(args, &field, moment);
    writer->sequence = NULL;
    if (writer->must_wait)
        return ARG_SET_NONE;
    count_faults(writer->import->trace, writer->faults);
    return writer_store_set(writer);
}

/* Losses are counted for every event that has them, and an iid may yet be defined. */
static bool may_be_reused(const struct arg_writer *writer)
{
    return !(writer->faults & ~(unsigned)ARG_FAULT_UNKNOWN_FIELD);
}

/* An odd ticket is a stored set, and an even one a place in `waiting`. */
args_ticket event_args_read(struct event_args *args, const struct sequence *sequence, struct bytes fields)
{
    const struct map_key key = memo_key_of(fields, sequence->revision);
    struct memo_entry *entry = memo_entry(&args->memo, key);
    args_ticket ticket = 0;

    if (memo_holds(entry, key))
        return entry->value;
    const arg_set_id set = write_event(args, sequence, fields, (struct moment){0});

    if (args->writer.must_wait) {
        args->sequences = sequence->all;
        vector_push(&args->waiting, (struct waiting_args){.fields = arena_copy(&args->waiting_bytes, fields),
                                                          .generation = sequence->generation,
                                                          .revision = sequence->revision});
        ticket = args->waiting.count * 2;
    } else if (set != ARG_SET_NONE) {
        ticket = (args_ticket)(set - ARG_SET_FIRST_STORED) * 2 + 1;
    }
    if (may_be_reused(&args->writer))
        *entry = (struct memo_entry){key, ticket};
    return ticket;
}

arg_set_id event_args_redeem(struct event_args *args, args_ticket ticket, int64_t ts, uint32_t utid)
{
    if (!ticket)
        return ARG_SET_NONE;
    if (ticket % 2)
        return ARG_SET_FIRST_STORED + (arg_set_id)(ticket / 2);
    struct waiting_args *waiting = &args->waiting.items[ticket / 2 - 1];

    if (!waiting->is_written) {
        const struct sequence sequence = {
            .all = args->sequences, .generation = waiting->generation, .revision = waiting->revision};

        args->writer.in_time_order = true;
        waiting->set = write_event(args, &sequence, waiting->fields, (struct moment){ts, utid});
        waiting->is_written = !args->writer.depends_on_time && may_be_reused(&args->writer);
    }
    return waiting->set;
}

struct bytes event_args_first_text(struct bytes fields)
{
    return wire_find(wire_find(fields, EVENT_ANNOTATION).bytes, ANNOTATION_STRING).bytes;
}
