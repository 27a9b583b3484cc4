/* The numbers of the kernel events that redaction looks into, and of their fields. */
#pragma once

#include "importers/redact/fields.h"

enum {
    BUNDLE_EVENT = 2,
    BUNDLE_COMPACT_SCHED = 4,

    EVENT_TIMESTAMP = 1,
    EVENT_PID = 2,
    EVENT_FLAGS = 5,

    EVENT_PRINT = 3,
    EVENT_SCHED_SWITCH = 4,
    EVENT_CPU_FREQUENCY = 11,
    EVENT_CPU_IDLE = 13,
    EVENT_SCHED_WAKEUP = 17,
    EVENT_SCHED_BLOCKED_REASON = 18,
    EVENT_SCHED_WAKING = 20,
    EVENT_SCHED_WAKEUP_NEW = 114,
    EVENT_TASK_NEWTASK = 235,
    EVENT_TASK_RENAME = 236,
    EVENT_SCHED_PROCESS_FREE = 240,
    EVENT_RSS_STAT = 313,
    EVENT_RSS_STAT_THROTTLED = 359,

    /* In task_newtask and task_rename. */
    TASK_PID = 1,
    TASK_NAME = 2,
    NEWTASK_CLONE_FLAGS = 3,
    RENAME_NEW_NAME = 3,
    /* In the sched_* events. */
    SCHED_NAME = 1,
    SCHED_PID = 2,
    SWITCH_NEXT_NAME = 5,
    SWITCH_NEXT_PID = 6,
    BLOCKED_PID = 1,
    BLOCKED_CALLER = 2,

    PRINT_TEXT = 2,
    RSS_IS_CURRENT = 3,
    RSS_THROTTLED_IS_CURRENT = 1,
};

/* A kernel event as far as its wrapping goes. */
struct raw_event {
    struct wire_field timestamp, pid, flags, content; /* each has the number 0 if it is absent */
};

/* False if it is damaged. */
static inline bool raw_event_read(struct raw_event *event, struct bytes encoded)
{
    *event = (struct raw_event){0};
    for (struct wire_field field; wire_next(&encoded, &field);) {
        if (field.type == WIRE_BYTES)
            event->content = field;
        else if (field.type == WIRE_VARINT && field.number == EVENT_TIMESTAMP)
            event->timestamp = field;
        else if (field.type == WIRE_VARINT && field.number == EVENT_PID)
            event->pid = field;
        else if (field.type == WIRE_VARINT && field.number == EVENT_FLAGS)
            event->flags = field;
    }
    return !encoded.size;
}

/* The task that a field of the event's content names. Newer kernels leave the pid out of task_rename, since a
 * task can only rename itself or a sibling. */
static inline int32_t raw_event_task(const struct raw_event *event, const struct fields *content,
                                     uint32_t field)
{
    if (event->content.number == EVENT_TASK_RENAME && !fields_have_number(content, field))
        return (int32_t)event->pid.value;
    return fields_id(content, field);
}
