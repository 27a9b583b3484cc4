tui_sources += files('view.c')
