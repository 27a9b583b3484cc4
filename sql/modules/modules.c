#include "sql/modules/modules.h"

#include "sql/statements.h"

const struct built_in_module built_in_modules[] = {
    {"android.app_process_starts", modules_android_app_process_starts_sql},
    {"android.memory.process", modules_android_memory_process_sql},
    {"android.monitor_contention", modules_android_monitor_contention_sql},
    {"android.power_rails", modules_android_power_rails_sql},
    {"android.process_metadata", modules_android_process_metadata_sql},
    {"android.startup.startups", modules_android_startup_startups_sql},
    {"counters.intervals", modules_counters_intervals_sql},
    {"linux.cpu.frequency", modules_linux_cpu_frequency_sql},
    {"linux.cpu.utilization.general", modules_linux_cpu_utilization_general_sql},
    {"linux.cpu.utilization.process", modules_linux_cpu_utilization_process_sql},
    {"linux.cpu.utilization.slice", modules_linux_cpu_utilization_slice_sql},
    {"linux.memory.process", modules_linux_memory_process_sql},
    {"sched.with_context", modules_sched_with_context_sql},
    {"slices.self_dur", modules_slices_self_dur_sql},
    {"slices.with_context", modules_slices_with_context_sql},
    {"time.conversion", modules_time_conversion_sql},
    {0},
};
