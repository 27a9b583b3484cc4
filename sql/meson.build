sql_sources = files(
  'database.c', 'export.c', 'json_text.c', 'packages.c', 'script.c', 'shared_sets.c',
  'table_function.c', 'value.c', 'virtual_table.c',
)
sql_dependencies = [model, sqlite, threads, dependency('libpcre2-8'), dependency('libutf8proc')]
# Each of these becomes C strings, declared in "sql/statements.h": see scripts/embed_sql.py.
sql_files = files()

foreach folder : [
  'catalog', 'details', 'dialect', 'editor', 'events', 'functions', 'modules', 'tables', 'timeline', 'triage', 'views',
]
  subdir(folder)
endforeach

statements = custom_target(
  input: sql_files,
  output: ['statements.c', 'statements.h'],
  command: [python, files('../scripts/embed_sql.py'), '@OUTPUT@', sql_files],
)

sql = declare_dependency(
  link_with: static_library('sql', sql_sources, statements,
    include_directories: root, implicit_include_directories: false, dependencies: sql_dependencies),
  sources: statements[1],
  dependencies: sql_dependencies)
