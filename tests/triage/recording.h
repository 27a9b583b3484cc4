/* Writes small kernel recordings as ftrace text. Times are in microseconds after 100 s, and thread N is
 * called "tN". Calls come in time order. */
#pragma once

#include "model/trace.h"

enum {
    RECORDING_CPUS = 4
};

#define AT_US(us) (INT64_C(100000000000) + (us)*INT64_C(1000))

struct recording {
    struct buffer text;
    int running[RECORDING_CPUS]; /* the tid on each CPU; 0 is idle */
    bool lacks_flags;            /* so that no line says whether it came from an interrupt */
    bool in_interrupt[RECORDING_CPUS];
};

__attribute__((format(printf, 4, 5))) void record_event(struct recording *recording, int64_t us, int cpu,
                                                        const char *format, ...);
/* The CPU's thread leaves in `state`. */
void record_switch(struct recording *recording, int64_t us, int cpu, const char *state, int next);
void record_wake(struct recording *recording, int64_t us, int cpu, int woken);
void record_begin(struct recording *recording, int64_t us, int cpu, const char *name);
void record_end(struct recording *recording, int64_t us, int cpu);
/* `name` is NULL on leaving. */
void record_interrupt(struct recording *recording, int64_t us, int cpu, const char *name);

/* Frees the text. */
struct trace *recording_load(struct recording *recording);

/* A machine of a few threads that run, wait, wake each other, are interrupted and lose events at random. */
struct trace *recording_at_random(uint64_t seed, int steps);
