/* Colours by role. palette.c turns each into what the terminal has, on dark and light backgrounds. */
#pragma once

#include <stdint.h>

enum {
    COLOUR_NAME_COUNT = 12
};

enum colour {
    COLOUR_DEFAULT,
    /* For text and glyphs. */
    COLOUR_DIM,
    COLOUR_ACCENT, /* links, keys, the focused pane */
    COLOUR_WARNING,
    COLOUR_ERROR,
    COLOUR_RUNNING,
    COLOUR_LOAD, /* the running time of many threads together */
    COLOUR_RUNNABLE,
    COLOUR_BLOCKED,
    COLOUR_COUNTER, /* counters and other charts */
    COLOUR_MARK,
    COLOUR_BLACK,
    COLOUR_WHITE,
    /* For backgrounds. Without colour they become reverse video or underlining. */
    COLOUR_BAR,
    COLOUR_SELECTED,
    COLOUR_RANGE,
    COLOUR_CURSOR,
    COLOUR_MATCH,
    COLOUR_NAME, /* the first of COLOUR_NAME_COUNT, for telling names apart */
    COLOUR_COUNT = COLOUR_NAME + COLOUR_NAME_COUNT,
};

enum emphasis {
    EMPHASIS_BOLD = 1,
    EMPHASIS_UNDERLINE = 2,
    EMPHASIS_REVERSE = 4
};

struct style {
    uint8_t foreground, background; /* enum colour */
    uint8_t emphasis;
};

#define STYLE(fg, bg, marks) ((struct style){(uint8_t)(fg), (uint8_t)(bg), (uint8_t)(marks)})
#define STYLE_OF(colour) STYLE(colour, COLOUR_DEFAULT, 0)
#define STYLE_PLAIN STYLE_OF(COLOUR_DEFAULT)
#define STYLE_DIM STYLE_OF(COLOUR_DIM)
#define STYLE_LINK STYLE_OF(COLOUR_ACCENT)
#define STYLE_WARNING STYLE_OF(COLOUR_WARNING)
#define STYLE_ERROR STYLE(COLOUR_ERROR, COLOUR_DEFAULT, EMPHASIS_BOLD)
#define STYLE_HEADING STYLE(COLOUR_DEFAULT, COLOUR_DEFAULT, EMPHASIS_BOLD)
#define STYLE_MATCH STYLE(COLOUR_BLACK, COLOUR_MATCH, 0)
#define STYLE_SELECTED STYLE(COLOUR_WHITE, COLOUR_SELECTED, EMPHASIS_BOLD)
#define STYLE_BAR STYLE(COLOUR_WHITE, COLOUR_BAR, 0) /* also the selection of a pane without the focus */
