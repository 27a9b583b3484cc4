importers_sources += files('facts.c', 'lives.c', 'shared_tracks.c')
