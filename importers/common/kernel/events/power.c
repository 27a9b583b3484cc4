/* Frequencies, idle states, clocks, temperatures, suspend and CPU hotplug. */
#include "importers/common/kernel/actions.h"
#include "importers/common/kernel/families.h"
#include "importers/common/process/shared_tracks.h"
#include "importers/common/tracefs/scan.h"

static const struct track_kind idle_track = {"cpu_idle", TRACK_OF_CPU, true, NULL};
static const struct track_kind max_limit_track = {"cpu_max_frequency_limit", TRACK_OF_CPU, true, NULL};
static const struct track_kind min_limit_track = {"cpu_min_frequency_limit", TRACK_OF_CPU, true, NULL};
static const struct track_kind throttle_track = {"cpu_frequency_throttle", TRACK_OF_CPU, true, NULL};
static const struct track_kind utilization_track = {"cpu_utilization", TRACK_OF_CPU, true, NULL};
static const struct track_kind capacity_track = {"cpu_capacity", TRACK_OF_CPU, true, NULL};
static const struct track_kind run_queue_track = {"cpu_nr_running", TRACK_OF_CPU, true, NULL};
static const struct track_kind clock_state_track = {"clock_state", TRACK_GLOBAL, true, NULL};
static const struct track_kind device_frequency_track = {"linux_device_frequency", TRACK_GLOBAL, true, NULL};
static const struct track_kind temperature_track = {"thermal_temperature", TRACK_GLOBAL, true, NULL};
static const struct track_kind cooling_track = {"cooling_device_counter", TRACK_GLOBAL, true, NULL};
static const struct track_kind hotplug_track = {"cpu_hotplug", TRACK_OF_CPU, false, NULL};
static const struct track_kind wake_lock_track = {"wakesource_wakelock", TRACK_GLOBAL, false, NULL};
static const struct track_kind suspend_track = {"suspend_resume", TRACK_GLOBAL, false, NULL};
static const struct track_kind suspended_track = {"suspend_resume_minimal", TRACK_GLOBAL, false, NULL};
static const struct track_kind runtime_power_track = {"linux_rpm", TRACK_GLOBAL, false, NULL};

/* Leaving idle is state -1, which tools print signed or unsigned. */
static void sample_idle_state(const struct event *event)
{
    sample_counter_with(event, (uint32_t)event_number(event, COUNTER_VALUE));
}

static void sample_megahertz(const struct event *event)
{
    sample_counter_with(event, (double)event_number(event, COUNTER_VALUE) * 1000);
}

/* A device is called something like "17000010.devfreq_mif". */
static void sample_device_frequency(const struct event *event)
{
    struct bytes device = event_text(event, 1);

    scan_past(&device, BYTES_LITERAL("devfreq_"), NULL);
    const string_id name = event_intern_printf(event, "devfreq_%.*s", BYTES_PRINTF(device));
    const uint32_t track =
        tracks_intern(event->import->tracks, &device_frequency_track, 0, name, event_string(event, 1));

    counters_add(event->import->trace, track, event->ts, (double)event_number(event, COUNTER_VALUE));
}

enum {
    STARTS,
    ACTION = 2
};

static bool starts(const struct event *event)
{
    return event_number(event, STARTS) != 0 || text_is(event_text(event, STARTS), "begin");
}

/* A step is known by its action alone: its value may be a CPU, and it can end on another. */
static void follow_suspend_step(const struct event *event)
{
    if (starts(event))
        begin_in_lane(event, event_string(event, ACTION));
    else
        end_in_lane(event, event_string(event, ACTION));
}

static void follow_suspend(const struct event *event)
{
    if (starts(event))
        begin_state_slice(event);
    else
        end_state_slice(event);
}

static void begin_device_callback(const struct event *event)
{
    begin_in_lane(event, event_fill(event, &event->bound->name, event->cpu));
}

static void end_device_callback(const struct event *event)
{
    end_in_lane(event, event_fill(event, &event->bound->name, event->cpu));
}

/* Devices are mostly suspended, so that state is left blank. */
static void follow_runtime_power(const struct event *event)
{
    static const struct {
        const char *printed, *name;
    } states[] = {{"RPM_ACTIVE", "Active"},
                  {"RPM_RESUMING", "Resuming"},
                  {"RPM_SUSPENDED", NULL},
                  {"RPM_SUSPENDING", "Suspending"}};
    uint64_t state = (uint64_t)event_number(event, 0);
    struct slice_event slice = event_slice(event);

    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (bytes_equal(event_text(event, 0), bytes_of_text(states[i].printed)))
            state = i;
    end_state_slice(event);
    slice.name = string_intern_text(&event->import->trace->strings,
                                    state < COUNT_OF(states) ? states[state].name : "Invalid State");
    if (slice.name != STRING_NONE)
        slices_begin(event->import->slices, &slice);
}

#define ON_HOTPLUG_TRACK {NULL, "cpu"}, &hotplug_track, "CPU Hotplug {}", .category = "cpu"
#define ON_WAKE_LOCK_TRACK \
    .track = &wake_lock_track, .track_name = "Wakelock({name})", .name = "Wakelock({name})"
#define ON_SUSPEND_TRACK .track = &suspend_track, .track_name = "Suspend/Resume Latency"

static const struct event_rule rules[] = {
    {"cpu_idle", sample_idle_state, {"state", "cpu_id"}, &idle_track, .track_name = "cpuidle"},
    COUNTER_RULE("cpu_frequency", "state", "cpu_id", cpu_frequency_track, "cpufreq"),
    COUNTER_RULE("cpu_frequency_limits", "max_freq|max", "cpu_id", max_limit_track, "Cpu {} Max Freq Limit"),
    COUNTER_RULE("cpu_frequency_limits", "min_freq|min", "cpu_id", min_limit_track, "Cpu {} Min Freq Limit"),
    COUNTER_RULE("dcvsh_freq", "freq", "cpu", throttle_track, "cpufreq_throttle"),
    COUNTER_RULE("sched_cpu_util_cfs", "cpu_util", "cpu", utilization_track, "Cpu {} Util"),
    COUNTER_RULE("sched_cpu_util_cfs", "capacity", "cpu", capacity_track, "Cpu {} Cap"),
    COUNTER_RULE("sched_cpu_util_cfs", "nr_running", "cpu", run_queue_track, "Cpu {} Nr Running"),
    COUNTER_RULE("gpu_frequency", "state", "gpu_id", gpu_frequency_track, "gpufreq"),
    {"kgsl_gpu_frequency",
     sample_megahertz,
     {"gpu_freq", "gpu_id"},
     &gpu_frequency_track,
     .track_name = "gpufreq"},
    COUNTER_RULE("clock_set_rate", "state", NULL, clock_frequency_track, "{name} Frequency"),
    COUNTER_RULE("clock_enable clock_disable", "state", NULL, clock_state_track, "{name} State"),
    {"devfreq_frequency", sample_device_frequency, .fields = {"freq", "dev_name"}},
    COUNTER_RULE("thermal_temperature", "temp", NULL, temperature_track, "{thermal_zone} Temperature"),
    COUNTER_RULE("cdev_update", "target", NULL, cooling_track, "{type} Cooling Device"),
    {"cpuhp_enter cpuhp_multi_enter", begin_slice, ON_HOTPLUG_TRACK, .name = "cpuhp({idx})"},
    {"cpuhp_exit", end_slice, ON_HOTPLUG_TRACK},
    {"wakeup_source_activate", begin_slice_once, ON_WAKE_LOCK_TRACK},
    {"wakeup_source_deactivate", end_state_slice, ON_WAKE_LOCK_TRACK},
    {"suspend_resume",
     follow_suspend_step,
     {"start", [ACTION] = "action"},
     .name = "{action}({val})",
     ON_SUSPEND_TRACK},
    {"device_pm_callback_start", begin_device_callback, .name = "{device} {driver}", ON_SUSPEND_TRACK},
    {"device_pm_callback_end", end_device_callback, .name = "{device} {driver}", ON_SUSPEND_TRACK},
    {"suspend_resume_minimal",
     follow_suspend,
     {"start"},
     &suspended_track,
     "Suspend/Resume Minimal",
     .name = "Suspended"},
    {"rpm_status", follow_runtime_power, {"status"}, &runtime_power_track, .track_name = "{name}"},
};

const struct event_family power_events = {.rules = rules, .rule_count = COUNT_OF(rules)};
