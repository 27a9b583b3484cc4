tui_sources += files('../../output/whole_file.c', 'redact.c', 'rereadable.c')
