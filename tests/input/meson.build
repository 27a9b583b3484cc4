tests += {'input': files('input_test.c', 'pack.c')}
if have_archives
  tests += {'archives': files('archives_test.c', 'pack.c')}
endif
