sql_sources += files(
  'cells.c', 'facts.c', 'keep.c', 'package.c', 'peaks.c', 'places.c', 'search.c', 'spans.c', 'spans_build.c',
  'summaries.c')
sql_files += files('cells.sql', 'facts.sql', 'find.sql', 'links.sql', 'locate.sql', 'tree.sql')
