importers_sources += files(
  'decompressor.c', 'import.c', 'unpack.c', 'wire.c',
  'sorter/contest.c', 'sorter/merge.c', 'sorter/pipeline.c', 'sorter/sort.c', 'sorter/stream.c',
  'tracks/flows.c', 'tracks/lanes.c', 'tracks/slices.c', 'tracks/tracks.c',
)
foreach folder : ['clock', 'input', 'kernel', 'process', 'tracefs']
  subdir(folder)
endforeach
