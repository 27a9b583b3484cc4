#include "sql/triage/why/wakeup.h"

struct piece interrupt_at(const struct analysis *analysis, struct cpu_series *cpu, int64_t ts)
{
    const struct slice_table *slices = &analysis->trace->slice;
    struct piece found = {ROW_NONE, INT64_MAX};

    if (!cpu)
        return found;
    /* A hardware interrupt may come in the middle of a softirq, but not the other way round. */
    struct series *const kinds[] = {&cpu->interrupts, &cpu->softirqs};
    for (size_t i = 0; i < COUNT_OF(kinds) && found.row == ROW_NONE; i++) {
        const struct piece piece = series_slice_at(kinds[i], slices, ts);

        found.until = MIN_OF(found.until, piece.until);
        /* One whose exit was lost says nothing about the time after it. */
        if (piece.row != ROW_NONE && column_get(&slices->dur, piece.row) >= 0)
            found.row = piece.row;
    }
    return found;
}

/* The idle thread has no states, so its CPU is that of the wake-up's own event. CELL_NULL if unknown. */
static int64_t cpu_of_waker(struct analysis *analysis, uint32_t state, uint32_t waker, int64_t ts)
{
    const struct trace *trace = analysis->trace;
    const uint32_t waker_state = column_get_row(&trace->thread_state.waker_id, state);
    const int64_t cpu =
        waker_state == ROW_NONE ? CELL_NULL : column_get(&trace->thread_state.cpu, waker_state);

    if (cpu != CELL_NULL)
        return cpu;
    for (uint32_t event = series_seek(&analysis->events, ts);
         event-- > 0 && column_get(&trace->ftrace_event.ts, event) == ts;) {
        const struct bytes name =
            string_get(&trace->strings, column_get_string(&trace->ftrace_event.name, event));

        if (column_get_row(&trace->ftrace_event.utid, event) == waker &&
            bytes_start_with(name, BYTES_LITERAL("sched_wak")))
            return column_get(&trace->ftrace_event.cpu, event);
    }
    return CELL_NULL;
}

struct wakeup wakeup_before(struct analysis *analysis, uint32_t state)
{
    const struct thread_state_table *states = &analysis->trace->thread_state;
    struct wakeup wakeup = {.kind = PART_NEVER_WOKEN, .waker = ROW_NONE, .interrupt = ROW_NONE};

    if (state == ROW_NONE)
        return wakeup;

    const uint32_t waker = column_get_row(&states->waker_utid, state);
    const int64_t context = column_get(&states->irq_context, state);
    const int64_t ts = column_get(&states->ts, state);
    const bool is_idle = waker != ROW_NONE && analysis_is_idle_thread(analysis, waker);

    if (waker != ROW_NONE && (context != 0 || is_idle)) {
        struct cpu_series *cpu = analysis_cpu(analysis, cpu_of_waker(analysis, state, waker, ts));

        wakeup.interrupt = interrupt_at(analysis, cpu, ts).row;
    }
    /* The idle thread does nothing of its own, and a waiting thread cannot wake itself. */
    if (context == 1 || is_idle || wakeup.interrupt != ROW_NONE ||
        waker == column_get_row(&states->utid, state)) {
        wakeup.kind = PART_WOKEN_BY_INTERRUPT;
    } else if (waker == ROW_NONE) {
        wakeup.kind = PART_WAKER_UNKNOWN;
    } else {
        wakeup.kind = PART_WOKEN_BY_THREAD;
        wakeup.waker = waker;
        wakeup.is_uncertain = context == CELL_NULL && !analysis->has_interrupts;
    }
    return wakeup;
}
