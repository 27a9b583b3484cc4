#include "importers/common/process/shared_tracks.h"

const struct track_kind cpu_frequency_track = {"cpu_frequency", TRACK_OF_CPU, true, NULL};
const struct track_kind gpu_frequency_track = {"gpu_frequency", TRACK_GLOBAL, true, "kHz"};
const struct track_kind clock_frequency_track = {"clock_frequency", TRACK_GLOBAL, true, NULL};
const struct track_kind process_memory_track = {"process_memory", TRACK_OF_PROCESS, true, "bytes"};
const struct track_kind oom_score_track = {"oom_score_adj", TRACK_OF_PROCESS, true, NULL};
const struct track_kind gpu_memory_track = {"gpu_memory", TRACK_GLOBAL, true, "bytes"};
const struct track_kind process_gpu_memory_track = {"process_gpu_memory", TRACK_OF_PROCESS, true, "bytes"};
const struct track_kind battery_track = {"battery_counter", TRACK_GLOBAL, true, NULL};
const struct track_kind battery_stats_track = {"battery_stats", TRACK_GLOBAL, true, NULL};
const struct track_kind screen_state_track = {"screen_state", TRACK_GLOBAL, true, NULL};
const struct track_kind device_state_track = {"android_device_state", TRACK_GLOBAL, false, NULL};
