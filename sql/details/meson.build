sql_sources += files()
sql_files += files()
