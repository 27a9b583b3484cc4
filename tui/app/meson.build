tui_sources += files(
  'action.c', 'app.c', 'copy.c', 'dispatch.c', 'frame.c', 'help.c', 'keys.c', 'lane.c', 'loop.c', 'manual.c',
  'query.c', 'rows.c', 'selection.c', 'status.c')
