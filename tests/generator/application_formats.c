/* Made-up stacks of slices, as track events and as Chrome JSON. */
#include <inttypes.h>

#include "importers/common/wire.h"
#include "model/time.h"
#include "tests/generator/workload.h"

enum {
    TRACE_PACKET = 1,
    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE = 10,
    PACKET_EVENT = 11,
    PACKET_TRACK = 60
};
enum {
    EVENT_ANNOTATION = 4,
    EVENT_TYPE = 9,
    EVENT_TRACK = 11,
    EVENT_NAME = 23,
    TYPE_BEGIN = 1,
    TYPE_END = 2
};
enum {
    ANNOTATION_INTEGER = 4,
    ANNOTATION_TEXT = 6,
    ANNOTATION_NAME = 10
};
enum {
    TRACK_UUID = 1,
    TRACK_THREAD = 4,
    THREAD_PID = 1,
    THREAD_TID = 2,
    THREAD_NAME = 5
};

/* Stepping by a large prime visits every stack once, in no order. */
#define SHUFFLING_STEP UINT64_C(2654435761)

struct made_up_arg {
    char name[LONGEST_NAME];
    char text[LONGEST_NAME]; /* empty for an integer */
    int64_t integer;
};

static struct made_up_arg arg_of(const struct made_up_slice *slice, uint64_t number)
{
    struct made_up_arg arg = {.integer = slice->ts / NS_PER_US * (int64_t)(number + 1) % 1000003};

    snprintf(arg.name, sizeof arg.name, "arg%" PRIu64, number);
    if (number % 2)
        snprintf(arg.text, sizeof arg.text, "/api/items/%" PRId64, arg.integer);
    return arg;
}

static void write_packet(FILE *out, int64_t ts, uint32_t field, struct buffer *message, struct buffer *packet)
{
    const size_t start = wire_begin_message(packet, TRACE_PACKET);

    wire_add_varint(packet, PACKET_TIMESTAMP, (uint64_t)ts);
    wire_add_varint(packet, PACKET_SEQUENCE, 1);
    wire_add_bytes(packet, field, buffer_bytes(message));
    wire_end_message(packet, start);
    spool_write(out, buffer_bytes(packet));
    message->size = packet->size = 0;
}

static void add_thread_track(struct buffer *track, int32_t tid)
{
    wire_add_varint(track, TRACK_UUID, (uint64_t)tid);
    const size_t thread = wire_begin_message(track, TRACK_THREAD);
    wire_add_varint(track, THREAD_PID, (uint64_t)pid_of_tid(tid));
    wire_add_varint(track, THREAD_TID, (uint64_t)tid);
    wire_add_text(track, THREAD_NAME, name_of_thread(tid).text);
    wire_end_message(track, thread);
}

static void add_begin(struct buffer *event, const struct trace_shape *shape,
                      const struct made_up_slice *slice)
{
    wire_add_varint(event, EVENT_TYPE, TYPE_BEGIN);
    wire_add_varint(event, EVENT_TRACK, (uint64_t)slice->tid);
    wire_add_text(event, EVENT_NAME, name_of_slice(slice->name).text);
    for (uint64_t i = 0; i < shape->args; i++) {
        const struct made_up_arg arg = arg_of(slice, i);
        const size_t annotation = wire_begin_message(event, EVENT_ANNOTATION);

        wire_add_text(event, ANNOTATION_NAME, arg.name);
        if (arg.text[0])
            wire_add_text(event, ANNOTATION_TEXT, arg.text);
        else
            wire_add_varint(event, ANNOTATION_INTEGER, (uint64_t)arg.integer);
        wire_end_message(event, annotation);
    }
}

void generate_track_events(const struct trace_shape *shape, FILE *out)
{
    struct buffer message = {0};
    struct buffer packet = {0};
    struct made_up_slice slice;

    for (int32_t tid = FIRST_TID; tid < FIRST_TID + (int32_t)shape->threads; tid++) {
        add_thread_track(&message, tid);
        write_packet(out, 0, PACKET_TRACK, &message, &packet);
    }
    for (uint64_t stack = 0; stack < stack_count(shape); stack++) {
        uint64_t depth = 0;

        for (; slice_in_stack(shape, stack, depth, &slice); depth++) {
            add_begin(&message, shape, &slice);
            write_packet(out, slice.ts, PACKET_EVENT, &message, &packet);
        }
        while (depth-- > 0) {
            slice_in_stack(shape, stack, depth, &slice);
            wire_add_varint(&message, EVENT_TYPE, TYPE_END);
            wire_add_varint(&message, EVENT_TRACK, (uint64_t)slice.tid);
            write_packet(out, slice.ts + slice.dur, PACKET_EVENT, &message, &packet);
        }
    }
    buffer_free(&message);
    buffer_free(&packet);
}

static void print_slice(FILE *out, const struct trace_shape *shape, const struct made_up_slice *slice)
{
    fprintf(out,
            ",\n{\"ph\":\"X\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d,\"ts\":%" PRId64 ",\"dur\":%" PRId64
            ".%03" PRId64 ",\"args\":{",
            name_of_slice(slice->name).text, pid_of_tid(slice->tid), slice->tid, slice->ts / NS_PER_US,
            slice->dur / NS_PER_US, slice->dur % NS_PER_US);
    for (uint64_t i = 0; i < shape->args; i++) {
        const struct made_up_arg arg = arg_of(slice, i);

        if (arg.text[0])
            fprintf(out, "%s\"%s\":\"%s\"", i ? "," : "", arg.name, arg.text);
        else
            fprintf(out, "%s\"%s\":%" PRId64, i ? "," : "", arg.name, arg.integer);
    }
    fputs("}}", out);
}

void generate_json(const struct trace_shape *shape, FILE *out)
{
    const uint64_t stacks = stack_count(shape);
    struct made_up_slice slice;

    fputs("{\"traceEvents\":[", out);
    for (int32_t tid = FIRST_TID; tid < FIRST_TID + (int32_t)shape->threads; tid++)
        fprintf(
            out,
            "%s\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%d,\"tid\":%d,\"args\":{\"name\":\"%s\"}}",
            tid == FIRST_TID ? "" : ",", pid_of_tid(tid), tid, name_of_thread(tid).text);
    for (uint64_t i = 0; i < stacks; i++)
        for (uint64_t depth = 0;
             slice_in_stack(shape, shape->shuffled ? i * SHUFFLING_STEP % stacks : i, depth, &slice); depth++)
            print_slice(out, shape, &slice);
    fputs("\n]}\n", out);
}
