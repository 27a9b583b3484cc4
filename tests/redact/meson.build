tests += {
  'redact_command': files('command_test.c'),
  'redact_markers': files('markers_test.c'),
  'redact_rules': files('rules_test.c'),
}
