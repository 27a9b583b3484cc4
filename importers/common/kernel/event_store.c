#include "importers/common/kernel/event_store.h"

#include "importers/common/kernel/kernel.h"

_Static_assert(LIMIT_CPUS <= UINT16_MAX, "a queued event has 16 bits for its CPU");

enum {
    /* The queue starts out in the other core's cache. */
    PREFETCH_DISTANCE = 1024
};

struct event_writer {
    struct trace *trace;
    pthread_mutex_t types_lock;
};

static inline void write_event(struct ftrace_event_table *table, uint32_t row, struct event_type *type,
                               const struct queued_event *event)
{
    const int64_t *cells = (const int64_t *)(event + 1);
    const size_t count = event->cell_count;
    struct event_field *fields = type->fields.items;
    const uint32_t field_row = type->rows++;

    column_set(&table->ts, row, event->ts);
    column_set(&table->name, row, type->name);
    column_set(&table->cpu, row, event->cpu);
    column_set(&table->utid, row, event->utid);
    column_set(&table->field_row, row, field_row);
    if (event->flags != KERNEL_FLAGS_UNKNOWN)
        column_set(&table->common_flags, row, event->flags);
    for (size_t i = 0; i < count; i++)
        column_set(&fields[i].values, field_row, cells[i]);
}

static void write_events(void *context, struct bytes queue)
{
    struct event_writer *writer = context;
    struct ftrace_event_table *table = &writer->trace->ftrace_event;
    uint32_t row = table->rows;

    pthread_mutex_lock(&writer->types_lock);
    struct event_type *types = writer->trace->event_fields.types.items;

    for (size_t at = 0; at < queue.size; row++) {
        const struct queued_event *event = (const void *)(queue.data + at);

        __builtin_prefetch((const void *)((uintptr_t)event + PREFETCH_DISTANCE));
        write_event(table, row, &types[event->type], event);
        at += sizeof *event + event->cell_count * sizeof(int64_t);
    }
    table->rows = row;
    pthread_mutex_unlock(&writer->types_lock);
}

void event_store_init(struct event_store *store, struct import *import)
{
    struct event_writer *writer = memory_allocate(1, sizeof *writer);

    *writer = (struct event_writer){import->trace, PTHREAD_MUTEX_INITIALIZER};
    *store = (struct event_store){.queue = sorter_set_chores(import->sorter, write_events, writer),
                                  .writer = writer};
}

void event_store_free(struct event_store *store)
{
    free(store->writer);
}

void event_store_hold(struct event_store *store)
{
    pthread_mutex_lock(&store->writer->types_lock);
}

void event_store_release(struct event_store *store)
{
    pthread_mutex_unlock(&store->writer->types_lock);
}
