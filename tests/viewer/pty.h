/* The real program on a pseudo-terminal, as a job of a small shell. Waiting in vain fails the test. */
#pragma once

#include <sys/types.h>
#include <termios.h>

#include "model/buffer.h"

struct pty {
    int master, slave;
    int reports; /* each status that the shell sees */
    pid_t shell, program;
    struct termios modes_before;
    struct buffer output; /* since the last pty_type() or pty_forget() */
};

/* `line` is for sh, and should exec "$TRACETTY". The terminal is a UTF-8 xterm-256color unless it says not.
 */
void pty_start(struct pty *pty, const char *line, int width, int height);
/* Kills whatever is left. */
void pty_end(struct pty *pty);

void pty_forget(struct pty *pty);
void pty_type(struct pty *pty, const char *keys);
void pty_resize(struct pty *pty, int width, int height);
void pty_hang_up(struct pty *pty);

/* These read until `text` has come, or a finished frame, and return all the output so far. */
const char *pty_expect(struct pty *pty, const char *text);
const char *pty_frame(struct pty *pty);

/* Whether no frame comes for longer than the program waits between reports of progress. */
bool pty_stays_quiet(struct pty *pty);

/* The status from waitpid() when the program next stops or ends. */
int pty_status(struct pty *pty);
/* Whether the terminal's modes are what they were before the program started. */
bool pty_is_restored(const struct pty *pty);
