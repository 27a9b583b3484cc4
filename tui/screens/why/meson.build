tui_sources += files('tree.c', 'why.c')
