test_support_sources += files('targets.c')
tests += {'fuzz_replay': files('replay_test.c')}
