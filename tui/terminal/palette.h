/* Styles as curses attributes and colour pairs, for 256 colours, 8 colours or none. */
#pragma once

#include <curses.h>

#include "tui/terminal/style.h"

enum palette_depth {
    PALETTE_MONOCHROME,
    PALETTE_8,
    PALETTE_256
};

struct palette {
    enum palette_depth depth;
    bool has_default_colours;
    short pair_count;
    short pairs[COLOUR_COUNT][COLOUR_COUNT]; /* 0 until first used */
};

struct rendition {
    attr_t attributes;
    short pair;
};

/* Call once curses has started. Honours NO_COLOR. */
void palette_init(struct palette *palette);
struct rendition palette_render(struct palette *palette, struct style style);
