importers_sources += files(
  'chrome_metadata.c', 'chrome_names.c', 'chrome_processes.c', 'descriptors.c', 'event_handler.c',
  'event_parts.c', 'event_reader.c', 'event_tracks.c', 'legacy.c', 'modules.c', 'owners.c', 'track_rows.c',
  'args/annotations.c', 'args/event_args.c', 'args/messages.c', 'args/schema.c', 'args/writer.c',
)
importers_protos += files(
  'chrome_metadata.proto', 'track_descriptor.proto', 'args/schema.proto', 'args/typed_fields.proto',
)
importers_dependencies += cc.find_library('resolv') # b64_ntop()
