#include "tests/generator/workload.h"

#include <inttypes.h>

#include "tests/support/random.h"

enum {
    START_NS = 1000000000,
    STEP_NS = 1000,
    STATE_SLEEPING = 1,
    STATE_BLOCKED = 2
};

struct name name_of_thread(int32_t tid)
{
    struct name name = {"swapper"};

    if (tid)
        snprintf(name.text, sizeof name.text, "%s-%d", tid == pid_of_tid(tid) ? "server" : "worker", tid);
    return name;
}

struct name name_of_slice(uint64_t number)
{
    struct name name = {"frame"};

    if (number)
        snprintf(name.text, sizeof name.text, "step %" PRIu64, number);
    return name;
}

struct simulation {
    const struct trace_shape *shape;
    uint64_t seed;
    int32_t *running; /* by CPU */
    uint64_t *depths; /* by thread */
    VECTOR(int32_t) asleep, runnable;
    struct name texts[2];
    char marker[2 * LONGEST_NAME];
};

static int32_t take_any(struct simulation *simulation, int32_t *tids, size_t *count)
{
    int32_t *chosen = &tids[random_below(&simulation->seed, *count)];
    const int32_t tid = *chosen;

    *chosen = tids[--*count];
    return tid;
}

static void wake(struct simulation *simulation, struct machine_event *event)
{
    const int32_t tid = take_any(simulation, simulation->asleep.items, &simulation->asleep.count);

    vector_push(&simulation->runnable, tid);
    simulation->texts[0] = name_of_thread(tid);
    event->kind = EVENT_WAKING;
    event->numbers[0] = tid;
}

static void switch_thread(struct simulation *simulation, struct machine_event *event)
{
    const int32_t next = simulation->runnable.count
                             ? take_any(simulation, simulation->runnable.items, &simulation->runnable.count)
                             : 0;
    const uint64_t luck = random_below(&simulation->seed, 8);

    event->kind = EVENT_SWITCH;
    event->numbers[0] = !event->tid || luck == 0 ? 0 : luck == 1 ? STATE_BLOCKED : STATE_SLEEPING;
    event->numbers[1] = simulation->running[event->cpu] = next;
    if (event->numbers[0])
        vector_push(&simulation->asleep, event->tid);
    else if (event->tid)
        vector_push(&simulation->runnable, event->tid);
    simulation->texts[0] = name_of_thread(event->tid);
    simulation->texts[1] = name_of_thread(next);
}

static void mark(struct simulation *simulation, struct machine_event *event)
{
    uint64_t *depth = &simulation->depths[event->tid - FIRST_TID];
    const uint64_t name = *depth ? random_below(&simulation->seed, simulation->shape->names) : 0;

    if (*depth == 0 || (*depth < simulation->shape->depth && random_below(&simulation->seed, 2))) {
        snprintf(simulation->marker, sizeof simulation->marker, "B|%d|%s\n", event->tgid,
                 name_of_slice(name).text);
        ++*depth;
    } else {
        snprintf(simulation->marker, sizeof simulation->marker, "E|%d\n", event->tgid);
        --*depth;
    }
    event->kind = EVENT_MARKER;
    event->texts[0] = simulation->marker;
}

void simulate_kernel(const struct trace_shape *shape,
                     void (*emit)(void *context, const struct machine_event *event), void *context)
{
    struct simulation simulation = {
        .shape = shape,
        .seed = shape->seed << 40,
        .running = memory_zeroed(shape->cpus, sizeof(int32_t)),
        .depths = memory_zeroed(shape->threads, sizeof(uint64_t)),
    };
    int64_t ts = START_NS;

    /* Each CPU starts with a switch, so that even the compact form knows who runs. */
    for (uint64_t i = 0; i < shape->threads; i++)
        vector_push(&simulation.asleep, (int32_t)(FIRST_TID + i));
    for (uint64_t i = 0; i < shape->events; i++) {
        const uint32_t cpu = (uint32_t)(i < shape->cpus ? i : random_below(&simulation.seed, shape->cpus));
        const int32_t tid = simulation.running[cpu];
        const uint64_t luck = random_below(&simulation.seed, 3);
        struct machine_event event = {.ts = ts,
                                      .cpu = cpu,
                                      .tid = tid,
                                      .tgid = pid_of_tid(tid),
                                      .texts = {simulation.texts[0].text, simulation.texts[1].text}};
        const bool can_wake = simulation.asleep.count && i >= shape->cpus;

        if (tid && luck == 0)
            mark(&simulation, &event);
        else if (can_wake &&
                 (!simulation.runnable.count || (luck == 1 && simulation.runnable.count < shape->cpus)))
            wake(&simulation, &event);
        else
            switch_thread(&simulation, &event);
        emit(context, &event);
        ts += STEP_NS * (int64_t)(1 + random_below(&simulation.seed, 40));
    }
    free(simulation.running);
    free(simulation.depths);
    vector_free(&simulation.asleep);
    vector_free(&simulation.runnable);
}

uint64_t stack_count(const struct trace_shape *shape)
{
    return MAX_OF(shape->events / (shape->depth + 1), 1);
}

bool slice_in_stack(const struct trace_shape *shape, uint64_t stack, uint64_t depth,
                    struct made_up_slice *slice)
{
    uint64_t seed = (shape->seed << 48) + stack * (shape->depth + 3);
    const int64_t slot = (int64_t)(2 * shape->depth + 20) * STEP_NS;
    const uint64_t height = 1 + random_below(&seed, shape->depth);

    slice->tid = (int32_t)(FIRST_TID + random_below(&seed, shape->threads));
    slice->ts = START_NS + (int64_t)stack * slot + (int64_t)depth * STEP_NS;
    slice->dur = (int64_t)(2 * (height - depth) + random_below(&seed, 16)) * STEP_NS + 47;
    seed += depth;
    slice->name = random_below(&seed, shape->names);
    slice->depth = depth;
    return depth < height;
}
