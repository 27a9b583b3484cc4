/* Two trace buffers that record the same event each hold a copy, with times a little apart. Applied twice, a
 * context switch would make nonsense of thread states. */
#pragma once

#include "importers/common/kernel/kernel.h"
#include "model/map.h"

/* All zeros to start with. */
struct twins {
    VECTOR(uint32_t) extent_counts; /* by CPU */
    struct map seen;                /* from an event and its stretch of time to its extent's offset */
    uint64_t count;
};

/* Call for every extent that holds events, before any is read. `cpu` is within the limit. */
void twins_expect(struct twins *twins, uint32_t cpu);
/* Whether another extent had this event. Only CPUs with several extents cost anything. */
bool twins_is_second(struct twins *twins, uint64_t extent_offset, int64_t ts,
                     const struct kernel_event *event);
void twins_free(struct twins *twins);
