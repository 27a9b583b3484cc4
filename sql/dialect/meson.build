sql_sources += files('dialect.c')
