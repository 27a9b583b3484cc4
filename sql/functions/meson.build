sql_sources += files('arg_names.c', 'args.c', 'bounds.c', 'package.c', 'regex.c')
