#include "importers/tracecmd/twins.h"

#include "model/hash.h"

/* The kernel writes the copies one after the other, which takes a few microseconds at most. */
enum {
    STRETCH_NS = 10000
};

void twins_expect(struct twins *twins, uint32_t cpu)
{
    ++*vector_slot(&twins->extent_counts, cpu);
}

bool twins_is_second(struct twins *twins, uint64_t extent_offset, int64_t ts,
                     const struct kernel_event *event)
{
    if (twins->extent_counts.items[event->cpu] < 2)
        return false;
    /* Of the decoded fields, as the bytes between and after them are whatever the buffer held before. */
    const uint64_t columns[] = {event->type, event->cpu, (uint64_t)event->tid,
                                hash_bytes(bytes_of(event->values, event->value_count * sizeof(int64_t)))};
    const uint64_t identity = hash_bytes(bytes_of(columns, sizeof columns));
    const int64_t stretch = ts / STRETCH_NS;

    for (int64_t near = stretch - 1; near <= stretch + 1; near++) {
        const uint64_t *offset = map_find(&twins->seen, MAP_KEY(identity, near));

        if (offset && *offset != extent_offset) {
            twins->count++;
            return true;
        }
    }
    *map_slot(&twins->seen, MAP_KEY(identity, stretch)) = extent_offset;
    return false;
}

void twins_free(struct twins *twins)
{
    vector_free(&twins->extent_counts);
    map_free(&twins->seen);
}
