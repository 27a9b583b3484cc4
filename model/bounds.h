/* The time that a trace covers. */
#pragma once

#include "model/trace.h"

struct time_span {
    int64_t start, end;
};

/* From every COLUMN_START and COLUMN_DURATION. Both are 0 if there are no such rows. */
struct time_span trace_measure(const struct trace *trace);
/* Sets the trace's start and end, and the row of trace_bounds. */
void trace_set_bounds(struct trace *trace, struct time_span span);
