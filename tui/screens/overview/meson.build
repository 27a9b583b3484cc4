tui_sources += files('chart.c', 'histogram.c', 'overview.c', 'page.c', 'sections.c')
