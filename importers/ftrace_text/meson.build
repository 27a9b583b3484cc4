importers_sources += files(
  'atrace.c', 'events.c', 'fields.c', 'forms.c', 'html.c', 'importer.c', 'kernel_text.c', 'line.c', 'pattern.c',
  'process_list.c', 'splitter.c',
)
