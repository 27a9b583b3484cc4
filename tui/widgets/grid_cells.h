/* What grid.c and grid_draw.c share. */
#pragma once

#include "tui/widgets/grid.h"

enum {
    GRID_MARGIN = 1,
    GRID_GAP = 2
};

/* How a column is to be shown, with its title filled in. */
struct grid_column grid_column_at(const struct grid *grid, int column);

/* The nearest column that is not hidden, after `column` if `direction` is 1 and before it if -1.
 * -1 if there is none. */
int grid_next_column(const struct grid *grid, int column, int direction);

/* Adds the text of a cell. */
void grid_print_cell(const struct grid *grid, size_t row, int column, struct buffer *out);

/* Whether the column's first value that is not NULL is a number. */
bool grid_is_numeric(const struct grid *grid, int column);

/* The column that was drawn at `x` in the grid's area, or -1. */
int grid_column_under(const struct grid *grid, int x);
