/* Finds the kernel events whose args are equal, so that an export holds each set of them once. */
#pragma once

#include "model/trace.h"

/* By row of ftrace_event: that row or an earlier one with equal args, which is then its own. Free it. */
uint32_t *find_shared_sets(const struct trace *trace);
