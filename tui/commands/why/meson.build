tui_sources += files('why.c')
