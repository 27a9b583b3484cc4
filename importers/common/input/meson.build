importers_sources += files('input.c')
