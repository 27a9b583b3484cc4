/* The families of kernel events that mean more than a row in ftrace_event. */
#pragma once

#include "importers/common/kernel/event.h"

extern const struct event_family scheduler_events;
extern const struct event_family interrupt_events;
extern const struct event_family syscall_events;
extern const struct event_family marker_events;
extern const struct event_family function_events;
extern const struct event_family binder_events;
extern const struct event_family storage_events;
extern const struct event_family flash_events;
extern const struct event_family gpu_events;
extern const struct event_family power_events;
extern const struct event_family memory_events;
extern const struct event_family network_events;
extern const struct event_family driver_events;

/* All of them, in the order in which their rules apply. */
extern const struct event_family *const event_families[];
extern const size_t event_family_count;
