importers_sources += files('importer.c')
