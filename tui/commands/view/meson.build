tui_sources += files('view.c', 'views.c')
