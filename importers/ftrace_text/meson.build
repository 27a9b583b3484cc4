importers_sources += files(
  'atrace.c', 'events.c', 'fields.c', 'forms.c', 'graph.c', 'html.c', 'importer.c', 'kernel_text.c', 'line.c',
  'pasted.c', 'pattern.c', 'process_list.c', 'splitter.c',
)
