tui_sources += files('packages.c', 'query.c')
