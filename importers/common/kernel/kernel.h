/* What kernel events mean, for every format. A format names its event types and fields while reading, and
 * then pushes one record for each event. */
#pragma once

#include "importers/common/import.h"

#define KERNEL_FLAGS_UNKNOWN UINT16_MAX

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

struct kernel *kernel_new(struct import *import);
void kernel_finish(struct kernel *kernel);
void kernel_free(struct kernel *kernel);

/* A stream for kernel_event records. One stream for the whole file keeps the file's order among equal times.
 */
struct stream *kernel_add_stream(struct kernel *kernel);
