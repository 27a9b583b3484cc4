write_manual = executable('write-manual', 'completion.c', 'main.c', 'man_page.c', dependencies: tui)

foreach kind, place : {
  'man': ['tracetty.1', get_option('mandir') / 'man1'],
  'bash': ['tracetty', get_option('datadir') / 'bash-completion/completions'],
  'zsh': ['_tracetty', get_option('datadir') / 'zsh/site-functions'],
}
  custom_target(kind + '-manual', output: place[0], command: [write_manual, kind], capture: true, install: true,
    install_dir: place[1])
endforeach
