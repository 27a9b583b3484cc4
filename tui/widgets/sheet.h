/* A page of any height, painted off the screen, with items that a cursor moves between. A screen shows a
 * window on it, and a command prints all of it. All zeros is an empty sheet. */
#pragma once

#include "model/buffer.h"
#include "tui/terminal/key.h"
#include "tui/widgets/scroll.h"

struct sheet_item {
    int x, y, width, height;
    int lead; /* lines above it that scroll into view with it, such as a heading */
    /* The painter's, to know the item by. */
    int group;
    size_t row, part;
};

struct sheet {
    struct canvas canvas;
    VECTOR(struct sheet_item) items;
    size_t cursor;
    int top;
    struct area window; /* where it was last shown */
};

/* Draws on `area`, adds items with sheet_add_item(), and returns the height that it needs. If the area had
 * another height, it is called again. */
typedef int sheet_painter(void *context, struct sheet *sheet, struct area area);

void sheet_paint(struct sheet *sheet, int width, sheet_painter *painter, void *context);
/* An item as wide as `column`, a part of the painter's area that starts at its top. */
void sheet_add_item(struct sheet *sheet, struct area column, struct sheet_item item);
void sheet_free(struct sheet *sheet);

/* Scrolls to the cursor, and leaves the last column of `window` to a scroll bar. */
void sheet_show(struct sheet *sheet, struct area window, bool shows_cursor);
/* The item under the cursor, or NULL if there are none. */
const struct sheet_item *sheet_selected(const struct sheet *sheet);
void sheet_rewind(struct sheet *sheet);
void sheet_move(struct sheet *sheet, enum move move);
/* The wheel moves and a click selects. True if the click was on the item that was selected already. */
bool sheet_mouse(struct sheet *sheet, struct key key);

/* Adds the whole page as text. With `plain_charts`, bars and rules are drawn in ASCII. */
void sheet_write(const struct sheet *sheet, struct buffer *out, bool plain_charts);
