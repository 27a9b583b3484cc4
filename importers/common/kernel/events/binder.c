/* Android's binder calls.
 *
 * A call is a "binder transaction" slice on the caller, from sending until the reply arrives, with a flow to
 * a "binder reply" slice on the thread that serves it. A one-way call is an instant at each end. */
#include "importers/common/kernel/actions.h"
#include "importers/common/kernel/families.h"

enum {
    ONE_WAY = 0x01
};

/* The low byte of the driver's BC_ commands and BR_ results; the rest depends on the kernel's word size. */
enum command {
    BC_TRANSACTION = 0,
    BC_REPLY = 1,
    BC_TRANSACTION_SG = 17,
    BC_REPLY_SG = 18
};

enum result {
    BR_DEAD_REPLY = 5,
    BR_TRANSACTION_COMPLETE = 6,
    BR_FAILED_REPLY = 17,
    BR_FROZEN_REPLY = 18,
    BR_ONEWAY_SPAM_SUSPECT = 19,
    BR_TRANSACTION_PENDING_FROZEN = 20
};

/* What the driver's next result for a thread is about. */
enum awaited {
    ITS_OPEN_CALL,
    A_MESSAGE_WITHOUT_SLICE,
    ITS_UNSENT_REPLY
};

enum message_kind {
    CALL,
    ONE_WAY_CALL,
    REPLY
};

struct message {
    enum message_kind kind;
    uint32_t track, slice; /* the sender's */
    arg_set_id args;
};

struct binder {
    struct map places; /* in `messages`, by transaction id, until it is received */
    VECTOR(struct message) messages;
    VECTOR(uint32_t) free_places;
    VECTOR(enum awaited) awaited; /* by utid */
};

enum {
    ID,
    NODE = 2,
    TO_PROCESS,
    TO_THREAD,
    IS_REPLY,
    FLAGS,
    CODE,
    DATA_SIZE = 2,
    OFFSETS_SIZE
};

static void close_binder(void *state)
{
    struct binder *binder = state;

    map_free(&binder->places);
    vector_free(&binder->messages);
    vector_free(&binder->free_places);
    vector_free(&binder->awaited);
}

static enum awaited *awaited_by(const struct event *event)
{
    struct binder *binder = event->bound->state;
    return vector_slot(&binder->awaited, event->utid);
}

static struct slice_event binder_slice(const struct event *event, const char *name, arg_set_id args)
{
    return (struct slice_event){event->ts, event_track(event), event->bound->category,
                                event_intern(event, bytes_of_text(name)), args};
}

static void add_number(const struct event *event, struct buffer *args, const char *key, int64_t value)
{
    args_add_integer(args, arg_key_of(event->import->trace, key), ARG_INT, value);
}

static void add_holder(const struct event *event, struct buffer *args, const char *key,
                       enum arg_annotation annotation, uint32_t holder)
{
    if (holder == ROW_NONE)
        return;
    args_annotate(event->import->trace, bytes_of_text(key), annotation);
    add_number(event, args, key, holder);
}

static void add_destination_thread(const struct event *event, struct buffer *args, int64_t tid)
{
    struct trace *trace = event->import->trace;
    const uint32_t utid = processes_thread(event->import->processes, tid);
    const string_id name = column_get_string(&trace->thread.name, utid);

    add_number(event, args, "destination thread", tid);
    add_holder(event, args, "destination utid", ANNOTATION_UTID, utid);
    if (name != STRING_NONE)
        args_add_string(args, arg_key_of(trace, "destination name"), ARG_STRING, name);
}

static string_id describe_flags(const struct event *event)
{
    const uint32_t flags = (uint32_t)event_number(event, FLAGS);

    return event_intern_printf(event, "0x%02x%s%s%s%s", flags, flags & ONE_WAY ? " one-way" : "",
                               flags & 0x04 ? " root-object" : "", flags & 0x08 ? " status-code" : "",
                               flags & 0x10 ? " accepts-fds" : "");
}

static arg_set_id describe_message(const struct event *event, enum message_kind kind)
{
    struct trace *trace = event->import->trace;
    struct buffer *args = event_new_args(event);
    const int64_t pid = event_id(event, TO_PROCESS);

    add_number(event, args, "transaction id", event_number(event, ID));
    add_number(event, args, "destination node", event_number(event, NODE));
    add_number(event, args, "destination process", pid);
    add_holder(event, args, "destination upid", ANNOTATION_UPID,
               pid ? processes_find_process(event->import->processes, pid) : ROW_NONE);
    if (kind == REPLY)
        add_destination_thread(event, args, event_id(event, TO_THREAD));
    args_add_integer(args, arg_key_of(trace, "reply transaction?"), ARG_BOOL, kind == REPLY);
    args_add_string(args, arg_key_of(trace, "flags"), ARG_STRING, describe_flags(event));
    args_add_string(args, arg_key_of(trace, "code"), ARG_STRING,
                    event_intern_printf(event, "0x%02x", (uint32_t)event_number(event, CODE)));
    add_number(event, args, "calling tid", event->tid);
    add_holder(event, args, "calling utid", ANNOTATION_UTID, event->utid);
    return args_store(trace, args);
}

static void hold_message(struct binder *binder, int64_t id, struct message message)
{
    uint64_t *place = map_slot(&binder->places, MAP_KEY(id, 0));

    if (!*place)
        *place = binder->free_places.count ? binder->free_places.items[--binder->free_places.count]
                                           : binder->messages.count + 1;
    const size_t index = *place - 1;
    *vector_slot(&binder->messages, index) = message;
}

static bool take_message(struct binder *binder, int64_t id, struct message *message)
{
    const uint64_t *place = map_find(&binder->places, MAP_KEY(id, 0));

    if (!place)
        return false;
    *message = binder->messages.items[*place - 1];
    vector_push(&binder->free_places, (uint32_t)*place);
    map_remove(&binder->places, MAP_KEY(id, 0));
    return true;
}

static void send_message(const struct event *event)
{
    static const char *const names[] = {"binder transaction", "binder transaction async", "binder reply"};
    struct slices *slices = event->import->slices;
    const enum message_kind kind = event_number(event, IS_REPLY)          ? REPLY
                                   : event_number(event, FLAGS) & ONE_WAY ? ONE_WAY_CALL
                                                                          : CALL;
    const struct slice_event slice = binder_slice(event, names[kind], describe_message(event, kind));
    const uint32_t row = kind == REPLY ? slices_end(slices, &slice)
                                       : slices_complete(slices, &slice, kind == CALL ? DURATION_UNKNOWN : 0);

    hold_message(event->bound->state, event_number(event, ID),
                 (struct message){kind, slice.track, row, slice.args});
    *awaited_by(event) = kind == CALL ? ITS_OPEN_CALL : A_MESSAGE_WITHOUT_SLICE;
}

static void end_named(const struct event *event, const char *name)
{
    const struct slice_event slice = binder_slice(event, name, ARG_SET_NONE);
    slices_end(event->import->slices, &slice);
}

static uint32_t begin_serving(const struct event *event, const struct message *call)
{
    struct buffer *args = event_new_args(event);

    add_destination_thread(event, args, event->tid);
    struct slice_event slice =
        binder_slice(event, "binder transaction", args_store(event->import->trace, args));

    slice.track = call->track;
    slices_add_args(event->import->slices, &slice);
    slice = binder_slice(event, "binder reply", ARG_SET_NONE);
    return slices_begin(event->import->slices, &slice);
}

static void receive_message(const struct event *event)
{
    struct message message;
    uint32_t received;

    if (!take_message(event->bound->state, event_number(event, ID), &message))
        return; /* it was sent before the trace began */
    if (message.kind == REPLY) {
        end_named(event, "binder transaction");
        return;
    }
    if (message.kind == CALL) {
        received = begin_serving(event, &message);
    } else {
        const struct slice_event slice = binder_slice(event, "binder async rcv", message.args);
        received = slices_complete(event->import->slices, &slice, 0);
    }
    if (message.slice != ROW_NONE && received != ROW_NONE)
        flows_link(event->import->flows, message.slice, received);
}

static void describe_buffer(const struct event *event)
{
    const struct binder *binder = event->bound->state;
    const uint64_t *place = map_find(&binder->places, MAP_KEY(event_number(event, ID), 0));
    struct buffer *args = event_new_args(event);

    if (!place || binder->messages.items[*place - 1].kind != CALL)
        return;
    add_number(event, args, "data size", event_number(event, DATA_SIZE));
    add_number(event, args, "offsets size", event_number(event, OFFSETS_SIZE));
    const struct slice_event slice =
        binder_slice(event, "binder transaction", args_store(event->import->trace, args));
    slices_add_args(event->import->slices, &slice);
}

static void note_command(const struct event *event)
{
    const uint8_t command = (uint8_t)event_number(event, 0);

    if (command == BC_TRANSACTION || command == BC_TRANSACTION_SG)
        *awaited_by(event) = A_MESSAGE_WITHOUT_SLICE;
    else if (command == BC_REPLY || command == BC_REPLY_SG)
        *awaited_by(event) = ITS_UNSENT_REPLY;
}

/* A call that fails gets no reply, and its slice would stay open for ever. */
static void note_result(const struct event *event)
{
    const uint8_t result = (uint8_t)event_number(event, 0);
    const bool failed = result == BR_DEAD_REPLY || result == BR_FAILED_REPLY || result == BR_FROZEN_REPLY;
    enum awaited *awaited = awaited_by(event);

    if (!failed && result != BR_TRANSACTION_COMPLETE && result != BR_ONEWAY_SPAM_SUSPECT &&
        result != BR_TRANSACTION_PENDING_FROZEN)
        return;
    if (*awaited == ITS_UNSENT_REPLY)
        end_named(event, "binder reply");
    else if (*awaited == ITS_OPEN_CALL && failed)
        end_named(event, "binder transaction");
    *awaited = ITS_OPEN_CALL;
}

/* The driver's one big lock, before Linux 4.14. */
static void take_lock(const struct event *event)
{
    const struct slice_event waiting = binder_slice(event, "binder lock waiting", ARG_SET_NONE);

    if (slices_end(event->import->slices, &waiting) != ROW_NONE)
        begin_slice(event);
}

static const struct event_rule rules[] = {
    {"binder_transaction",
     send_message,
     {"debug_id|transaction", [NODE] = "target_node|dest_node", "to_proc|dest_proc", "to_thread|dest_thread",
      "reply", "flags", "code"},
     .category = "binder"},
    {"binder_transaction_received", receive_message, {"debug_id|transaction"}, .category = "binder"},
    {"binder_transaction_alloc_buf",
     describe_buffer,
     {"debug_id|transaction", [DATA_SIZE] = "data_size", "offsets_size"},
     .category = "binder"},
    {"binder_command", note_command, .fields = {"cmd"}},
    {"binder_return", note_result, {"cmd"}, .category = "binder"},
    {"binder_lock", begin_slice, .name = "binder lock waiting", .category = "binder"},
    {"binder_locked", take_lock, .name = "binder lock held", .category = "binder"},
    {"binder_unlock", end_slice, .name = "binder lock held", .category = "binder"},
};

const struct event_family binder_events = {.rules = rules,
                                           .rule_count = COUNT_OF(rules),
                                           .state_size = sizeof(struct binder),
                                           .close = close_binder};
