/* What the files of this folder share: the state, and the storing of an event. */
#pragma once

#include "importers/common/kernel/binding.h"
#include "importers/common/kernel/companions.h"
#include "importers/common/kernel/kernel.h"
#include "importers/common/kernel/sched.h"
#include "importers/common/process/cpus.h"

struct kernel {
    struct import *import;
    int64_t start, all_cpus_start;
    bool has_waking, has_user_device_numbers;

    struct sched sched;
    void **family_states;            /* NULL until the first event */
    VECTOR(struct binding) bindings; /* by type */
    struct companions companions;
    int64_t events_before_start;

    VECTOR(int64_t) cells; /* a NULL cell, then those of the present event */
    struct buffer text, args;
};

struct event_row {
    int64_t ts;
    uint32_t cpu, utid;
    uint16_t flags;
};

/* Makes the type's binding anew. */
const struct binding *intake_bind(struct kernel *kernel, uint32_t type);

/* Counts the event if it is from before the recording began. */
static inline bool intake_skips(struct kernel *kernel, int64_t ts)
{
    if (ts >= kernel->start)
        return false;
    kernel->events_before_start++;
    return true;
}

/* Adds to ftrace_event, and returns the row of `type` that the fields go in. */
__attribute__((always_inline)) static inline uint32_t
intake_add_row(struct trace *trace, struct event_type *type, const struct event_row *event)
{
    struct ftrace_event_table *table = &trace->ftrace_event;
    const uint32_t row = row_add(&table->rows);
    const uint32_t field_row = type->rows++;

    cpus_include(trace, event->cpu);
    column_set(&table->ts, row, event->ts);
    column_set(&table->name, row, type->name);
    column_set(&table->cpu, row, event->cpu);
    column_set(&table->utid, row, event->utid);
    column_set(&table->field_row, row, field_row);
    if (event->flags != KERNEL_FLAGS_UNKNOWN)
        column_set(&table->common_flags, row, event->flags);
    return field_row;
}
