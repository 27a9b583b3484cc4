/* The grid of cells that screens draw on. They write Unicode, and the terminal substitutes ASCII where it
 * must (see ascii.c for the glyphs that it knows). All text is cleaned, and clipped to its area. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "model/bytes.h"
#include "tui/terminal/style.h"
#include "tui/text/text.h"

enum {
    CELL_MAX_MARKS = 2
};

struct cell {
    uint32_t codepoint; /* 0 in the right half of a wide character */
    uint32_t marks[CELL_MAX_MARKS];
    struct style style;
};

struct canvas {
    int width, height;
    struct cell *cells;
    bool has_caret;
    int caret_x, caret_y;
};

/* A rectangle of a canvas. The drawing functions count from its top left corner. */
struct area {
    struct canvas *canvas;
    int x, y, width, height;
};

/* Blanks the canvas at the given size, and returns all of it. A zeroed canvas is ready for this. */
struct area canvas_reset(struct canvas *canvas, int width, int height);
void canvas_free(struct canvas *canvas);
struct cell *canvas_cell(const struct canvas *canvas, int x, int y);

/* The part of `area` that lies within the given rectangle. It may be empty. */
struct area area_part(struct area area, int x, int y, int width, int height);

/* `count` whole lines of `area`, from line `y`. */
struct area area_lines(struct area area, int y, int count);

/* Whether the area holds a position on the canvas, such as the mouse's. */
bool area_holds(struct area area, int canvas_x, int canvas_y);

/* Draws one character that is one column wide. */
void draw_glyph(struct area area, int x, int y, struct style style, uint32_t codepoint);
void draw_fill(struct area area, struct style style, uint32_t codepoint);

/* These draw on one line, end in an ellipsis if the text passes the right edge, and return the column
 * after the text. `x` may be negative, to scroll the text. A NULL string draws nothing. */
int draw_bytes(struct area area, int x, int y, struct style style, struct bytes text);
int draw_text(struct area area, int x, int y, struct style style, const char *text);
__attribute__((format(printf, 5, 6))) int draw_format(struct area area, int x, int y, struct style style,
                                                      const char *format, ...);

/* Draws text against the right edge, and returns the column where it starts. */
int draw_right(struct area area, int y, struct style style, const char *text);

/* Draws text over as many lines as it needs, from line `y`, and returns the line after it. */
int draw_wrapped(struct area area, int y, struct style style, const char *text);

/* Changes the style of what is drawn already. */
void draw_restyle(struct area area, struct style style);

/* Shows the terminal's own cursor, for typing. */
void draw_caret(struct area area, int x, int y);

/* A bar as high as `part` is of `whole`: a space for nothing, and at least the lowest bar for anything. */
uint32_t glyph_of_height(double part, double whole);
