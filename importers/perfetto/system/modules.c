#include "importers/machine.pb-c.h"
#include "importers/perfetto/system/system.h"
#include "importers/proc.pb-c.h"
#include "importers/recording.pb-c.h"

#define SYSTEM_PACKETS(KIND)                                        \
    KIND(2, sys__process_tree, PROBE_IN_TIME, read_process_tree)    \
    KIND(7, sys__sys_stats, PROBE_IN_TIME, read_sys_stats)          \
    KIND(9, sys__process_stats, PROBE_IN_TIME, read_process_stats)  \
    KIND(33, sys__trace_config, PROBE_AS_READ, read_trace_config)   \
    KIND(35, sys__trace_stats, PROBE_AS_READ, read_trace_stats)     \
    KIND(45, sys__system_info, PROBE_AS_READ, read_system_info)     \
    KIND(46, sys__trigger, PROBE_IN_TIME, read_trigger)             \
    KIND(67, sys__cpu_info, PROBE_AS_READ, read_cpu_info)           \
    KIND(69, sys__service_event, PROBE_AS_READ, read_service_event) \
    KIND(89, sys__trace_uuid, PROBE_AS_READ, read_trace_uuid)       \
    KIND(113, sys__trigger, PROBE_IN_TIME, read_trigger)

static const struct probe_kind kinds[] = {SYSTEM_PACKETS(AS_PROBE_KIND)};
static const uint32_t fields[] = {SYSTEM_PACKETS(AS_PROBE_FIELD) 0};

static void *open_module(struct import *import, struct perfetto_reader *reader)
{
    struct probes *probes = probes_new(import, reader, kinds, sizeof(struct system_state));

    derive_trace_uuid(probes);
    return probes;
}

static void close_module(void *module)
{
    struct probes *probes = module;
    struct system_state *state = probes->state;

    map_free(&state->disk_places);
    vector_free(&state->disks);
    probes_free(probes);
}

static const struct packet_module system_module = {
    .fields = fields, .open = open_module, .read = probes_read, .close = close_module};

const struct packet_module *const system_modules[] = {&system_module, NULL};
