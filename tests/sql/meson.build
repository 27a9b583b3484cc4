test_support_sources += files('answers.c', 'random_tables.c')
tests += {
  'sql_args': files('args_test.c'),
  'sql_commands': files('commands_test.c'),
  'sql_compatibility': files('compatibility_test.c'),
  'sql_dialect': files('dialect_test.c'),
  'sql_docs': files('docs_test.c'),
  'sql_functions': files('functions_test.c'),
  'sql_index': files('index_test.c'),
  'sql_modules': files('modules_test.c'),
  'sql_pushdown': files('pushdown_test.c'),
  'sql_span_join': files('span_join_test.c'),
}
