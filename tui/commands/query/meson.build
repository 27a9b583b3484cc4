tui_sources += files('query.c')
