tui_sources += files('redact.c')
