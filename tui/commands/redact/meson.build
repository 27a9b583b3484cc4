tui_sources += files('redact.c', 'rereadable.c')
