/* Paints the rows of why_slice() or why_thread(): the story, and under it the tree of parts. */
#pragma once

#include "tui/app/rows.h"
#include "tui/widgets/sheet.h"

struct why_tree {
    const struct rows *rows;
    bool has_headline; /* the pane has it in its title instead */
};

/* A sheet_painter whose context is a struct why_tree. Each part under the whole is an item. */
int why_tree_paint(void *context, struct sheet *sheet, struct area area);
