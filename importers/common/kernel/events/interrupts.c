/* Interrupts, softirqs, timers, workqueues and signals. */
#include "importers/common/kernel/actions.h"
#include "importers/common/kernel/families.h"
#include "importers/common/tracefs/scan.h"

static const struct track_kind irq_track = {"cpu_irq", TRACK_OF_CPU, false, NULL};
static const struct track_kind softirq_track = {"cpu_softirq", TRACK_OF_CPU, false, NULL};
static const struct track_kind hrtimer_track = {"cpu_hrtimer", TRACK_OF_CPU, false, NULL};

static const char *const softirq_names[] = {"HI",           "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                            "BLOCK_IOPOLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};

enum level {
    HARD,
    SOFT,
    LEVELS
};

/* A busy machine has millions of these slices, so all that repeats is kept at hand. */
struct interrupts {
    VECTOR(uint32_t) tracks; /* plus 1, by CPU and level */
    string_id softirqs[COUNT_OF(softirq_names)];
    arg_set_id vector_args[COUNT_OF(softirq_names)];
    arg_set_id result_args[2];
};

static void open_interrupts(void *state, struct import *import)
{
    struct interrupts *interrupts = state;

    for (size_t i = 0; i < COUNT_OF(softirq_names); i++)
        interrupts->softirqs[i] = string_intern_text(&import->trace->strings, softirq_names[i]);
}

static void close_interrupts(void *state)
{
    vector_free(&((struct interrupts *)state)->tracks);
}

/* Their ends may be among the lost events, and all later interrupts would then nest in them. */
static void abandon_open_slices(void *state, struct import *import, uint32_t cpu, int64_t ts)
{
    struct interrupts *interrupts = state;

    for (size_t level = 0; level < LEVELS; level++) {
        const uint32_t known = *vector_slot(&interrupts->tracks, cpu * LEVELS + level);
        const struct slice_event any = {.ts = ts, .track = known - 1};

        for (uint32_t row; known && (row = slices_find_open(import->slices, &any)) != ROW_NONE;) {
            slices_end(import->slices, &any);
            column_set(&import->trace->slice.dur, row, DURATION_UNKNOWN);
        }
    }
}

static struct slice_event interrupt_slice(const struct event *event, enum level level)
{
    struct interrupts *interrupts = event->bound->state;
    uint32_t *known = vector_slot(&interrupts->tracks, event->cpu * LEVELS + level);

    if (!*known)
        *known = event_track(event) + 1;
    return (struct slice_event){.ts = event->ts, .track = *known - 1, .category = event->bound->category};
}

static void enter_irq(const struct event *event)
{
    struct slice_event slice = interrupt_slice(event, HARD);

    slice.name = event_fill(event, &event->bound->name, event->cpu);
    slices_begin(event->import->slices, &slice);
}

static void leave_irq(const struct event *event)
{
    struct interrupts *interrupts = event->bound->state;
    struct trace *trace = event->import->trace;
    struct slice_event slice = interrupt_slice(event, HARD);

    if (event_has(event, 0)) {
        const bool handled = event_number(event, 0) != 0 || text_is(event_text(event, 0), "handled");

        if (!interrupts->result_args[handled]) {
            struct buffer *args = event_new_args(event);

            args_add_text(args, arg_key_of(trace, "ret"), ARG_STRING,
                          bytes_of_text(handled ? "handled" : "unhandled"));
            interrupts->result_args[handled] = args_store(trace, args);
        }
        slice.args = interrupts->result_args[handled];
    }
    slices_end(event->import->slices, &slice);
}

static void enter_softirq(const struct event *event)
{
    struct interrupts *interrupts = event->bound->state;
    struct trace *trace = event->import->trace;
    struct slice_event slice = interrupt_slice(event, SOFT);
    const uint64_t vector = (uint64_t)event_number(event, 0);

    if (vector >= COUNT_OF(softirq_names)) {
        begin_slice(event);
        return;
    }
    if (!interrupts->vector_args[vector]) {
        struct buffer *args = event_new_args(event);

        args_add_integer(args, arg_key_of(trace, "vec"), ARG_INT, (int64_t)vector);
        interrupts->vector_args[vector] = args_store(trace, args);
    }
    slice.name = interrupts->softirqs[vector];
    slice.args = interrupts->vector_args[vector];
    slices_begin(event->import->slices, &slice);
}

static void leave_softirq(const struct event *event)
{
    const struct slice_event slice = interrupt_slice(event, SOFT);
    slices_end(event->import->slices, &slice);
}

enum {
    SIGNAL,
    TARGET = 2
};

/* It is shown on the thread that gets the signal. */
static void mark_signal(const struct event *event)
{
    struct import *import = event->import;
    const uint32_t utid =
        event_has(event, TARGET) ? processes_thread(import->processes, event_id(event, TARGET)) : event->utid;
    struct buffer *args = event_new_args(event);

    args_add_integer(args, arg_key_of(import->trace, "signal.sig"), ARG_INT, event_number(event, SIGNAL));
    const struct slice_event slice = {.ts = event->ts,
                                      .track = tracks_of_thread(import->tracks, utid),
                                      .name = event->bound->name.constant,
                                      .args = args_store(import->trace, args)};
    slices_complete(import->slices, &slice, 0);
}

#define ON_IRQ_TRACK .track = &irq_track, .track_name = "Irq Cpu {}", .category = "irq"
#define ON_SOFTIRQ_TRACK .track = &softirq_track, .track_name = "SoftIrq Cpu {}", .category = "irq"
#define ON_HRTIMER_TRACK .track = &hrtimer_track, .track_name = "Hrtimer Cpu {}", .category = "hrtimer"

static const struct event_rule rules[] = {
    {"irq_handler_entry", enter_irq, .name = "IRQ ({name})", ON_IRQ_TRACK},
    {"irq_handler_exit", leave_irq, {"ret"}, ON_IRQ_TRACK},
    {"local_timer_entry", enter_irq, .name = "IRQ (LocalTimer)", ON_IRQ_TRACK},
    {"local_timer_exit", leave_irq, ON_IRQ_TRACK},
    {"softirq_entry", enter_softirq, {"vec"}, .name = "softirq {vec}", ON_SOFTIRQ_TRACK},
    {"softirq_exit", leave_softirq, ON_SOFTIRQ_TRACK},
    {"hrtimer_expire_entry", begin_slice, .name = "{function:x}", ON_HRTIMER_TRACK},
    {"hrtimer_expire_exit", end_slice, ON_HRTIMER_TRACK},
    {"workqueue_execute_start", begin_slice, .name = "{function:x}", .category = "workqueue"},
    {"workqueue_execute_end", end_slice, .category = "workqueue"},
    {"signal_generate", mark_signal, {"sig", [TARGET] = "pid"}, .name = "signal_generate"},
    {"signal_deliver", mark_signal, {"sig"}, .name = "signal_deliver"},
};

const struct event_family interrupt_events = {.rules = rules,
                                              .rule_count = COUNT_OF(rules),
                                              .state_size = sizeof(struct interrupts),
                                              .open = open_interrupts,
                                              .events_lost = abandon_open_slices,
                                              .close = close_interrupts};
