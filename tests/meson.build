# Each folder adds its programs, as 'name': files(...), and any helpers that other folders share.
tests = {}
test_support_sources = files('support/query.c', 'support/run.c', 'support/scratch.c')
test_dependencies = [tui, cmocka]

foreach folder : [
  'common', 'events_screen', 'input', 'json', 'kernel', 'kernel_formats', 'model', 'perfetto', 'redact', 'sql',
  'sql_screen', 'system', 'triage', 'viewer',
]
  subdir(folder)
endforeach

test_support = declare_dependency(
  link_with: static_library('test_support', test_support_sources, dependencies: test_dependencies,
    build_by_default: false),
  dependencies: test_dependencies)

# Tests run in the project's root.
foreach name, sources : tests
  test(name, executable(name + '_test', sources, dependencies: test_support),
    workdir: meson.project_source_root(),
    env: {'TRACETTY': tracetty.full_path(), 'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1'},
    depends: tracetty,
    timeout: 300)
endforeach

subdir('bench')
subdir('fuzz')
