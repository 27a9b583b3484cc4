importers_sources += files('facts.c', 'lives.c')
