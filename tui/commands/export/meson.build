tui_sources += files('export.c')
