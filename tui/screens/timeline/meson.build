tui_sources += files(
  'bands.c', 'draw.c', 'kept.c', 'labels.c', 'load.c', 'mouse.c', 'paint.c', 'range.c', 'rows.c', 'ruler.c',
  'search.c', 'select.c', 'timeline.c', 'tree.c', 'tree_order.c', 'viewport.c')
