importers_sources += files(
  'addresses.c', 'decoder.c', 'description.c', 'event_sink.c', 'format.c', 'layout.c', 'printk.c',
  'scan.c', 'stored_file.c',
)

traceevent = dependency('libtraceevent', version: '>= 1.5', required: get_option('traceevent'), include_type: 'system')
if traceevent.found()
  importers_dependencies += declare_dependency(compile_args: '-DHAVE_TRACEEVENT', dependencies: traceevent)
endif
