/* The user's terminal, through curses. Use it from one thread. */
#pragma once

#include <stdbool.h>

#include "model/bytes.h"
#include "model/error.h"
#include "tui/terminal/canvas.h"
#include "tui/terminal/key.h"

struct terminal;

struct terminal_options {
    bool ascii;
    bool no_mouse;
};

/* Takes over the screen. Keys come from /dev/tty when standard input is not a terminal. A $TERM that this
 * machine has no description for is taken to be an ordinary terminal of 256 colours. */
struct terminal *terminal_open(struct terminal_options options, struct error *err);

/* Gives the screen back. If a signal asked the program to end, it then dies of that signal. */
void terminal_close(struct terminal *terminal);

void terminal_size(const struct terminal *terminal, int *width, int *height);

/* Sleeps until a key or a signal comes, `other_fd` can be read, or `timeout_ms` pass (-1 for no limit).
 * False once the terminal has gone or a signal has asked the program to end. */
bool terminal_wait(struct terminal *terminal, int other_fd, int timeout_ms);

/* False when no key is waiting. */
bool terminal_read(struct terminal *terminal, struct key *key);

/* Sends what differs from the last frame. A frame that `is_finished`, with nothing left to fill in, goes
 * between the marks of synchronized output. */
void terminal_show(struct terminal *terminal, const struct canvas *canvas, bool is_finished);

/* Makes the next frame repaint everything. */
void terminal_invalidate(struct terminal *terminal);

/* Gives the screen back and stops, until the shell continues the program. */
void terminal_suspend(struct terminal *terminal);

/* Offers text to the clipboard by OSC 52. The terminal does not say whether it took it. */
void terminal_copy(struct terminal *terminal, struct bytes text);
