test_support_sources += files('screen.c')
tests += {}
