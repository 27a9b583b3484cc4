tui_sources += files('aligned.c', 'csv.c', 'printout.c', 'results.c')
