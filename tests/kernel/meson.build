foreach name : ['binder', 'bundles', 'families', 'markers', 'scheduler']
  tests += {'kernel_' + name: files(name + '_test.c', 'script.c', '../perfetto/notation.c')}
endforeach
