importers_sources += files(
  'config_text.c', 'counter_names.c', 'machine.c', 'modules.c', 'probes.c', 'process_stats.c', 'process_tree.c',
  'recording.c', 'sys_stats.c')
importers_protos += files('config.proto', 'machine.proto', 'proc.proto', 'recording.proto', 'sys_stats.proto')
