/* Waits in drivers and firmware, and the display's refresh. */
#include "importers/common/kernel/actions.h"
#include "importers/common/kernel/families.h"

static const struct track_kind vblank_track = {"drm_vblank", TRACK_GLOBAL, false, NULL};
static const struct track_kind underrun_track = {"disp_dpu_underrun", TRACK_GLOBAL, false, NULL};
static const struct track_kind gpu_power_track = {"mali_gpu_power_state", TRACK_GLOBAL, true, NULL};
static const struct track_kind dsp_memory_track = {"fastrpc", TRACK_GLOBAL, true, "bytes"};

#define ON_VBLANK_TRACK .track = &vblank_track, .track_name = "vblank-{crtc}"

static const struct event_rule rules[] = {
    SPAN_RULES("dma_fence_wait_start", "dma_fence_wait_end", "dma_fence_wait"),
    SPAN_RULES("trusty_std_call32", "trusty_std_call32_done", "trusty_std"),
    SPAN_RULES("trusty_smc", "trusty_smc_done", "trusty_smc"),
    SPAN_RULES("scm_call_start", "scm_call_end", "scm call"),
    {"i2c_read i2c_write", begin_slice_once, .name = "i2c-{adapter_nr}"},
    {"i2c_result", end_slice, .name = "i2c-{adapter_nr}"},
    {"drm_sched_job drm_sched_job_queue", mark_instant, .name = "drm_sched_job_queue"},
    {"drm_vblank_event", mark_instant, .name = "signal", ON_VBLANK_TRACK},
    {"drm_vblank_event_delivered", mark_instant, .name = "deliver", ON_VBLANK_TRACK},
    {"dpu_disp_dpu_underrun", mark_instant, .track = &underrun_track, .track_name = "underrun[{id}]",
     .name = "disp_dpu_underrun"},
    COUNTER_RULE("mali_gpu_power_state", "to_state", NULL, gpu_power_track, "mali_gpu_power_state"),
    COUNTER_RULE("fastrpc_dma_stat", "total_allocated", NULL, dsp_memory_track, "mem.fastrpc[{cid}]"),
};

const struct event_family driver_events = {.rules = rules, .rule_count = COUNT_OF(rules)};
