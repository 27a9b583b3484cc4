/* Simulates a machine on which a few pids pass back and forth between the target and strangers. Every text of
 * a stranger's, and every field that is on no allow-list, holds a marker that must not survive. Each text of
 * the target's holds a token of its own that must. */
#include <stdio.h>

#include "importers/allowed_kernel.pb-c.h"
#include "importers/allowed_machine.pb-c.h"
#include "importers/allowed_process.pb-c.h"
#include "importers/allowed_track.pb-c.h"
#include "tests/redact/redacting.h"

#define SECRET "SECRET"

enum {
    SEEDS = 12,
    STEPS = 150,
    INIT_PID = 1,
    ROOT_PID = 100, /* the target's first process, which lives throughout */
    TASKS = 6,
    APP_UID = 10033,
    FIELDS_TRIED = 64,
    PACKET_FIELDS_TRIED = 140,
    EVENT_FIELDS_TRIED = 600,
    DEEPEST = 2,
    CLONE_THREAD_FLAG = 0x10000,
};

struct task {
    bool is_alive, is_target;
    int pid; /* of its process */
};

struct machine {
    uint64_t seed;
    enum redact_by by;
    int now;
    struct task tasks[TASKS];       /* by tid - ROOT_PID */
    VECTOR(struct buffer) episodes; /* runs of packets that may come in any order */
    struct buffer *out;             /* the latest episode */
    unsigned tokens;                /* how many have been handed out */
    unsigned handovers[2];          /* of a tid, to a stranger and to the target */
};

struct text {
    char text[24];
};

static struct text text_for(struct machine *machine, bool is_target)
{
    struct text made = {SECRET};

    if (is_target)
        snprintf(made.text, sizeof made.text, "mine%u.", machine->tokens++);
    return made;
}

static struct task *task_of(struct machine *machine, int tid)
{
    return &machine->tasks[tid - ROOT_PID];
}

static void start_episode(struct machine *machine)
{
    vector_push(&machine->episodes, (struct buffer){0});
    machine->out = vector_last(&machine->episodes);
    machine->now += 10;
}

/* Fills every string that `list` declares with `text`. Every other field gets the marker, as a message that
 * holds it. Ids are the caller's to add. */
static void plant(struct buffer *out, const ProtobufCMessageDescriptor *list, const char *text,
                  unsigned depth)
{
    for (uint32_t number = 1; number < FIELDS_TRIED; number++) {
        const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field(list, number);

        if (field && field->type == PROTOBUF_C_TYPE_STRING) {
            wire_add_text(out, number, text);
        } else if (field && field->type == PROTOBUF_C_TYPE_MESSAGE) {
            const size_t start = wire_begin_message(out, number);
            if (depth < DEEPEST)
                plant(out, field->descriptor, text, depth + 1);
            wire_end_message(out, start);
        } else if (!field || !(field->flags & PROTOBUF_C_FIELD_FLAG_PACKED)) {
            wire_add_bytes(out, number, BYTES_LITERAL("\x0a\x06" SECRET));
        }
    }
}

/* A packet in which the fields of `path`, which ends with 0, lead to a planted message. `ids` is added to
 * that message, and `beside` to the one around it. */
struct planting {
    uint32_t path[4];
    const ProtobufCMessageDescriptor *list;
    const char *text, *ids, *beside;
    int writer;
};

static void add_planted(struct machine *machine, const struct planting *planting)
{
    struct buffer *out = machine->out;
    size_t starts[COUNT_OF(planting->path) + 1] = {wire_begin_message(out, 1)};
    size_t depth = 0;

    proto_text_add(out, "8:%d 10:%d", machine->now, 1000 + planting->writer);
    if (planting->writer)
        proto_text_add(out, "79:%d", planting->writer);
    for (; planting->path[depth]; depth++)
        starts[depth + 1] = wire_begin_message(out, planting->path[depth]);
    plant(out, planting->list, planting->text, 0);
    proto_text_add(out, "%s", planting->ids);
    wire_end_message(out, starts[depth]);
    proto_text_add(out, "%s", planting->beside ? planting->beside : "");
    while (depth-- > 0)
        wire_end_message(out, starts[depth]);
}

#define FORMAT(buffer, ...) (snprintf(buffer, sizeof buffer, __VA_ARGS__), buffer)

static void add_event(struct machine *machine, int emitter, uint32_t kind, const char *text, const char *ids)
{
    const ProtobufCFieldDescriptor *event =
        protobuf_c_message_descriptor_get_field(&allowed__event__descriptor, kind);
    char wrapping[64];

    add_planted(machine, &(struct planting){{1, 2, kind},
                                            event->descriptor,
                                            text,
                                            ids,
                                            FORMAT(wrapping, "1:%d 2:%d", machine->now, emitter),
                                            0});
}

static void list_task(struct machine *machine, int tid, int parent)
{
    const struct task *task = task_of(machine, tid);
    const int uid = !task->is_target ? 0 : APP_UID + (machine->by == REDACT_BY_PACKAGE) * (tid % 2) * 1000000;
    char ids[64];

    if (task->pid == tid)
        add_planted(machine, &(struct planting){{2, 1},
                                                &allowed__tree_process__descriptor,
                                                text_for(machine, task->is_target).text,
                                                FORMAT(ids, "1:%d 2:%d 5:%d", tid, parent, uid),
                                                NULL,
                                                0});
    add_planted(machine, &(struct planting){{2, 2},
                                            &allowed__tree_thread__descriptor,
                                            text_for(machine, task->is_target).text,
                                            FORMAT(ids, "1:%d 3:%d", tid, task->pid),
                                            NULL,
                                            0});
}

static int some_living_tid(struct machine *machine)
{
    const int tid = ROOT_PID + (int)random_below(&machine->seed, TASKS);
    return task_of(machine, tid)->is_alive ? tid : ROOT_PID;
}

static void be_born(struct machine *machine, int tid)
{
    const int creator = random_below(&machine->seed, 2) ? INIT_PID : some_living_tid(machine);
    const struct task parent =
        creator == INIT_PID ? (struct task){true, false, INIT_PID} : *task_of(machine, creator);
    const bool is_thread = creator != INIT_PID && random_below(&machine->seed, 2);
    const bool changes_user = !is_thread && machine->by != REDACT_BY_PID && random_below(&machine->seed, 2);
    const bool is_target = parent.is_target != changes_user;
    const bool has_own_name = is_target && parent.is_target;
    char ids[128];

    machine->handovers[is_target] +=
        task_of(machine, tid)->pid && task_of(machine, tid)->is_target != is_target;
    *task_of(machine, tid) = (struct task){true, is_target, is_thread ? parent.pid : tid};
    add_event(machine, creator, 235, SECRET,
              FORMAT(ids, "1:%d 3:%d 2:'%s'", tid, is_thread * CLONE_THREAD_FLAG,
                     text_for(machine, has_own_name).text));
    start_episode(machine);
    add_event(machine, creator, 114, SECRET,
              FORMAT(ids, "2:%d 1:'%s'", tid, text_for(machine, has_own_name).text));
    start_episode(machine);
    add_event(machine, tid, 236, SECRET,
              FORMAT(ids, "1:%d 2:'%s' 3:'%s'", tid, text_for(machine, has_own_name).text,
                     text_for(machine, is_target).text));
    start_episode(machine);
    if (changes_user || random_below(&machine->seed, 2))
        list_task(machine, tid, parent.pid);
}

static void die(struct machine *machine, int tid)
{
    char ids[64];

    for (int other = ROOT_PID; other < ROOT_PID + TASKS; other++)
        if (other != tid && task_of(machine, other)->is_alive && task_of(machine, other)->pid == tid)
            die(machine, other);
    start_episode(machine);
    add_event(machine, 0, 240, SECRET,
              FORMAT(ids, "2:%d 1:'%s'", tid, text_for(machine, task_of(machine, tid)->is_target).text));
    task_of(machine, tid)->is_alive = false;
}

static void be_scheduled(struct machine *machine, int tid)
{
    const int other = some_living_tid(machine);
    const bool is_target = task_of(machine, tid)->is_target,
               other_is_target = task_of(machine, other)->is_target;
    char ids[128];

    add_event(machine, tid, 4, SECRET,
              FORMAT(ids, "2:%d 1:'%s' 6:%d 5:'%s'", tid, text_for(machine, is_target).text, other,
                     text_for(machine, other_is_target).text));
    add_event(machine, other, 17, SECRET, FORMAT(ids, "2:%d 1:'%s'", tid, text_for(machine, is_target).text));
    add_event(machine, other, 20, SECRET, FORMAT(ids, "2:%d 1:'%s'", tid, text_for(machine, is_target).text));
    add_event(machine, tid, 3, text_for(machine, is_target).text, "");
    add_event(machine, tid, 313, SECRET, "3:1");
    proto_text_add(
        machine->out,
        "1{1{4{5:'" SECRET
        "' 5:'%s' 5:'%s' 1:[%d] 2:[0] 3:[%d] 4:[0] 6:[1] 7:[%d] 8:[%d] 9:[0] 10:[0] 11:[2] 20:'" SECRET
        "'}}}",
        text_for(machine, is_target).text, text_for(machine, other_is_target).text, machine->now, tid,
        machine->now, other);
    proto_text_add(machine->out,
                   "1{10:7 13:1 12{26{1:1 2:'%s'} 26{1:2 2:'" SECRET "'}} 1{2{1:%d 2:%d 18{1:%d 2:1}}}}",
                   text_for(machine, is_target).text, machine->now, other, tid);
}

static void write_records(struct machine *machine, int pid)
{
    const bool is_target = task_of(machine, pid)->is_target;
    const int now = machine->now;
    char ids[128];

    add_planted(machine, &(struct planting){{9, 1},
                                            &allowed__process_sample__descriptor,
                                            text_for(machine, is_target).text,
                                            FORMAT(ids, "1:%d", pid),
                                            NULL,
                                            0});
    add_planted(machine, &(struct planting){{39, 1},
                                            &allowed__log_line__descriptor,
                                            text_for(machine, is_target).text,
                                            FORMAT(ids, "2:%d 5:%d", pid, now),
                                            NULL,
                                            0});
    add_planted(machine, &(struct planting){{76, 4},
                                            &allowed__frame_event__surface__descriptor,
                                            text_for(machine, is_target).text,
                                            FORMAT(ids, "1:%d 4:%d", now, pid),
                                            NULL,
                                            0});
    add_planted(machine, &(struct planting){{60, 4},
                                            &allowed__thread_descriptor__descriptor,
                                            text_for(machine, is_target).text,
                                            FORMAT(ids, "1:%d", pid),
                                            NULL,
                                            pid});
    add_planted(machine, &(struct planting){{60, 3},
                                            &allowed__process_descriptor__descriptor,
                                            text_for(machine, is_target).text,
                                            FORMAT(ids, "1:%d", pid),
                                            NULL,
                                            0});
    add_planted(machine, &(struct planting){{60},
                                            &allowed__track_descriptor__descriptor,
                                            text_for(machine, is_target).text,
                                            FORMAT(ids, "1:%d", now),
                                            NULL,
                                            pid});
    add_planted(machine, &(struct planting){{11},
                                            &allowed__track_event__descriptor,
                                            text_for(machine, is_target).text,
                                            FORMAT(ids, "11:%d", now),
                                            NULL,
                                            pid});
    /* One writer for all processes, as in a converted trace. */
    proto_text_add(machine->out,
                   "1{8:%d 10:8 60{1:%d 3{1:%d}}} 1{10:8 12{2{1:%d 2:'%s'} 2{1:1 2:'" SECRET
                   "'} 5{1:1 2:'" SECRET "'}}} 1{8:%d 10:8 11{11:%d 10:%d}}",
                   now, now + 1, pid, now, text_for(machine, is_target).text, now, now + 1, now);
}

static bool is_read_by_redaction(uint32_t packet_field)
{
    return packet_field == 2 || packet_field == 50 || packet_field == 133 ||
           protobuf_c_message_descriptor_get_field(&allowed__machine_packet__descriptor, packet_field) ||
           packet_field == 1;
}

static void add_ownerless_packets(struct machine *machine)
{
    start_episode(machine);
    for (uint32_t field = 1; field < PACKET_FIELDS_TRIED; field++)
        if (!is_read_by_redaction(field))
            proto_text_add(machine->out, "1{8:%d %u{15{1:'" SECRET "'}}}", machine->now, field);
    for (uint32_t kind = 6; kind < EVENT_FIELDS_TRIED; kind++)
        proto_text_add(machine->out, "1{1{2{1:%d 2:%d %u{15:'" SECRET "'}} 11{3:'" SECRET "'}}}",
                       machine->now, ROOT_PID, kind);
    for (unsigned i = 0; i < allowed__machine_packet__descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *kind = &allowed__machine_packet__descriptor.fields[i];
        if (kind->descriptor != &allowed__clock_snapshot__descriptor)
            add_planted(machine,
                        &(struct planting){{kind->id}, kind->descriptor, "of the machine", "", NULL, 0});
    }
    proto_text_add(machine->out, "1{47{1{1:'com.mine' 2:%d 9:'" SECRET "'} 1{1:'com." SECRET "' 2:10034}}}",
                   APP_UID);
}

static struct buffer simulate(struct machine *machine)
{
    struct buffer trace = ENCODE_PACKETS("6{1{1:6 2:0} 1{1:1 2:0} 9:'" SECRET "'}");

    start_episode(machine);
    *task_of(machine, ROOT_PID) = (struct task){true, true, ROOT_PID};
    proto_text_add(machine->out, "1{8:1 2{1{1:1 2:0 5:0 3:'" SECRET "'}}}");
    list_task(machine, ROOT_PID, INIT_PID);
    add_ownerless_packets(machine);
    for (int step = 0; step < STEPS; step++) {
        const int tid = ROOT_PID + (int)random_below(&machine->seed, TASKS);
        const uint64_t action = random_below(&machine->seed, 4);

        start_episode(machine);
        if (!task_of(machine, tid)->is_alive)
            be_born(machine, tid);
        else if (action < 2 && tid != ROOT_PID)
            die(machine, tid);
        else if (action % 2)
            be_scheduled(machine, tid);
        else
            write_records(machine, task_of(machine, tid)->pid);
    }
    while (machine->episodes.count) {
        struct buffer *episode =
            &machine->episodes.items[random_below(&machine->seed, machine->episodes.count)];

        buffer_add(&trace, buffer_bytes(episode));
        buffer_free(episode);
        *episode = machine->episodes.items[--machine->episodes.count];
    }
    vector_free(&machine->episodes);
    return trace;
}

static void no_marker_survives_and_every_token_does(void **state)
{
    const struct redact_target *const targets[] = {BY_PID(ROOT_PID), BY_UID(APP_UID), BY_PACKAGE("com.mine")};

    (void)state;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        const struct redact_target *target = targets[seed % COUNT_OF(targets)];
        struct machine machine = {.seed = (uint64_t)seed << 32, .by = target->by};
        struct buffer redacted = redact_and_free(simulate(&machine), target);
        char token[sizeof(struct text)];

        assert_true(machine.handovers[false] && machine.handovers[true]);
        if (spells(&redacted, SECRET))
            fail_msg("seed %u: a marker survived", seed);
        for (unsigned i = 0; i < machine.tokens; i++)
            if (!spells(&redacted, FORMAT(token, "mine%u.", i)))
                fail_msg("seed %u: %s was lost", seed, token);
        trace_free(load_and_free(redacted));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_marker_survives_and_every_token_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
