model_sources = files(
  'arena.c', 'arg_list.c', 'args.c', 'bounds.c', 'buffer.c', 'column.c', 'column_pack.c', 'error.c', 'event_fields.c', 'format.c',
  'map.c', 'memory.c', 'metadata.c', 'schema.c', 'spill.c', 'stats.c', 'string_pool.c', 'trace.c', 'window.c',
  'window_finish.c',
)

model = declare_dependency(
  link_with: static_library('model', model_sources,
    include_directories: root, implicit_include_directories: false, dependencies: [threads, xxhash]),
  include_directories: root,
  dependencies: [threads, xxhash, libm])
