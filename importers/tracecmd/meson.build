importers_sources += files('file.c', 'importer.c', 'options.c', 'pages.c', 'twins.c', 'version_6.c', 'version_7.c')
