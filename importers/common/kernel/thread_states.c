#include "importers/common/kernel/thread_states.h"

struct present_state {
    int64_t ts;
    uint32_t row;
    uint32_t blocked_row;
    string_id state;
    bool is_known, has_blocked;
};

void thread_states_init(struct thread_states *states, struct trace *trace)
{
    *states = (struct thread_states){.table = &trace->thread_state,
                                     .running = string_intern_text(&trace->strings, "Running"),
                                     .runnable = string_intern_text(&trace->strings, "R")};
}

void thread_states_free(struct thread_states *states)
{
    vector_free(&states->threads);
}

string_id thread_states_present(const struct thread_states *states, uint32_t utid)
{
    return utid < states->threads.count ? states->threads.items[utid].state : STRING_NONE;
}

static inline void end_state(struct thread_states *states, const struct present_state *thread, int64_t ts)
{
    if (thread->is_known)
        column_set(&states->table->dur, thread->row, ts - thread->ts);
}

static inline uint32_t begin_state(struct thread_states *states, struct present_state *thread, int64_t ts,
                                   uint32_t utid, string_id state)
{
    struct thread_state_table *table = states->table;
    const uint32_t row = row_add(&table->rows);

    column_set(&table->ts, row, ts);
    column_set(&table->dur, row, DURATION_UNKNOWN);
    column_set(&table->utid, row, utid);
    column_set_string(&table->state, row, state);
    thread->ts = ts;
    thread->row = row;
    thread->state = state;
    thread->is_known = true;
    return row;
}

void thread_states_run(struct thread_states *states, int64_t ts, uint32_t utid, uint32_t cpu)
{
    struct present_state *thread = vector_slot(&states->threads, utid);

    end_state(states, thread, ts);
    column_set(&states->table->cpu, begin_state(states, thread, ts, utid, states->running), cpu);
    thread->has_blocked = false;
}

void thread_states_stop(struct thread_states *states, int64_t ts, uint32_t utid, string_id state)
{
    struct present_state *thread = vector_slot(&states->threads, utid);

    if (thread->state == states->running)
        end_state(states, thread, ts);
    const uint32_t row = begin_state(states, thread, ts, utid, state);
    if (state != states->runnable) {
        thread->has_blocked = true;
        thread->blocked_row = row;
    }
}

void thread_states_wake(struct thread_states *states, int64_t ts, uint32_t utid, uint32_t waker_utid,
                        int64_t irq_context)
{
    struct thread_state_table *table = states->table;
    struct present_state *thread = vector_slot(&states->threads, utid);

    /* R+ is not among these: the kernel wakes a preempted thread only if it was on its way to sleep. */
    if (thread->state == states->running || thread->state == states->runnable)
        return;
    end_state(states, thread, ts);
    const uint32_t row = begin_state(states, thread, ts, utid, states->runnable);

    column_set(&table->waker_utid, row, waker_utid);
    if (irq_context != CELL_NULL)
        column_set(&table->irq_context, row, irq_context);
    if (thread_states_present(states, waker_utid) == states->running)
        column_set(&table->waker_id, row, states->threads.items[waker_utid].row);
}

void thread_states_explain(struct thread_states *states, uint32_t utid, bool io_wait, string_id function)
{
    const struct present_state *thread = vector_slot(&states->threads, utid);

    if (!thread->has_blocked)
        return;
    column_set(&states->table->io_wait, thread->blocked_row, io_wait);
    if (function != STRING_NONE)
        column_set_string(&states->table->blocked_function, thread->blocked_row, function);
}

void thread_states_lose(struct thread_states *states, uint32_t utid, uint32_t cpu)
{
    struct present_state *thread = vector_slot(&states->threads, utid);

    if (thread->state == states->running && column_get(&states->table->cpu, thread->row) == cpu)
        *thread = (struct present_state){0};
}
