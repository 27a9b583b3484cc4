tests += {'sorter': files('sorter_test.c'), 'tracks': files('tracks_test.c')}
