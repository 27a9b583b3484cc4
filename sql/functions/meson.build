sql_sources += files(
  'arg_json.c', 'arg_names.c', 'args.c', 'bounds.c', 'package.c', 'percentile.c', 'regex.c', 'relatives.c',
  'span_join.c', 'span_source.c', 'spans.c', 'text.c',
)
sql_files += files('helpers.sql')
