test_support_sources += files('samples.c', 'screen.c')

foreach name : ['app', 'functions', 'random', 'spans', 'text', 'timeline', 'tree', 'widgets']
  tests += {'viewer_' + name: files(name + '_test.c')}
endforeach
tests += {'viewer_pty': files('pty.c', 'pty_test.c')}
