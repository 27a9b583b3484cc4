/* Paints the summary. Each item's group is the number of its section. */
#pragma once

#include "tui/screens/overview/sections.h"
#include "tui/widgets/sheet.h"

struct page {
    const struct rows *rows[SECTION_COUNT]; /* a section with none is left out */
    size_t selected_bar;                    /* of the chart, or NO_BAR */
};

/* How many bars the chart has room for on a page of this width. */
int page_buckets(int width);

/* A sheet_painter whose context is a struct page. */
int page_paint(void *context, struct sheet *sheet, struct area area);
