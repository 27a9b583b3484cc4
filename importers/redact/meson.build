importers_sources += files(
  'compact_sched.c', 'facts.c', 'filter.c', 'interned.c', 'kernel_events.c', 'ownership.c', 'pass.c', 'records.c',
  'redact.c', 'report.c', 'rewrite.c', 'survey.c', 'target.c', 'timeline.c', 'track_events.c', 'tree_walk.c')
importers_protos += files(
  'allowed/allowed_kernel.proto', 'allowed/allowed_machine.proto', 'allowed/allowed_process.proto',
  'allowed/allowed_track.proto')
