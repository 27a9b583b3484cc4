tests += {
  'command_line': files('command_line_test.c'),
  'damage': files('damage_test.c'),
  'formats_agree': files('formats_agree_test.c'),
  'window': files('window_test.c'),
}

# Sanitizers and emulators have allocators of their own.
if get_option('b_sanitize') == 'none' and not meson.is_cross_build()
  failing_malloc = shared_module('failing_malloc', 'failing_malloc.c')
  test_environment += {'FAILING_MALLOC': failing_malloc.full_path()}
  test_needs += failing_malloc
  tests += {'out_of_memory': files('out_of_memory_test.c')}
endif
