/* The made-up programs behind generated traces. */
#pragma once

#include "tests/generator/generator.h"
#include "tests/kernel_formats/writers/machine.h"

enum {
    FIRST_TID = 100,
    THREADS_IN_A_PROCESS = 8,
    LONGEST_NAME = 32
};

static inline int32_t pid_of_tid(int32_t tid)
{
    return tid ? tid - (tid - FIRST_TID) % THREADS_IN_A_PROCESS : 0;
}

struct name {
    char text[LONGEST_NAME];
};

struct name name_of_thread(int32_t tid);
struct name name_of_slice(uint64_t number);

/* Gives switches, wake-ups and markers in time order. */
void simulate_kernel(const struct trace_shape *shape,
                     void (*emit)(void *context, const struct machine_event *event), void *context);

struct made_up_slice {
    int64_t ts, dur;
    int32_t tid;
    uint64_t name;
    uint64_t depth;
};

/* Slices come in stacks, each a chain from depth 0 inwards, and a stack depends only on its number. */
uint64_t stack_count(const struct trace_shape *shape);
/* False if the stack is not that deep. */
bool slice_in_stack(const struct trace_shape *shape, uint64_t stack, uint64_t depth,
                    struct made_up_slice *slice);
