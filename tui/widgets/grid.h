/* Rows under a line of headings, with a cursor. It scrolls both ways and sorts by any column. Drawing
 * costs the same for any number of rows. Start from all zeros and set the first five members as needed. */
#pragma once

#include "tui/app/action.h"
#include "tui/app/rows.h"
#include "tui/widgets/scroll.h"

enum grid_format {
    GRID_EXACT, /* the default: numbers to the right, text to the left, NULL dimmed */
    GRID_HIDDEN,
    GRID_DURATION,
    GRID_TIME, /* since `trace_start` */
    GRID_COUNT,
    GRID_QUANTITY,
    GRID_SHARE, /* a fraction of 1, as a percentage with a bar */
};

struct grid_column {
    const char *name;  /* in the statement */
    const char *title; /* NULL for the name */
    enum grid_format format;
};

struct grid {
    /* Ends with a NULL name. Columns that it does not list are GRID_EXACT. With it, NULL is left blank. */
    const struct grid_column *columns;
    int64_t trace_start;
    /* May add to or replace the text of a cell, such as a name after an id. `row` is in the rows' order. */
    void (*annotate)(void *context, size_t row, int column, struct buffer *text);
    void *context;
    bool hides_cursor;

    const struct rows *rows;
    struct scroll scroll;
    int column, first_column; /* the cursor's, and the leftmost that is drawn */
    bool is_sorted, is_descending;
    int sort_column;
    VECTOR(size_t) order; /* of the rows, when sorted */
    VECTOR(int) widths;
    struct area area; /* where it was last drawn */
};

/* Sorting. Their state is a struct grid. */
extern const struct action_table grid_keys;

void grid_free(struct grid *grid);

/* Call whenever the rows have changed; they must stay valid until the next call. The cursor and the sort
 * order stay, so that rows can stream in. */
void grid_set_rows(struct grid *grid, const struct rows *rows);
/* Back to the top, unsorted and with fresh widths: for the rows of another statement. */
void grid_reset(struct grid *grid);

void grid_draw(struct grid *grid, struct area area, bool has_focus);

/* The number in `rows` of the row at a place in the grid, and of the cursor's. SIZE_MAX if there is none. */
size_t grid_row_at(const struct grid *grid, size_t place);
size_t grid_selected_row(const struct grid *grid);

void grid_move(struct grid *grid, enum move move);
/* A click selects a row or sorts by a heading. True if it was on the row that was selected already. */
bool grid_mouse(struct grid *grid, struct key key);
/* The selected row as it is shown, with tabs between the cells. */
void grid_copy(const struct grid *grid, struct buffer *out);
