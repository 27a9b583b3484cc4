tui_sources += files('events.c', 'list.c', 'page.c')
