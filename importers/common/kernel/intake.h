/* What the files of this folder share: the state, and the storing of an event. */
#pragma once

#include "importers/common/kernel/binding.h"
#include "importers/common/kernel/companions.h"
#include "importers/common/kernel/event_store.h"
#include "importers/common/kernel/kernel.h"
#include "importers/common/kernel/sched.h"
#include "importers/common/process/cpus.h"

struct kernel {
    struct import *import;
    int64_t start, all_cpus_start;
    bool has_waking, has_user_device_numbers;

    struct event_store store;
    struct sched sched;
    void **family_states;            /* NULL until the first event */
    VECTOR(struct binding) bindings; /* by type */
    struct companions companions;
    int64_t events_before_start;

    VECTOR(int64_t) cells; /* a NULL cell, then those of the present event */
    struct buffer text, args;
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

/* Returns where its cells go. */
static inline int64_t *intake_store(struct kernel *kernel, struct queued_event event)
{
    cpus_include(kernel->import->trace, event.cpu);
    return event_store_add(&kernel->store, event);
}
