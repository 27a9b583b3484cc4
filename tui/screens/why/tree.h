/* Paints the rows of why_slice() or why_thread(): the story, and under it the tree of parts. */
#pragma once

#include "tui/app/rows.h"
#include "tui/widgets/sheet.h"

struct why_tree {
    const struct rows *rows;
    bool stands_alone; /* it gets a headline, which the pane has in its title, and none of the timeline's
                          glyphs */
};

/* A sheet_painter whose context is a struct why_tree. Each part under the whole is an item. */
int why_tree_paint(void *context, struct sheet *sheet, struct area area);
