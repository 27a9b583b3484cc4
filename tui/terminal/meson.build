tui_sources += files('ascii.c', 'canvas.c', 'doorbell.c', 'guard.c', 'input.c', 'key.c', 'palette.c', 'terminal.c')

# tic prints a compiled description as one line of "hex:...", which curses reads back from $TERMINFO.
tui_sources += custom_target(
  input: 'builtin.ti',
  output: 'builtin_terminfo.h',
  capture: true,
  command: [
    'sh', '-c', 'hex=$("$0" -I -0 -q -Q1 "$1" | grep -o "hex:.*") && echo "$2$hex$3"',
    find_program('tic'), '@INPUT@', '#define BUILTIN_TERMINFO "', '"',
  ],
)

# For b64_ntop().
tui_dependencies += cc.find_library('resolv')
