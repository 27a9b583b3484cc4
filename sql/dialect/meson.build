sql_sources += files(
  'aggregates.c', 'builtins.c', 'definition.c', 'dialect.c', 'macros.c', 'modules.c', 'plain.c',
  'relations.c', 'rewrites.c', 'routines.c', 'tokens.c',
)
