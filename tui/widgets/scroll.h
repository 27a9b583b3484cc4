/* A cursor in a list that is longer than its window. All zeros is the top of a list. */
#pragma once

#include <stddef.h>

#include "tui/terminal/canvas.h"

enum move {
    MOVE_UP,
    MOVE_DOWN,
    MOVE_PAGE_UP,
    MOVE_PAGE_DOWN,
    MOVE_FIRST,
    MOVE_LAST,
    MOVE_LEFT,
    MOVE_RIGHT
};

struct scroll {
    size_t cursor, top;
    size_t count, height; /* as of the last scroll_fit() */
};

/* Keeps the cursor in the list and the window on the cursor. Call it before drawing. */
void scroll_fit(struct scroll *scroll, size_t count, int height);

/* MOVE_LEFT and MOVE_RIGHT do nothing. */
void scroll_move(struct scroll *scroll, enum move move);

/* If the list is longer than its window, draws the window's place down the last column of `area`. */
void scroll_draw_bar(const struct scroll *scroll, struct area area);
