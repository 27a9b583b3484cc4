sql_files += files('args.sql', 'context.sql', 'facts.sql', 'totals.sql')
