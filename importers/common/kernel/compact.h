/* Context switches and wake-ups that do not say who emitted them: that is whoever last got the CPU.
 *
 * They are most of a scheduling trace, so they have small records of their own. Each gives the same rows as
 * the full event would. */
#pragma once

#include "importers/common/import.h"

struct compact_task {
    int32_t tid, priority;
    string_id comm;
};

struct compact_switch {
    int64_t prev_state;
    struct compact_task next;
    uint32_t cpu; /* below LIMIT_CPUS */
};

struct compact_waking {
    struct compact_task woken;
    int32_t target_cpu;
    uint32_t cpu;
    uint16_t flags; /* or KERNEL_FLAGS_UNKNOWN */
};

struct stream *compact_add_switch_stream(struct kernel *kernel);
struct stream *compact_add_waking_stream(struct kernel *kernel);
