tests += {
  'json_scan': files('scan_test.c'),
  'json_events': files('events_test.c', 'load_json.c'),
  'json_files': files('files_test.c', 'load_json.c'),
}
