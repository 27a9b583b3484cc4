tui_sources += files('action.c', 'rows.c', 'selection.c')
