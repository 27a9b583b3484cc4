/* Who or what ended a wait. */
#pragma once

#include "sql/triage/analysis.h"
#include "sql/triage/why/parts.h"

struct wakeup {
    enum part_kind kind; /* from PART_WOKEN_BY_THREAD to PART_NEVER_WOKEN */
    uint32_t waker;      /* a utid, if it was a thread */
    uint32_t interrupt;  /* the interrupt's slice, if it was one and that was recorded */
    bool is_uncertain;   /* the trace cannot tell the waker from an interrupt that came while it ran */
};

/* Of the wake-up that began a row of thread_state. ROW_NONE, for no next state, gives PART_NEVER_WOKEN. */
struct wakeup wakeup_before(struct analysis *analysis, uint32_t state);

/* The slice of the interrupt or softirq that a CPU is handling. `cpu` may be NULL. */
struct piece interrupt_at(const struct analysis *analysis, struct cpu_series *cpu, int64_t ts);
