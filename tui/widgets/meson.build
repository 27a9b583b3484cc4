tui_sources += files('editor.c', 'grid.c', 'grid_draw.c', 'scroll.c', 'sheet.c')
