sql_sources += files('modules.c')
sql_files += files(
  'android.app_process_starts.sql', 'android.memory.process.sql', 'android.monitor_contention.sql',
  'android.power_rails.sql', 'android.process_metadata.sql', 'android.startup.startups.sql',
  'counters.intervals.sql', 'linux.cpu.frequency.sql', 'linux.cpu.utilization.general.sql',
  'linux.cpu.utilization.process.sql', 'linux.cpu.utilization.slice.sql', 'linux.memory.process.sql',
  'sched.with_context.sql', 'slices.self_dur.sql', 'slices.with_context.sql', 'time.conversion.sql',
)
