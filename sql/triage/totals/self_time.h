#pragma once

#include "sql/triage/analysis.h"
#include "sql/triage/totals/block_scan.h"

/* The time within `range` that lies in a slice but in none of its children. */
int64_t self_time_within(struct analysis *analysis, uint32_t slice, struct time_range range);
