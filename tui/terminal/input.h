/* Keys, pasted text and the mouse, read through curses. Decoding does not depend on the locale, and
 * little on the terminal's description, which is often wrong over SSH and inside tmux. */
#pragma once

#include <stdbool.h>

#include "tui/terminal/key.h"

struct key_reader {
    bool in_paste;
    bool has_caught_up; /* with what was typed before curses started */
};

/* Call once curses has started. */
void key_reader_init(struct key_reader *reader);

/* False when no key is waiting. Sequences that mean nothing to us are dropped whole. */
bool key_reader_next(struct key_reader *reader, struct key *key);
