sql_sources += files('package.c')
sql_files += files('android.sql', 'events.sql', 'tracks.sql')
