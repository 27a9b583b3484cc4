importers_sources += files('clocks.c')
