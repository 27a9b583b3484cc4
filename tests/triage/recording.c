#include "tests/triage/recording.h"

#include <stdio.h>

#include "tests/support/query.h"
#include "tests/support/test.h"

struct comm {
    char text[16];
};

static struct comm comm_of(int tid)
{
    struct comm comm = {"swapper"};

    if (tid)
        snprintf(comm.text, sizeof comm.text, "t%d", tid);
    return comm;
}

void record_event(struct recording *recording, int64_t us, int cpu, const char *format, ...)
{
    const int tid = recording->running[cpu];
    const char *const flags = recording->lacks_flags ? "" : recording->in_interrupt[cpu] ? " d.h." : " d...";
    char event[256];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(event, sizeof event, format, arguments);
    va_end(arguments);
    buffer_printf(&recording->text, "%s-%d (%d) [%03d]%s %d.%06d: %s\n", tid ? comm_of(tid).text : "<idle>",
                  tid, tid, cpu, flags, 100 + (int)(us / 1000000), (int)(us % 1000000), event);
}

void record_switch(struct recording *recording, int64_t us, int cpu, const char *state, int next)
{
    const int tid = recording->running[cpu];

    record_event(
        recording, us, cpu,
        "sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%s ==> next_comm=%s next_pid=%d "
        "next_prio=120",
        comm_of(tid).text, tid, state, comm_of(next).text, next);
    recording->running[cpu] = next;
}

void record_wake(struct recording *recording, int64_t us, int cpu, int woken)
{
    record_event(recording, us, cpu, "sched_waking: comm=%s pid=%d prio=120 target_cpu=000",
                 comm_of(woken).text, woken);
}

void record_begin(struct recording *recording, int64_t us, int cpu, const char *name)
{
    record_event(recording, us, cpu, "tracing_mark_write: B|%d|%s", recording->running[cpu], name);
}

void record_end(struct recording *recording, int64_t us, int cpu)
{
    record_event(recording, us, cpu, "tracing_mark_write: E|%d", recording->running[cpu]);
}

void record_interrupt(struct recording *recording, int64_t us, int cpu, const char *name)
{
    if (name)
        record_event(recording, us, cpu, "irq_handler_entry: irq=9 name=%s", name);
    else
        record_event(recording, us, cpu, "irq_handler_exit: irq=9 ret=handled");
    recording->in_interrupt[cpu] = name != NULL;
}

struct trace *recording_load(struct recording *recording)
{
    struct trace *trace = test_load(buffer_bytes(&recording->text));

    buffer_free(&recording->text);
    return trace;
}

static void record_at_random(struct recording *recording, int64_t us, uint64_t *seed)
{
    enum {
        THREADS = 7,
        FIRST_TID = 10
    };
    static const char *const states[] = {"S", "S", "D", "R", "R+", "T"};
    static const char *const names[] = {"a", "b", "c", "sys_read"};
    const int cpu = (int)random_below(seed, 3);
    const int other = FIRST_TID + (int)random_below(seed, THREADS);
    const uint64_t choice = random_below(seed, 100);

    if (choice < 30)
        record_switch(recording, us, cpu, states[random_below(seed, COUNT_OF(states))],
                      choice < 5 ? 0 : other);
    else if (choice < 55)
        record_wake(recording, us, cpu, other);
    else if (choice < 70 && recording->running[cpu])
        record_begin(recording, us, cpu, names[random_below(seed, COUNT_OF(names))]);
    else if (choice < 87 && recording->running[cpu])
        record_end(recording, us, cpu);
    else if (choice < 95)
        record_interrupt(recording, us, cpu, recording->in_interrupt[cpu] ? NULL : "disk");
    else if (choice < 98)
        record_event(recording, us, cpu, "cpu_frequency: state=%d cpu_id=%d", other * 100000, cpu);
    else
        recording->running[cpu] = other; /* a switch was lost */
}

struct trace *recording_at_random(uint64_t seed, int steps)
{
    struct recording recording = {.lacks_flags = seed % 3 == 0};
    int64_t us = 0;

    seed <<= 32;
    for (int step = 0; step < steps; step++) {
        us += random_below(&seed, 4) ? (int64_t)random_below(&seed, 50) : 0;
        record_at_random(&recording, us, &seed);
    }
    return recording_load(&recording);
}
