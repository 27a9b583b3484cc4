sql_sources += files('modules.c')
sql_files += files('sched.with_context.sql', 'slices.with_context.sql', 'time.conversion.sql')
