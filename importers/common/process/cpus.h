/* The cpu table, whose row numbers are CPU numbers. */
#pragma once

#include "model/limits.h"
#include "model/trace.h"

/* Gives `cpu` and the CPUs before it their rows. False if it is past LIMIT_CPUS. */
static inline bool cpus_include(struct trace *trace, uint64_t cpu)
{
    if (cpu >= LIMIT_CPUS)
        return false;
    while (trace->cpu.rows <= cpu)
        column_set(&trace->cpu.cluster_id, row_add(&trace->cpu.rows), 0);
    return true;
}
