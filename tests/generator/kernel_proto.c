/* The simulated kernel as Perfetto records it: a process tree, then bundles with compact scheduling. */
#include "importers/common/wire.h"
#include "model/string_pool.h"
#include "tests/generator/workload.h"

enum {
    TRACE_PACKET = 1,
    PACKET_BUNDLE = 1,
    PACKET_PROCESS_TREE = 2,
    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE = 10
};
enum {
    BUNDLE_CPU = 1,
    BUNDLE_EVENT = 2,
    BUNDLE_COMPACT = 4
};
enum {
    FTRACE_TIMESTAMP = 1,
    FTRACE_PID = 2,
    FTRACE_PRINT = 3,
    PRINT_TEXT = 2
};
enum {
    TREE_PROCESS = 1,
    PROCESS_PID = 1,
    PROCESS_CMDLINE = 3,
    TREE_THREAD = 2,
    THREAD_TID = 1,
    THREAD_TGID = 3
};
enum compact_field {
    SWITCH_TIME = 1,
    SWITCH_STATE,
    SWITCH_PID,
    SWITCH_PRIORITY,
    COMPACT_NAME,
    SWITCH_NAME,
    WAKING_TIME,
    WAKING_PID,
    WAKING_CPU,
    WAKING_PRIORITY,
    WAKING_NAME,
    COMPACT_FIELD_END,
};
enum {
    EVENTS_IN_A_BUNDLE = 1000,
    PRIORITY = 120
};

struct bundle {
    struct buffer packed[COMPACT_FIELD_END];
    struct buffer events;
    struct string_pool names;
    int64_t last_switch, last_waking;
    unsigned count;
};

struct recorder {
    FILE *out;
    struct bundle *bundles; /* by CPU */
    struct buffer packet;
};

static void write_packet(struct recorder *recorder, uint32_t field, struct bytes message)
{
    recorder->packet.size = 0;
    const size_t packet = wire_begin_message(&recorder->packet, TRACE_PACKET);

    wire_add_bytes(&recorder->packet, field, message);
    wire_add_varint(&recorder->packet, PACKET_SEQUENCE, 1);
    if (field == PACKET_PROCESS_TREE)
        wire_add_varint(&recorder->packet, PACKET_TIMESTAMP, 1);
    wire_end_message(&recorder->packet, packet);
    spool_write(recorder->out, buffer_bytes(&recorder->packet));
}

static void write_bundle(struct recorder *recorder, uint32_t cpu)
{
    struct bundle *bundle = &recorder->bundles[cpu];

    wire_add_varint(&bundle->events, BUNDLE_CPU, cpu);
    const size_t compact = wire_begin_message(&bundle->events, BUNDLE_COMPACT);

    for (string_id name = 1; name <= string_count(&bundle->names); name++)
        wire_add_bytes(&bundle->events, COMPACT_NAME, string_get(&bundle->names, name));
    for (uint32_t field = 1; field < COMPACT_FIELD_END; field++) {
        if (bundle->packed[field].size)
            wire_add_bytes(&bundle->events, field, buffer_bytes(&bundle->packed[field]));
        buffer_free(&bundle->packed[field]);
    }
    wire_end_message(&bundle->events, compact);
    write_packet(recorder, PACKET_BUNDLE, buffer_bytes(&bundle->events));
    buffer_free(&bundle->events);
    string_pool_free(&bundle->names);
    *bundle = (struct bundle){0};
}

static void pack(struct bundle *bundle, enum compact_field field, int64_t value)
{
    buffer_add_varint(&bundle->packed[field], (uint64_t)value);
}

static void add_marker(struct buffer *events, const struct machine_event *event)
{
    const size_t outer = wire_begin_message(events, BUNDLE_EVENT);

    wire_add_varint(events, FTRACE_TIMESTAMP, (uint64_t)event->ts);
    wire_add_varint(events, FTRACE_PID, (uint64_t)event->tid);
    const size_t print = wire_begin_message(events, FTRACE_PRINT);
    wire_add_text(events, PRINT_TEXT, event->texts[0]);
    wire_end_message(events, print);
    wire_end_message(events, outer);
}

static void record(void *context, const struct machine_event *event)
{
    struct recorder *recorder = context;
    struct bundle *bundle = &recorder->bundles[event->cpu];

    if (event->kind == EVENT_SWITCH) {
        pack(bundle, SWITCH_TIME, event->ts - bundle->last_switch);
        pack(bundle, SWITCH_STATE, event->numbers[0]);
        pack(bundle, SWITCH_PID, event->numbers[1]);
        pack(bundle, SWITCH_PRIORITY, PRIORITY);
        pack(bundle, SWITCH_NAME, string_intern_text(&bundle->names, event->texts[1]) - 1);
        bundle->last_switch = event->ts;
    } else if (event->kind == EVENT_WAKING) {
        pack(bundle, WAKING_TIME, event->ts - bundle->last_waking);
        pack(bundle, WAKING_PID, event->numbers[0]);
        pack(bundle, WAKING_CPU, event->cpu);
        pack(bundle, WAKING_PRIORITY, PRIORITY);
        pack(bundle, WAKING_NAME, string_intern_text(&bundle->names, event->texts[0]) - 1);
        bundle->last_waking = event->ts;
    } else {
        add_marker(&bundle->events, event);
    }
    if (++bundle->count == EVENTS_IN_A_BUNDLE)
        write_bundle(recorder, event->cpu);
}

static void write_process_tree(struct recorder *recorder, uint64_t threads)
{
    struct buffer tree = {0};

    for (int32_t tid = FIRST_TID; tid < FIRST_TID + (int32_t)threads; tid++) {
        const bool is_process = tid == pid_of_tid(tid);
        const size_t task = wire_begin_message(&tree, is_process ? TREE_PROCESS : TREE_THREAD);

        if (is_process) {
            wire_add_varint(&tree, PROCESS_PID, (uint64_t)tid);
            wire_add_text(&tree, PROCESS_CMDLINE, name_of_thread(tid).text);
        } else {
            wire_add_varint(&tree, THREAD_TID, (uint64_t)tid);
            wire_add_varint(&tree, THREAD_TGID, (uint64_t)pid_of_tid(tid));
        }
        wire_end_message(&tree, task);
    }
    write_packet(recorder, PACKET_PROCESS_TREE, buffer_bytes(&tree));
    buffer_free(&tree);
}

void generate_kernel_proto(const struct trace_shape *shape, FILE *out)
{
    struct recorder recorder = {.out = out, .bundles = memory_zeroed(shape->cpus, sizeof(struct bundle))};

    write_process_tree(&recorder, shape->threads);
    simulate_kernel(shape, record, &recorder);
    for (uint32_t cpu = 0; cpu < shape->cpus; cpu++)
        write_bundle(&recorder, cpu);
    free(recorder.bundles);
    buffer_free(&recorder.packet);
}
