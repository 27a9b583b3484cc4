tui_sources += files('aligned.c', 'csv.c', 'printout.c', 'results.c', 'whole_file.c')
