sql_files += files('help.sql')
