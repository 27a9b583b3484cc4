/* Gives the terminal back however the program ends, and turns signals into bytes on a pipe.
 * Signal handlers belong to the process, so there is one guard. */
#pragma once

#include <stdbool.h>

/* Remembers the modes of `terminal_fd` and starts catching signals. Call before curses starts, so that
 * it installs no handlers of its own. Returns a descriptor that is readable when a signal is waiting,
 * or -1 with errno set. */
int guard_install(int terminal_fd);

/* From now on, a crash or a call of exit() sends `reset`, restores the modes, and only then shows what
 * was written to standard error, which the full screen would otherwise swallow. */
void guard_arm(const char *reset);

/* The next signal that was caught, or 0. */
int guard_next_signal(void);

/* Stops the process group as Ctrl-Z does, and returns when it is continued. */
void guard_stop_process(void);

void guard_remove(void);
