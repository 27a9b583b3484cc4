/* Writes thread_state: each thread is in one state at a time, and a new state ends the one before.
 * The idle task has no states, and must not be given one. */
#pragma once

#include "importers/common/import.h"

struct thread_states {
    struct thread_state_table *table;
    string_id running, runnable;
    VECTOR(struct present_state) threads; /* by utid */
};

void thread_states_init(struct thread_states *states, struct trace *trace);
void thread_states_free(struct thread_states *states);

/* If the thread is still running elsewhere, that state is cut short. */
void thread_states_run(struct thread_states *states, int64_t ts, uint32_t utid, uint32_t cpu);
/* If the thread was not known to be running, events were lost, and the end of its last state is unknown. */
void thread_states_stop(struct thread_states *states, int64_t ts, uint32_t utid, string_id state);
/* Changes nothing if the thread is running or has been woken. `irq_context` may be CELL_NULL. */
void thread_states_wake(struct thread_states *states, int64_t ts, uint32_t utid, uint32_t waker_utid,
                        int64_t irq_context);
/* Describes the state in which the thread blocked since it last ran. `function` may be STRING_NONE. */
void thread_states_explain(struct thread_states *states, uint32_t utid, bool io_wait, string_id function);
/* The CPU's events were lost: if the thread was running there, nothing is known of it now. */
void thread_states_lose(struct thread_states *states, uint32_t utid, uint32_t cpu);

/* STRING_NONE if unknown. */
string_id thread_states_present(const struct thread_states *states, uint32_t utid);
