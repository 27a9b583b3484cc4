sql_sources += files('catalog.c', 'package.c')
