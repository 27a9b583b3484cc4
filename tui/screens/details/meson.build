tui_sources += files('details.c', 'properties.c', 'totals.c')
