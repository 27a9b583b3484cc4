importers_sources += files(
  'bundles.c', 'compact_sched.c', 'described_events.c', 'families.c', 'layouts.c', 'modules.c', 'plain_events.c',
  'recorder_stats.c')

importers_protos += files('ftrace.proto')
foreach family : [
  'allocators', 'binder', 'buses', 'display', 'ext4_blocks', 'ext4_extents', 'ext4_files', 'f2fs', 'gpu',
  'interrupts', 'markers', 'network', 'power', 'reclaim', 'scheduler', 'storage', 'video',
  'virtualization',
]
  importers_protos += files('events' / family + '_events.proto')
endforeach
