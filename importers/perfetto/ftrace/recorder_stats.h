/* The recorder's own account of the kernel's buffers, and of the events that it could not turn on. */
#pragma once

#include "model/trace.h"

/* All zeros is a fresh one. */
struct recorder_stats {
    struct map at_start;   /* by counter and CPU */
    struct map complaints; /* those already counted, as each flush repeats them */
    bool keeps_old_events; /* the recording includes what the kernel held before it began */
};

/* Takes an encoded RecorderStats. False if it is damaged. */
bool recorder_stats_read(struct recorder_stats *stats, struct trace *trace, struct bytes encoded);
void recorder_stats_free(struct recorder_stats *stats);
