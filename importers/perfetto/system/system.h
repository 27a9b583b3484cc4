/* The handlers of the system module, and what they remember between packets. */
#pragma once

#include "importers/perfetto/system/probes.h"
#include "importers/sys_stats.pb-c.h"

struct system_state {
    uint32_t page_size; /* 0 if the trace has not said */
    bool has_stated_uuid;
    struct map disk_places;      /* from a disk's name to its place in `disks`, plus 1 */
    VECTOR(Sys__DiskStat) disks; /* each one's previous totals; only the numbers are valid */
};

probe_handler read_process_tree, read_process_stats;
probe_handler read_sys_stats;
probe_handler read_system_info, read_cpu_info;
probe_handler read_trace_config, read_trace_uuid, read_service_event, read_trace_stats, read_trigger;

/* Gives the trace a uuid from its first bytes, until it states one. Call it before anything is read. */
void derive_trace_uuid(struct probes *probes);

/* The names that /proc/meminfo and /proc/vmstat give their counters, by Perfetto's keys. NULL if unknown. */
const char *meminfo_name(uint32_t key);
const char *vmstat_name(uint32_t key);
