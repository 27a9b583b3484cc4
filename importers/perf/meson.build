importers_sources += files('importer.c', 'records.c', 'samples.c', 'tasks.c')
