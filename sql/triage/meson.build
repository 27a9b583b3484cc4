sql_sources += files(
  'analysis.c', 'labels.c', 'lookups.c', 'series.c', 'states.c', 'triage.c', 'wording.c',
  'totals/block_scan.c', 'totals/counter_totals.c', 'totals/cpu_time.c', 'totals/cpu_use.c',
  'totals/id_list.c', 'totals/self_time.c', 'totals/stays.c',
  'totals/slice_histogram.c', 'totals/slice_totals.c', 'totals/tally.c', 'totals/thread_waits.c',
  'why/by_children.c', 'why/by_states.c', 'why/frame.c', 'why/parts.c', 'why/question.c', 'why/queues.c',
  'why/story.c', 'why/tables.c',
  'why/wakeup.c', 'why/words.c')
sql_files += files('findings.sql', 'summary.sql', 'views.sql', 'why.sql')
