tui_sources = files(
  'cli/arguments.c', 'cli/commands.c', 'cli/help.c', 'cli/loading.c', 'cli/memory_guard.c', 'cli/progress.c',
  'cli/report.c',
)
tui_dependencies = [importers, sql, ncurses]

foreach folder : [
  'app', 'output', 'terminal', 'text', 'widgets',
  'commands/export', 'commands/query', 'commands/redact', 'commands/summary', 'commands/view', 'commands/why',
  'screens/details', 'screens/events', 'screens/overview', 'screens/sql', 'screens/timeline', 'screens/why',
]
  subdir(folder)
endforeach

tui = declare_dependency(
  link_with: static_library('tui', tui_sources,
    include_directories: root, implicit_include_directories: false, dependencies: tui_dependencies,
    override_options: get_option('static_binary') ? ['optimization=s'] : []),
  dependencies: tui_dependencies)
