tui_sources += files('format.c', 'text.c')
tui_dependencies += dependency('libutf8proc')
