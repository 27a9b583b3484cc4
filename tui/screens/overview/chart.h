/* Upright bars, one for each row of a statement. */
#pragma once

#include "tui/app/rows.h"
#include "tui/terminal/canvas.h"

#define NO_BAR SIZE_MAX

struct chart {
    const struct rows *rows;
    const char *column; /* that gives the heights */
    int bar_width;      /* a bar of several columns leaves the last blank */
    size_t selected;    /* a row, or NO_BAR */
    /* Draws the logarithm of the heights, so that one rare case shows beside a million common ones. */
    bool is_logarithmic;
};

double chart_peak(const struct chart *chart);
/* The tallest bar fills the area. */
void chart_draw(const struct chart *chart, struct area area);
