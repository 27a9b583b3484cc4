tui_sources += files('text.c')
tui_dependencies += dependency('libutf8proc')
