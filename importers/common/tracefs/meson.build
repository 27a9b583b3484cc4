importers_sources += files('scan.c')
