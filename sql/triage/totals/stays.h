/* Goes through the rows of `sched` in a time range. */
#pragma once

#include "sql/triage/totals/block_scan.h"

/* Cut to the range and to the trace's bounds. */
struct stay {
    int64_t from, dur;
    uint32_t cpu, utid;
};

typedef void stay_visitor(void *context, const struct stay *stay);

/* It stops early if the call is cancelled. */
void stays_visit(const struct table_call *call, struct time_range range, stay_visitor *visit, void *context);
