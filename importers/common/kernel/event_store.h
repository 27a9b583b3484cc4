/* Writes ftrace_event and the fields of its events.
 *
 * No tracker reads these, so the loading thread only queues the rows, as a chore that the merge thread does
 * when it has time. During the second phase those tables lag behind and must not be read. */
#pragma once

#include "importers/common/import.h"

/* In the queue, its cells follow. */
struct queued_event {
    int64_t ts;
    uint32_t type, utid;
    uint16_t cpu;
    uint16_t flags; /* or KERNEL_FLAGS_UNKNOWN */
    uint32_t cell_count;
};

struct event_store {
    struct buffer *queue;
    uint32_t rows; /* queued or written */
    struct event_writer *writer;
};

void event_store_init(struct event_store *store, struct import *import);
void event_store_free(struct event_store *store);

/* Adding a type or field moves the tables, so in the second phase it must come between these two. */
void event_store_hold(struct event_store *store);
void event_store_release(struct event_store *store);

/* Returns where the caller puts the event's cells, in the order of its type's fields. */
static inline int64_t *event_store_add(struct event_store *store, struct queued_event event)
{
    const size_t size = sizeof event + event.cell_count * sizeof(int64_t);
    struct queued_event *queued = (void *)buffer_room(store->queue, size);

    *queued = event;
    store->queue->size += size;
    row_add(&store->rows);
    return (int64_t *)(queued + 1);
}
