sql_sources += files('package.c')
sql_files += files('events.sql', 'tracks.sql')
