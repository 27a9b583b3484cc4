tui_sources += files()
