/* How long the slices of one name took. */
#pragma once

#include "tui/app/rows.h"
#include "tui/terminal/canvas.h"

enum {
    HISTOGRAM_LINES = 7
};

/* `rows` are those of triage_summary_histogram_sql. */
void histogram_draw(const struct rows *rows, const char *name, size_t selected, struct area area);
