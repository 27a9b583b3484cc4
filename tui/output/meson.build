tui_sources += files('aligned.c', 'csv.c', 'results.c')
