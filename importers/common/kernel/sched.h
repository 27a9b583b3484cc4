/* Who is on each CPU: writes sched, and through thread_states.h the states that follow from it. */
#pragma once

#include "importers/common/kernel/task_state.h"
#include "importers/common/kernel/thread_states.h"

struct task {
    uint32_t utid;
    int64_t tid, priority;
};

struct occupant {
    bool is_known;
    bool has_stay; /* an unfinished row in sched */
    uint32_t stay;
    int64_t since;
    struct task task;
};

/* sched_switch's prev_state, as a number or as text; the other is CELL_NULL. */
struct leaving_state {
    int64_t number, text;
};

enum {
    REMEMBERED_STATES = 61
};

struct sched {
    struct trace *trace;
    struct thread_states states;
    VECTOR(struct occupant) cpus;
    struct state_bits state_bits; /* from the kernel's version, unless the format sets them */
    struct {
        struct leaving_state state;
        string_id name;
    } remembered[REMEMBERED_STATES];
};

struct context_switch {
    int64_t ts;
    uint32_t cpu;
    struct task previous, next; /* the priority of `previous` is not used */
    struct leaving_state state;
};

void sched_init(struct sched *sched, struct trace *trace);
void sched_free(struct sched *sched);

static inline struct occupant *sched_occupant(struct sched *sched, uint32_t cpu)
{
    return vector_slot(&sched->cpus, cpu);
}

void sched_switch(struct sched *sched, const struct context_switch *change);
/* `flags` are the kernel's common_flags, or KERNEL_FLAGS_UNKNOWN. */
void sched_wake(struct sched *sched, int64_t ts, uint32_t utid, uint32_t waker_utid, uint16_t flags);
/* The CPU's events were lost, so who is on it, and until when, is not known. */
void sched_lose(struct sched *sched, uint32_t cpu);
