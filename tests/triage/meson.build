tests += {
  'triage_totals': files('recording.c', 'totals_test.c'),
  'triage_why': files('recording.c', 'why_test.c'),
}
