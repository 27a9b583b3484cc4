sql_sources += files(
  'arg_groups.c', 'arg_reader.c', 'args_table.c', 'event_keys.c', 'fields.c', 'filter.c', 'index.c',
  'module.c', 'ordering.c', 'plan.c', 'profile.c', 'scan.c', 'search.c', 'select.c', 'sort.c',
  'text_test.c', 'totals.c',
)
