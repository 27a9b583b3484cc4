test_support_sources += files('screen.c')

foreach name : ['functions', 'spans', 'text', 'widgets']
  tests += {'viewer_' + name: files(name + '_test.c')}
endforeach
