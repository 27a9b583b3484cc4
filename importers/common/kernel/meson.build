importers_sources += files('kernel.c')
