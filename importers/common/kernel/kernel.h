/* What kernel events mean, for every format. A format names its event types and fields while reading, and
 * then pushes one record for each event.
 *
 * Fields may have the names of the kernel's binary formats or those that it prints, and may be numbers or
 * text. The kernel's version and the machine's architecture come from the metadata table. */
#pragma once

#include "importers/common/import.h"

#define KERNEL_FLAGS_UNKNOWN UINT16_MAX
/* For an event that does not say who emitted it: whoever last got the CPU. */
#define KERNEL_TID_ON_CPU INT32_MIN

/* A sorter record. After `values` come the bytes of its inline texts, in order. */
struct kernel_event {
    uint32_t type; /* from event_type_intern() */
    uint32_t cpu;  /* below LIMIT_CPUS */
    int32_t tid;
    int32_t tgid;   /* 0 if the format does not say */
    string_id comm; /* STRING_NONE if the format does not say */
    uint16_t flags; /* the kernel's common_flags */
    uint16_t value_count;
    /* By the places that event_field_intern() gave. CELL_NULL for a field that the event lacks. Text is a
     * string id, or KERNEL_INLINE_TEXT(size) where the decoder runs on the merge thread and cannot intern. */
    int64_t values[];
};

#define KERNEL_INLINE_TEXT(size) (-1 - (int64_t)(size))

/* Without inline texts. */
static inline size_t kernel_event_size(size_t value_count)
{
    return sizeof(struct kernel_event) + value_count * sizeof(int64_t);
}

/* A `type` that is no event: the kernel lost events of `cpu` just before this time. If there is a value, it
 * is how many. */
#define KERNEL_EVENTS_LOST UINT32_MAX

struct kernel *kernel_new(struct import *import);
void kernel_finish(struct kernel *kernel);
void kernel_free(struct kernel *kernel);

/* A stream for kernel_event records. One stream for the whole file keeps the file's order among equal times.
 */
struct stream *kernel_add_stream(struct kernel *kernel);
/* What such a stream does with a record; for a format that makes records in a handler of its own. */
void kernel_add_event(struct kernel *kernel, int64_t ts, const struct kernel_event *record);

/* In the second phase, types and fields are added only through these, and not by event_fields.h. */
uint32_t kernel_add_type(struct kernel *kernel, struct bytes name);
uint32_t kernel_add_field(struct kernel *kernel, uint32_t type, struct bytes name, enum arg_kind kind);

/* What a format may learn in the first phase. */

/* Events before `start` are only counted. Those before `all_cpus_start`, when the events of some CPU are
 * still missing, are listed but not interpreted. */
void kernel_set_start(struct kernel *kernel, int64_t start, int64_t all_cpus_start);
/* The trace has sched_waking. Otherwise sched_wakeup stands in for it until the first one comes. */
void kernel_expect_waking(struct kernel *kernel);
/* Fields give devices as user space's dev_t, rather than in the kernel's own layout. */
void kernel_use_user_device_numbers(struct kernel *kernel);
/* How the file's own format prints sched_switch's prev_state: bit i is letters[i], and any bit of `preempted`
 * is "R+". This beats the kernel's version. */
void kernel_set_state_letters(struct kernel *kernel, struct bytes letters, uint64_t preempted);
