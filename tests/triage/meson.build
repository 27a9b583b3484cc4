foreach name : ['details', 'findings', 'overview', 'summary', 'totals', 'why']
  tests += {'triage_' + name: files(name + '_test.c', 'recording.c')}
endforeach
