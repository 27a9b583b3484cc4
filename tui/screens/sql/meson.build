tui_sources += files(
  'browser.c', 'catalogue.c', 'completion.c', 'console.c', 'history.c', 'input.c', 'results.c', 'save.c',
  'sql_screen.c',
)
