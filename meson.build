project('tracetty', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'optimization=2', 'debug=false'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', '-DTRACETTY_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat-security'),
  language: 'c')

if get_option('static_binary')
  # Each of these is worth tens of kilobytes.
  add_project_arguments('-fmerge-all-constants', '-fno-align-functions', '-fno-align-jumps', '-ffunction-sections',
    '-fdata-sections', '-fno-pie', '--param=inline-unit-growth=5', '-fno-align-loops', '-fno-reorder-blocks-and-partition',
    language: 'c')
  add_project_link_arguments('-no-pie', language: 'c')
endif

root = include_directories('.')
python = find_program('python3')
protoc_c = find_program('protoc-c')

libm = cc.find_library('m')
ncurses = dependency('ncursesw')
protobuf_c = dependency('libprotobuf-c')
sqlite = dependency('sqlite3')
threads = dependency('threads')
xxhash = dependency('libxxhash').partial_dependency(compile_args: true)
zlib = dependency('zlib')
zstd = dependency('libzstd')

subdir('model')
subdir('importers')
subdir('sql')
subdir('tui')

static_omissions = static_library('static_omissions', 'tui/static_omissions.c')
static_linking = not get_option('static_binary') ? [] : declare_dependency(
  link_whole: static_omissions,
  link_args: ['-static', '-Wl,--gc-sections,-z,noseparate-code', '-ffunction-sections', '-fdata-sections',
    '-T' + meson.current_source_dir() / 'scripts/no_unwind_tables.ld'])

tracetty = executable('tracetty', 'tui/main.c', dependencies: [tui, static_linking], install: true)

subdir('tui/manual')

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
