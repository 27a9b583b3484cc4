tests += {'args': files('args_test.c'), 'column': files('column_test.c'), 'containers': files('containers_test.c')}
