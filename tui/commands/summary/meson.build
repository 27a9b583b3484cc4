tui_sources += files('summary.c')
