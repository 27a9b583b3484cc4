sql_sources += files('events.c', 'filter.c', 'source.c', 'terms.c')
sql_files += files('list.sql')
