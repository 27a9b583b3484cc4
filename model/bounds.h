#pragma once

#include "model/trace.h"

/* Sets the trace's start and end, and the trace_bounds row, from every COLUMN_START and COLUMN_DURATION. */
void trace_find_bounds(struct trace *trace);
