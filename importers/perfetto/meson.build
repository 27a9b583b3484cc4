importers_sources += files(
  'importer.c', 'packet_kinds.c', 'packet_stream.c', 'packet_time.c', 'reader.c', 'sequence.c',
)
importers_protos += files('clock_snapshot.proto')
subdir('ftrace')
subdir('system')
subdir('android')
subdir('track_event')
