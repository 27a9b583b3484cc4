sql_sources += files(
  'builtins.c', 'definition.c', 'dialect.c', 'macros.c', 'modules.c', 'plain.c', 'relations.c',
  'rewrites.c', 'routines.c', 'tokens.c',
)
