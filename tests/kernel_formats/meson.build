# The benchmark's generator and the fuzzers' seeds use the writers too.
kernel_format_writers = files('writers/machine.c', 'writers/perf_writer.c', 'writers/tracecmd_writer.c')
test_support_sources += [kernel_format_writers, files('recording.c')]

tests += {
  'kernel_lines': files('lines_test.c'),
  'kernel_text': files('text_test.c'),
}
if traceevent.found()
  tests += {
    'kernel_formats_agreement': files('agreement_test.c'),
    'perf': files('perf_test.c'),
    'tracecmd': files('tracecmd_test.c'),
  }
endif
