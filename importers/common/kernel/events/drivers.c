/* Waits in drivers and firmware, and the display's refresh. */
#include "importers/common/kernel/actions.h"
#include "importers/common/kernel/families.h"

static const struct track_kind vblank_track = {"drm_vblank", TRACK_GLOBAL, false, NULL};
static const struct track_kind underrun_track = {"disp_dpu_underrun", TRACK_GLOBAL, false, NULL};
static const struct track_kind gpu_power_track = {"mali_gpu_power_state", TRACK_GLOBAL, true, NULL};
static const struct track_kind gpu_irq_track = {"cpu_mali_irq", TRACK_OF_CPU, false, NULL};
static const struct track_kind dsp_memory_track = {"fastrpc", TRACK_GLOBAL, true, "bytes"};
static const struct track_kind dsp_change_track = {"fastrpc_change", TRACK_OF_THREAD, true, "bytes"};

static void sample_dsp_memory(const struct event *event)
{
    static const char *const processors[] = {"ASDP", "MDSP", "SDSP", "CDSP"};
    const struct event_rule *rule = event->bound->rule;
    const uint32_t id = (uint32_t)event_number(event, 1);
    const string_id name = id < COUNT_OF(processors)
                               ? event_intern_printf(event, "%s[%s]", rule->track_name, processors[id])
                               : event_intern_printf(event, "%s[%u]", rule->track_name, id);
    const uint32_t owner = rule->track->owner == TRACK_OF_THREAD ? event->utid : 0;

    counters_add(event->import->trace, tracks_intern(event->import->tracks, rule->track, owner, name, 0),
                 event->ts, (double)event_number(event, COUNTER_VALUE));
}

#define ON_VBLANK_TRACK .track = &vblank_track, .track_name = "vblank-{crtc}"
#define ON_GPU_IRQ_TRACK \
    .track = &gpu_irq_track, .track_name = "Mali Irq Cpu {}", .name = "mali_CSF_INTERRUPT"

static const struct event_rule rules[] = {
    {"scm_call_start", begin_slice, .name = "scm id={x0:x}"},
    {"scm_call_end", .apply = end_slice},
    {"trusty_std_call32", begin_slice, .name = "trusty_std", .category = "tipc"},
    {"trusty_smc", begin_slice, .name = "trusty_smc:r0= {r0}", .category = "tipc"},
    {"trusty_ipc_connect", begin_slice, .name = "tipc_connect: {port}", .category = "tipc"},
    {"trusty_ipc_read", begin_slice, .name = "tipc_read: {srv_name}", .category = "tipc"},
    {"trusty_ipc_write", mark_instant, .name = "tipc_write: {srv_name}", .category = "tipc"},
    {"trusty_std_call32_done trusty_smc_done trusty_ipc_connect_end trusty_ipc_read_end", end_slice,
     .category = "tipc"},
    {"i2c_read i2c_write", begin_slice_once, .name = "i2c-{adapter_nr}"},
    {"i2c_result", end_slice, .name = "i2c-{adapter_nr}"},
    {"drm_vblank_event", mark_instant, .name = "signal", ON_VBLANK_TRACK},
    {"drm_vblank_event_delivered", mark_instant, .name = "deliver", ON_VBLANK_TRACK},
    {"dpu_disp_dpu_underrun", mark_instant, .track = &underrun_track, .track_name = "underrun[{id}]",
     .name = "disp_dpu_underrun"},
    {"mali_mali_CSF_INTERRUPT_START", begin_slice, ON_GPU_IRQ_TRACK},
    {"mali_mali_CSF_INTERRUPT_END", end_slice, ON_GPU_IRQ_TRACK},
    COUNTER_RULE("mali_gpu_power_state", "to_state", NULL, gpu_power_track, "mali_gpu_power_state"),
    {"fastrpc_dma_stat",
     sample_dsp_memory,
     {"total_allocated", "cid"},
     &dsp_memory_track,
     .track_name = "mem.fastrpc"},
    {"fastrpc_dma_stat",
     sample_dsp_memory,
     {"len", "cid"},
     &dsp_change_track,
     .track_name = "mem.fastrpc_change"},
};

const struct event_family driver_events = {.rules = rules, .rule_count = COUNT_OF(rules)};
