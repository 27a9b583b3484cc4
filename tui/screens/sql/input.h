/* Draws the query that is being typed: coloured, and wrapped so that a long line is seen whole. */
#pragma once

#include "tui/widgets/editor.h"

int input_height(const struct editor *editor, int width);
/* Moves the caret to the cell (x, y) of the canvas, for an editor that was last drawn in `area`. */
void input_click(struct editor *editor, struct area area, int x, int y);
/* Scrolls to the caret, and returns its column in `area`. The word at `error_offset` is marked, unless that
 * is SIZE_MAX. */
int input_draw(struct editor *editor, struct area area, bool has_focus, size_t error_offset);
