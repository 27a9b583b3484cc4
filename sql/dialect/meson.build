sql_sources += files(
  'aggregates.c', 'builtins.c', 'constants.c', 'definition.c', 'dialect.c', 'macros.c', 'modules.c',
  'plain.c', 'relations.c', 'rewrites.c', 'routines.c', 'select_cursor.c', 'summed.c', 'tokens.c',
)
