/* Kinds of track that both kernel events and polled readings feed, so that the two land on one track.
 * Intern them with the name given here and variant 0, unless it says otherwise. */
#pragma once

#include "importers/common/tracks/tracks.h"

extern const struct track_kind cpu_frequency_track;      /* "cpufreq" */
extern const struct track_kind gpu_frequency_track;      /* "gpufreq"; the variant is the GPU */
extern const struct track_kind clock_frequency_track;    /* "NAME Frequency" */
extern const struct track_kind process_memory_track;     /* "mem.KEY" */
extern const struct track_kind oom_score_track;          /* "oom_score_adj" */
extern const struct track_kind gpu_memory_track;         /* "GPU Memory"; the variant is the GPU */
extern const struct track_kind process_gpu_memory_track; /* likewise */
extern const struct track_kind battery_track;            /* "batt.KEY" */
extern const struct track_kind battery_stats_track;      /* "battery_stats.KEY" */
extern const struct track_kind screen_state_track;       /* "ScreenState" */
extern const struct track_kind device_state_track;       /* "DeviceStateChanged"; holds slices */
