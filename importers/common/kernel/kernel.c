#include "importers/common/kernel/kernel.h"

#include "importers/common/kernel/families.h"
#include "importers/common/kernel/intake.h"

static const struct stat_info before_start = {"ftrace_packet_before_tracing_start", STAT_INFO,
                                              STAT_FOUND_ON_LOADING,
                                              "Kernel events from before the recording began were skipped"};
static const struct stat_info cpu_lost_events = {
    "ftrace_cpu_has_data_loss", STAT_DATA_LOSS, STAT_FROM_RECORDER,
    "The kernel lost events of a CPU; record with a larger buffer or fewer events"};
static const struct stat_info lost_event_count = {"ftrace_cpu_lost_events", STAT_INFO, STAT_FROM_RECORDER,
                                                  "Events that the kernel says it lost on a CPU"};

struct kernel *kernel_new(struct import *import)
{
    struct kernel *kernel = memory_allocate(1, sizeof *kernel);

    *kernel = (struct kernel){.import = import, .start = INT64_MIN, .all_cpus_start = INT64_MIN};
    event_store_init(&kernel->store, import);
    sched_init(&kernel->sched, import->trace);
    return kernel;
}

void kernel_set_start(struct kernel *kernel, int64_t start, int64_t all_cpus_start)
{
    kernel->start = start;
    kernel->all_cpus_start = all_cpus_start;
}

void kernel_expect_waking(struct kernel *kernel)
{
    kernel->has_waking = true;
}

void kernel_use_user_device_numbers(struct kernel *kernel)
{
    kernel->has_user_device_numbers = true;
}

void kernel_set_state_letters(struct kernel *kernel, struct bytes letters, uint64_t preempted)
{
    kernel->sched.state_bits = state_bits_of_letters(letters, preempted);
}

static void open_families(struct kernel *kernel)
{
    kernel->family_states = memory_zeroed(event_family_count, sizeof *kernel->family_states);
    for (size_t i = 0; i < event_family_count; i++) {
        kernel->family_states[i] = arena_zeroed(&kernel->import->arena, event_families[i]->state_size + 1);
        if (event_families[i]->open)
            event_families[i]->open(kernel->family_states[i], kernel->import);
    }
}

void kernel_finish(struct kernel *kernel)
{
    if (kernel->events_before_start)
        stats_add(kernel->import->trace, &before_start, kernel->events_before_start);
    for (size_t i = 0; kernel->family_states && i < event_family_count; i++)
        if (event_families[i]->finish)
            event_families[i]->finish(kernel->family_states[i], kernel->import);
}

void kernel_free(struct kernel *kernel)
{
    for (size_t i = 0; kernel->family_states && i < event_family_count; i++)
        if (event_families[i]->close)
            event_families[i]->close(kernel->family_states[i]);
    for (size_t i = 0; i < kernel->bindings.count; i++)
        binding_free(&kernel->bindings.items[i]);
    free(kernel->family_states);
    vector_free(&kernel->bindings);
    event_store_free(&kernel->store);
    sched_free(&kernel->sched);
    companions_free(&kernel->companions);
    vector_free(&kernel->cells);
    buffer_free(&kernel->text);
    buffer_free(&kernel->args);
    free(kernel);
}

static void lose_events(struct kernel *kernel, int64_t ts, const struct kernel_event *record)
{
    struct trace *trace = kernel->import->trace;

    sched_lose(&kernel->sched, record->cpu);
    stats_set_indexed(trace, &cpu_lost_events, record->cpu, 1);
    if (record->value_count && record->values[0] > 0)
        stats_add_indexed(trace, &lost_event_count, record->cpu, MIN_OF(record->values[0], UINT32_MAX));
    for (size_t i = 0; kernel->family_states && i < event_family_count; i++)
        if (event_families[i]->events_lost)
            event_families[i]->events_lost(kernel->family_states[i], kernel->import, record->cpu, ts);
}

const struct binding *intake_bind(struct kernel *kernel, uint32_t type)
{
    struct trace *trace = kernel->import->trace;
    struct binding *binding = vector_slot(&kernel->bindings, type);

    if (!kernel->family_states)
        open_families(kernel);
    binding_make(binding, trace, &trace->event_fields.types.items[type], kernel->family_states);
    *vector_slot(&kernel->cells, binding->field_count) = CELL_NULL;
    kernel->cells.items[0] = CELL_NULL;
    return binding;
}

uint32_t kernel_add_type(struct kernel *kernel, struct bytes name)
{
    event_store_hold(&kernel->store);
    const uint32_t type = event_type_intern(kernel->import->trace, name);

    event_store_release(&kernel->store);
    return type;
}

uint32_t kernel_add_field(struct kernel *kernel, uint32_t type, struct bytes name, enum arg_kind kind)
{
    event_store_hold(&kernel->store);
    const uint32_t place = event_field_intern(kernel->import->trace, type, name, kind);

    event_store_release(&kernel->store);
    vector_slot(&kernel->bindings, type)->is_current = false;
    return place;
}

static inline const struct binding *binding_for(struct kernel *kernel, uint32_t type)
{
    const bool is_current = type < kernel->bindings.count && kernel->bindings.items[type].is_current;
    return is_current ? &kernel->bindings.items[type] : intake_bind(kernel, type);
}

static inline void read_cells(struct event *event, const struct binding *binding,
                              const struct kernel_event *record)
{
    int64_t *cells = event->cells = event->kernel->cells.items + 1;
    const uint8_t *text = (const uint8_t *)&record->values[record->value_count];
    const size_t count = binding->field_count;

    for (size_t i = 0; i < count; i++)
        cells[i] = i < record->value_count ? record->values[i] : CELL_NULL;
    for (size_t i = 0; i < binding->text_fields.count; i++) {
        int64_t *cell = &cells[binding->text_fields.items[i]];

        if (*cell < 0 && *cell != CELL_NULL) {
            event->inline_text = bytes_of(text, (size_t)(-1 - *cell));
            event->inline_cell = *cell = string_intern(&event->import->trace->strings, event->inline_text);
            text += event->inline_text.size;
        }
    }
}

/* Takes in what the record says of its thread. Where nobody can be named, the tid is -1. */
static int64_t emitter_of(struct kernel *kernel, const struct kernel_event *record)
{
    struct processes *processes = kernel->import->processes;

    if (record->tid == KERNEL_TID_ON_CPU) {
        const struct occupant *occupant = sched_occupant(&kernel->sched, record->cpu);
        return occupant->is_known ? occupant->task.tid : -1;
    }
    const uint32_t utid = record->tgid ? processes_thread_in(processes, record->tid, record->tgid)
                                       : processes_thread(processes, record->tid);

    processes_name_thread(processes, utid, record->comm, THREAD_NAME_FTRACE);
    return record->tid;
}

static inline void store(struct event *event, uint32_t type, uint32_t count)
{
    const int64_t *cells = event->cells;

    event->row = event->kernel->store.rows;
    int64_t *queued =
        intake_store(event->kernel, (struct queued_event){event->ts, type, event->utid, (uint16_t)event->cpu,
                                                          event->flags, count});

    for (size_t i = 0; i < count; i++)
        queued[i] = cells[i];
}

static void note_ids(const struct event *event, const struct binding *binding)
{
    for (size_t i = 0; i < binding->id_fields.count; i++) {
        const struct id_field field = binding->id_fields.items[i];

        if (event->cells[field.place] != CELL_NULL)
            companions_note(&event->kernel->companions, event->import, field.kind, event->cells[field.place],
                            event->row);
    }
}

static inline void interpret(struct event *event, const struct binding *binding)
{
    const size_t rule_count = event->ts >= event->kernel->all_cpus_start ? binding->rules.count : 0;
    const bool has_ids = binding->id_fields.count;
    const bool frees_ids = has_ids && rule_count && event->bound->rule->frees_ids;

    if (frees_ids)
        note_ids(event, binding);
    for (size_t i = 0; i < rule_count; i++, event->bound++)
        event->bound->rule->apply(event);
    if (has_ids && !frees_ids)
        note_ids(event, binding);
}

static void add_event(void *context, int64_t ts, const void *bytes, size_t size)
{
    struct kernel *kernel = context;
    const struct kernel_event *record = bytes;

    (void)size;
    if (record->type == KERNEL_EVENTS_LOST) {
        lose_events(kernel, ts, record);
        return;
    }
    if (intake_skips(kernel, ts))
        return;
    const struct binding *binding = binding_for(kernel, record->type);
    const bool is_bare_tid = !record->tgid && !record->comm && record->tid != KERNEL_TID_ON_CPU;
    struct event event = {.kernel = kernel,
                          .import = kernel->import,
                          .bound = binding->rules.items,
                          .ts = ts,
                          .cpu = record->cpu,
                          .tid = is_bare_tid ? record->tid : emitter_of(kernel, record),
                          .flags = record->flags};

    read_cells(&event, binding, record);
    if (binding->rules.count && event.bound->rule->prepare)
        event.bound->rule->prepare(&event);
    event.utid = processes_thread(event.import->processes, event.tid);
    store(&event, record->type, binding->field_count);
    interpret(&event, binding);
}

void kernel_add_event(struct kernel *kernel, int64_t ts, const struct kernel_event *record)
{
    add_event(kernel, ts, record, 0);
}

struct stream *kernel_add_stream(struct kernel *kernel)
{
    processes_use_kernel_ids(kernel->import->processes);
    return sorter_add_stream(kernel->import->sorter, add_event, kernel);
}
