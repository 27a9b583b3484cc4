importers_sources += files('modules.c')
