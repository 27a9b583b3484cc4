/* The handlers of the Android module, and what they remember between packets. */
#pragma once

#include "importers/perfetto/system/probes.h"

/* An app's frame that waits for the display frame that shows it. */
struct waiting_frame {
    uint32_t slice;
    uint32_t next; /* another for the same display frame, as a place plus 1; 0 if there is none */
};

struct android_state {
    struct map packages;        /* names that have a row */
    struct map rail_tracks;     /* by session and the rail's index */
    struct map open_frames;     /* from a cookie to its group of tracks, or ROW_NONE if it has no slice */
    struct map expected_frames; /* (upid, token) pairs that have a slice */
    struct map first_waiting;   /* from a display frame's token to a place in `waiting`, plus 1 */
    VECTOR(struct waiting_frame) waiting;
};

probe_handler read_package_list, read_display_state, read_system_properties, read_gpu_memory;
probe_handler read_battery, read_power_rails;
probe_handler read_log_packet;
probe_handler read_frame_event;
