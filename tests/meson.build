# Each folder adds its programs, as 'name': files(...), and any helpers that other folders share.
tests = {}
test_support_sources = files('support/query.c', 'support/run.c', 'support/scratch.c')
test_dependencies = [tui, cmocka]
test_needs = [tracetty]
test_environment = {'TRACETTY': tracetty.full_path(), 'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1'}

if meson.is_cross_build()
  test_environment += {
    'TRACETTY': meson.current_source_dir() / 'support/emulated.sh',
    'EMULATOR': 'qemu-' + host_machine.cpu_family(),
    'EMULATED': tracetty.full_path(),
  }
endif

foreach folder : [
  'common', 'events_screen', 'fuzz', 'generator', 'input', 'json', 'kernel', 'kernel_formats', 'model', 'perfetto',
  'redact', 'sql', 'sql_screen', 'system', 'triage', 'viewer', 'whole',
]
  subdir(folder)
endforeach

test_support = declare_dependency(
  link_with: static_library('test_support', test_support_sources, dependencies: test_dependencies),
  dependencies: test_dependencies)

foreach name, sources : tests
  test(name, executable(name + '_test', sources, dependencies: test_support),
    workdir: meson.project_source_root(), env: test_environment, depends: test_needs, timeout: 600)
endforeach

executable('generate', 'bench/generate.c', dependencies: test_support)

# Only a build with -fsanitize=fuzzer-no-link can link this: see scripts/fuzz.sh.
executable('fuzzer', 'fuzz/fuzzer.c', dependencies: test_support, link_args: '-fsanitize=fuzzer',
  build_by_default: false)
