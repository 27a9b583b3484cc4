#include "importers/android_device.pb-c.h"
#include "importers/android_frames.pb-c.h"
#include "importers/android_logcat.pb-c.h"
#include "importers/android_power.pb-c.h"
#include "importers/perfetto/android/android.h"

#define ANDROID_PACKETS(KIND)                                                \
    KIND(38, android__battery, PROBE_IN_TIME, read_battery)                  \
    KIND(39, android__log_packet, PROBE_AS_READ, read_log_packet)            \
    KIND(40, android__power_rails, PROBE_AS_READ, read_power_rails)          \
    KIND(47, android__package_list, PROBE_AS_READ, read_package_list)        \
    KIND(70, android__display_state, PROBE_IN_TIME, read_display_state)      \
    KIND(71, android__gpu_memory_total, PROBE_IN_TIME, read_gpu_memory)      \
    KIND(76, android__frame_timeline_event, PROBE_IN_TIME, read_frame_event) \
    KIND(86, android__system_properties, PROBE_IN_TIME, read_system_properties)

static const struct probe_kind kinds[] = {ANDROID_PACKETS(AS_PROBE_KIND)};
static const uint32_t fields[] = {ANDROID_PACKETS(AS_PROBE_FIELD) 0};

static void *open_module(struct import *import, struct perfetto_reader *reader)
{
    return probes_new(import, reader, kinds, sizeof(struct android_state));
}

static void close_module(void *module)
{
    struct probes *probes = module;
    struct android_state *state = probes->state;

    map_free(&state->packages);
    map_free(&state->rail_tracks);
    map_free(&state->open_frames);
    map_free(&state->expected_frames);
    map_free(&state->first_waiting);
    vector_free(&state->waiting);
    probes_free(probes);
}

static const struct packet_module android_module = {
    .fields = fields, .open = open_module, .read = probes_read, .close = close_module};

const struct packet_module *const android_modules[] = {&android_module, NULL};
