/* Samples on counter tracks. */
#pragma once

#include "model/trace.h"

/* Returns the sample's row, on which the caller may set arg_set_id. */
static inline uint32_t counters_add(struct trace *trace, uint32_t track, int64_t ts, double value)
{
    struct counter_table *table = &trace->counter;
    const uint32_t row = row_add(&table->rows);

    column_set(&table->ts, row, ts);
    column_set(&table->track_id, row, track);
    column_set(&table->value, row, cell_of_real(value));
    return row;
}
