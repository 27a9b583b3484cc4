foreach name : ['args', 'clocks', 'events', 'legacy', 'packets', 'tracks']
  tests += {'perfetto_' + name: files(name + '_test.c', 'notation.c')}
endforeach
