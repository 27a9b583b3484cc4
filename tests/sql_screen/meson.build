tests += {
  'sql_history': files('history_test.c'),
  'sql_screen': files('screen_test.c'),
}
