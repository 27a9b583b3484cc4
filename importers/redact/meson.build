importers_sources += files()
