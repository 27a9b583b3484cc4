importers_sources += files(
  'apply.c', 'args.c', 'decode.c', 'document.c', 'fields.c', 'importer.c', 'number.c', 'scan.c', 'ties.c',
  'window.c', 'writers.c',
)
