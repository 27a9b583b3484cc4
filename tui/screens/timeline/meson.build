tui_sources += files(
  'arrange.c', 'bands.c', 'draw.c', 'finder.c', 'kept.c', 'labels.c', 'load.c', 'mouse.c', 'paint.c', 'range.c', 'ruler.c',
  'select.c', 'timeline.c', 'tree.c', 'tree_order.c', 'viewport.c')
