test_support_sources += files(
  'application_formats.c', 'generator.c', 'kernel_formats.c', 'kernel_proto.c', 'workload.c',
)
