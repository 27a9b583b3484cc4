test_support_sources += files('proto_text.c')
tests += {
  'android_packets': files('android_packets_test.c'),
  'process_tracker': files('process_tracker_test.c'),
  'system_packets': files('system_packets_test.c'),
}
