tests += {
  'events_around': files('around_test.c'),
  'events_screen': files('screen_test.c'),
}
