#include "importers/common/kernel/sched.h"

#include "importers/common/kernel/event.h"
#include "importers/common/kernel/kernel.h"
#include "importers/common/tracefs/scan.h"

static const struct stat_info mismatched_switch = {
    "mismatched_sched_switch_tids", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "A CPU was left by another thread than the one last seen on it, so context switches are missing"};
static const struct stat_info invalid_state = {"task_state_invalid", STAT_ERROR, STAT_FOUND_ON_LOADING,
                                               "Threads left a CPU in a state that has no known meaning"};

enum {
    HARDIRQ_FLAG = 0x08,
    SOFTIRQ_FLAG = 0x10,
    NMI_FLAG = 0x40
};

void sched_init(struct sched *sched, struct trace *trace)
{
    *sched = (struct sched){.trace = trace};
    thread_states_init(&sched->states, trace);
}

void sched_free(struct sched *sched)
{
    thread_states_free(&sched->states);
    vector_free(&sched->cpus);
}

static string_id decode_state(struct sched *sched, struct leaving_state state)
{
    struct string_pool *strings = &sched->trace->strings;
    struct bytes text = string_get(strings, cell_to_string(state.text));

    if (!sched->state_bits.letters[0])
        sched->state_bits = state_bits_of_release(machine_fact(sched->trace, "system_release"));
    const struct state_name name = state.number != CELL_NULL || scan_integer(&text, &state.number)
                                       ? state_name_of_number(&sched->state_bits, (uint64_t)state.number)
                                       : state_name_of_text(text);

    if (name.text[0])
        return string_intern_text(strings, name.text);
    stats_add(sched->trace, &invalid_state, 1);
    return STRING_NONE;
}

static inline string_id name_of_state(struct sched *sched, struct leaving_state state)
{
    const size_t slot = (uint32_t)(state.number ^ state.text) % REMEMBERED_STATES;
    const struct leaving_state known = sched->remembered[slot].state;

    if (known.number != state.number || known.text != state.text || !sched->remembered[slot].name) {
        sched->remembered[slot].state = state;
        sched->remembered[slot].name = decode_state(sched, state);
    }
    return sched->remembered[slot].name;
}

void sched_switch(struct sched *sched, const struct context_switch *change)
{
    struct sched_table *table = &sched->trace->sched;
    struct occupant *occupant = sched_occupant(sched, change->cpu);
    const string_id state = name_of_state(sched, change->state);
    const uint32_t stay = row_add(&table->rows);
    const int64_t ts = change->ts;

    if (occupant->has_stay && occupant->task.tid == change->previous.tid) {
        column_set(&table->dur, occupant->stay, ts - occupant->since);
        column_set_string(&table->end_state, occupant->stay, state);
    } else if (occupant->has_stay) {
        stats_add(sched->trace, &mismatched_switch, 1);
    }
    column_set(&table->ts, stay, ts);
    column_set(&table->dur, stay, DURATION_UNKNOWN);
    column_set(&table->cpu, stay, change->cpu);
    column_set(&table->utid, stay, change->next.utid);
    column_set(&table->priority, stay, change->next.priority);
    *occupant = (struct occupant){true, true, stay, ts, change->next};
    if (change->previous.utid != IDLE_UTID)
        thread_states_stop(&sched->states, ts, change->previous.utid, state);
    if (change->next.utid != IDLE_UTID)
        thread_states_run(&sched->states, ts, change->next.utid, change->cpu);
}

void sched_wake(struct sched *sched, int64_t ts, uint32_t utid, uint32_t waker_utid, uint16_t flags)
{
    const bool in_interrupt = flags & (HARDIRQ_FLAG | SOFTIRQ_FLAG | NMI_FLAG);

    if (utid != IDLE_UTID)
        thread_states_wake(&sched->states, ts, utid, waker_utid,
                           flags == KERNEL_FLAGS_UNKNOWN ? CELL_NULL : in_interrupt);
}

void sched_lose(struct sched *sched, uint32_t cpu)
{
    struct occupant *occupant = sched_occupant(sched, cpu);

    if (occupant->is_known)
        thread_states_lose(&sched->states, occupant->task.utid, cpu);
    *occupant = (struct occupant){0};
}
