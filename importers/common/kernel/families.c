#include "importers/common/kernel/families.h"

/* System calls come before markers, as a marker ends the write() that carries it. */
const struct event_family *const event_families[] = {
    &scheduler_events, &interrupt_events, &syscall_events, &marker_events, &function_events,
    &binder_events,    &storage_events,   &flash_events,   &gpu_events,    &power_events,
    &memory_events,    &network_events,   &driver_events,
};

const size_t event_family_count = COUNT_OF(event_families);
