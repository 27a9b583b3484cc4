/* Kernel events: scheduling stays for everyone, without strangers' names; the rest stays for the target. */
#include "importers/allowed_kernel.pb-c.h"
#include "importers/redact/raw_event.h"
#include "importers/redact/rewrite.h"

enum {
    INTERNED_KERNEL_SYMBOL = 26
};

struct name_field {
    uint32_t name, pid; /* field numbers; 0 ends a list */
    bool is_former;     /* the name that the task had until now */
};

static const struct name_field *names_in(uint32_t kind)
{
    static const struct name_field none[] = {{0}};
    static const struct name_field of_task[] = {{SCHED_NAME, SCHED_PID, false}, {0}};
    static const struct name_field of_switch[] = {
        {SCHED_NAME, SCHED_PID, false}, {SWITCH_NEXT_NAME, SWITCH_NEXT_PID, false}, {0}};
    static const struct name_field of_birth[] = {{TASK_NAME, TASK_PID, false}, {0}};
    static const struct name_field of_rename[] = {
        {TASK_NAME, TASK_PID, true}, {RENAME_NEW_NAME, TASK_PID, false}, {0}};

    switch (kind) {
    case EVENT_SCHED_SWITCH:
        return of_switch;
    case EVENT_SCHED_WAKEUP:
    case EVENT_SCHED_WAKING:
    case EVENT_SCHED_WAKEUP_NEW:
    case EVENT_SCHED_PROCESS_FREE:
        return of_task;
    case EVENT_TASK_NEWTASK:
        return of_birth;
    case EVENT_TASK_RENAME:
        return of_rename;
    default:
        return none;
    }
}

struct judged_event {
    struct raw_event raw;
    struct fields fields; /* of its content */
    int64_t ts;
};

static bool is_owned(const struct rewrite *rewrite, const struct judged_event *event, int32_t tid)
{
    return event->raw.timestamp.number && ownership_has(rewrite->ownership, tid, event->ts);
}

static bool is_from_target(const struct rewrite *rewrite, const struct judged_event *event)
{
    return is_owned(rewrite, event, (int32_t)event->raw.pid.value);
}

/* A task may change another's memory, as when it reclaims pages; the event then says so. */
static bool is_about_own_memory(const struct judged_event *event, uint32_t current_field)
{
    return !fields_have_number(&event->fields, current_field) || fields_number(&event->fields, current_field);
}

static bool may_stay(const struct rewrite *rewrite, const struct judged_event *event)
{
    switch (event->raw.content.number) {
    case EVENT_PRINT:
        return is_from_target(rewrite, event);
    case EVENT_RSS_STAT:
        return is_from_target(rewrite, event) && is_about_own_memory(event, RSS_IS_CURRENT);
    case EVENT_RSS_STAT_THROTTLED:
        return is_from_target(rewrite, event) && is_about_own_memory(event, RSS_THROTTLED_IS_CURRENT);
    case EVENT_SCHED_BLOCKED_REASON:
        return is_owned(rewrite, event, fields_id(&event->fields, BLOCKED_PID));
    default:
        return true;
    }
}

/* Returns the fields that it has dealt with. */
static uint64_t add_names(struct rewrite *rewrite, const struct judged_event *event)
{
    uint64_t handled = 0;

    for (const struct name_field *field = names_in(event->raw.content.number); field->name; field++) {
        const struct bytes name = fields_bytes(&event->fields, field->name);
        const struct period borne = {time_subtract(event->ts, field->is_former), event->ts};
        const int32_t tid = raw_event_task(&event->raw, &event->fields, field->pid);
        const bool is_own = is_owned(rewrite, event, tid) &&
                            ownership_during(rewrite->ownership, tid, borne) == STANDING_TARGET;

        handled |= FIELD_BIT(field->name);
        if (name.data && tally_add(&rewrite->report->records[RECORD_TASK_NAME], is_own))
            wire_add_bytes(&rewrite->filter.out, field->name, name);
    }
    return handled;
}

static uint64_t add_blocked_function(struct rewrite *rewrite, const struct judged_event *event)
{
    const struct reference symbol = {INTERNED_KERNEL_SYMBOL, fields_number(&event->fields, BLOCKED_CALLER)};

    if (!interned_has(&rewrite->sequence->interned, symbol))
        return 0;
    wire_add_varint(&rewrite->filter.out, BLOCKED_CALLER, symbol.iid);
    vector_push(&rewrite->filter.references, symbol);
    return FIELD_BIT(BLOCKED_CALLER);
}

static void add_event(struct rewrite *rewrite, struct judged_event *event,
                      const ProtobufCMessageDescriptor *list)
{
    struct buffer *out = &rewrite->filter.out;
    const struct wire_field *wrapping[] = {&event->raw.timestamp, &event->raw.pid, &event->raw.flags};
    const bool is_blocked_reason = event->raw.content.number == EVENT_SCHED_BLOCKED_REASON;
    const size_t event_start = wire_begin_message(out, BUNDLE_EVENT);

    /* The reason is part of the target's state, but a stranger that reported it goes unmentioned. */
    if (is_blocked_reason && !is_from_target(rewrite, event))
        event->raw.pid.value = 0;
    for (size_t i = 0; i < COUNT_OF(wrapping); i++)
        if (wrapping[i]->number)
            wire_add_field(out, wrapping[i]);

    const size_t content_start = wire_begin_message(out, event->raw.content.number);
    const uint64_t handled =
        is_blocked_reason ? add_blocked_function(rewrite, event) : add_names(rewrite, event);
    filter_fields(&rewrite->filter, list, event->raw.content.bytes, handled);
    wire_end_message(out, content_start);
    wire_end_message(out, event_start);
}

static void rewrite_event(struct rewrite *rewrite, struct bytes encoded, int64_t clock_offset)
{
    struct judged_event event;

    rewrite->filter.met_damage |= !raw_event_read(&event.raw, encoded);
    event.ts = time_add((int64_t)event.raw.timestamp.value, clock_offset);

    const uint32_t kind = event.raw.content.number;
    const ProtobufCFieldDescriptor *listed =
        protobuf_c_message_descriptor_get_field(&allowed__event__descriptor, kind);
    const bool stays = listed && listed->type == PROTOBUF_C_TYPE_MESSAGE &&
                       rewrite_read(rewrite, &event.fields, event.raw.content.bytes) &&
                       may_stay(rewrite, &event);

    if (tally_add(tally_of_field(rewrite->report->kernel_events, kind), stays))
        add_event(rewrite, &event, listed->descriptor);
}

bool rewrite_kernel_events(struct rewrite *rewrite, const struct wire_field *field)
{
    struct bytes rest = field->bytes;
    struct fields bundle;

    if (!rewrite_read(rewrite, &bundle, rest))
        return false;
    const int64_t clock_offset = pass_kernel_offset(&rewrite->pass, &bundle);
    const size_t start = wire_begin_message(&rewrite->filter.out, field->number);

    for (struct wire_field part; wire_next(&rest, &part);) {
        if (part.type == WIRE_BYTES && part.number == BUNDLE_EVENT)
            rewrite_event(rewrite, part.bytes, clock_offset);
        else if (part.type == WIRE_BYTES && part.number == BUNDLE_COMPACT_SCHED)
            rewrite_compact_sched(rewrite, &part, clock_offset);
        else
            rewrite->filter.unlisted += !filter_field(&rewrite->filter, &allowed__bundle__descriptor, &part);
    }
    wire_end_message(&rewrite->filter.out, start);
    return true;
}
