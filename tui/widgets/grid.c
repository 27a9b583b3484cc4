#include "tui/widgets/grid.h"

#include "model/format.h"
#include "model/time.h"
#include "tui/widgets/grid_cells.h"

void grid_free(struct grid *grid)
{
    vector_free(&grid->order);
    vector_free(&grid->widths);
}

static int column_count(const struct grid *grid)
{
    return grid->rows ? grid->rows->column_count : 0;
}

struct grid_column grid_column_at(const struct grid *grid, int column)
{
    const char *const name = grid->rows->names[column];

    for (const struct grid_column *known = grid->columns; known && known->name; known++) {
        if (strcmp(known->name, name) == 0)
            return (struct grid_column){name, known->title ? known->title : name, known->format};
    }
    return (struct grid_column){name, name, GRID_EXACT};
}

int grid_next_column(const struct grid *grid, int column, int direction)
{
    for (column += direction; column >= 0 && column < column_count(grid); column += direction) {
        if (grid_column_at(grid, column).format != GRID_HIDDEN)
            return column;
    }
    return -1;
}

static void print_number(const struct grid *grid, size_t row, int column, struct buffer *out)
{
    enum {
        SHARE_SCALE = 1000000
    };
    const int64_t integer = rows_integer(grid->rows, row, column);
    const double real = rows_real(grid->rows, row, column);

    switch (grid_column_at(grid, column).format) {
    case GRID_DURATION:
        buffer_add_text(out, format_duration(integer).text);
        break;
    case GRID_TIME:
        buffer_add_text(out, format_time(time_subtract(integer, grid->trace_start), NS_PER_US).text);
        break;
    case GRID_COUNT:
        buffer_add_text(out, format_count(integer).text);
        break;
    case GRID_QUANTITY:
        buffer_add_text(out, format_quantity(real).text);
        break;
    case GRID_SHARE:
        buffer_add_text(
            out, format_percent((int64_t)(CLAMPED(real, 0, SHARE_SCALE) * SHARE_SCALE), SHARE_SCALE).text);
        break;
    default:
        datum_print(out, rows_datum(grid->rows, row, column));
    }
}

void grid_print_cell(const struct grid *grid, size_t row, int column, struct buffer *out)
{
    const struct datum datum = rows_datum(grid->rows, row, column);

    if (datum.type == DATUM_INTEGER || datum.type == DATUM_REAL)
        print_number(grid, row, column, out);
    else if (datum.type == DATUM_NULL && !grid->columns)
        buffer_add_text(out, "NULL");
    else
        datum_print(out, datum);
    if (grid->annotate)
        grid->annotate(grid->context, row, column, out);
}

bool grid_is_numeric(const struct grid *grid, int column)
{
    enum {
        SAMPLE_ROWS = 100
    };

    for (size_t row = 0; row < MIN_OF(grid->rows->count, (size_t)SAMPLE_ROWS); row++) {
        const enum datum_type type = rows_datum(grid->rows, row, column).type;

        if (type != DATUM_NULL)
            return type == DATUM_INTEGER || type == DATUM_REAL;
    }
    return false;
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct grid *grid = context;
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    const int order = datum_compare(rows_datum(grid->rows, a, grid->sort_column),
                                    rows_datum(grid->rows, b, grid->sort_column));

    if (order == 0)
        return (a > b) - (a < b);
    return grid->is_descending ? -order : order;
}

static void sort_rows(struct grid *grid)
{
    grid->order.count = 0;
    if (!grid->is_sorted || grid->rows->count == 0)
        return;
    for (size_t row = 0; row < grid->rows->count; row++)
        vector_push(&grid->order, row);
    qsort_r(grid->order.items, grid->order.count, sizeof *grid->order.items, compare_rows, grid);
}

void grid_set_rows(struct grid *grid, const struct rows *rows)
{
    grid->rows = rows;
    grid->widths.count = 0;
    if (grid->column >= rows->column_count || grid_column_at(grid, grid->column).format == GRID_HIDDEN)
        grid->column = MAX_OF(grid_next_column(grid, -1, 1), 0);
    scroll_fit(&grid->scroll, rows->count, (int)grid->scroll.height);
    sort_rows(grid);
}

void grid_reset(struct grid *grid)
{
    grid->scroll.cursor = grid->scroll.top = 0;
    grid->column = grid->first_column = 0;
    grid->is_sorted = false;
    if (grid->rows)
        grid_set_rows(grid, grid->rows);
}

size_t grid_row_at(const struct grid *grid, size_t place)
{
    if (!grid->rows || place >= grid->rows->count)
        return SIZE_MAX;
    return grid->order.count == grid->rows->count ? grid->order.items[place] : place;
}

size_t grid_selected_row(const struct grid *grid)
{
    return grid_row_at(grid, grid->scroll.cursor);
}

void grid_move(struct grid *grid, enum move move)
{
    if (move != MOVE_LEFT && move != MOVE_RIGHT) {
        scroll_move(&grid->scroll, move);
        return;
    }

    const int next = grid_next_column(grid, grid->column, move == MOVE_LEFT ? -1 : 1);

    if (next >= 0)
        grid->column = next;
}

/* The largest numbers are the usual question, and text reads from A to Z. */
static void sort_by_cursor(void *state)
{
    struct grid *grid = state;

    if (grid->column >= column_count(grid))
        return;
    if (grid->is_sorted && grid->sort_column == grid->column)
        grid->is_descending = !grid->is_descending;
    else
        grid->is_descending = grid_is_numeric(grid, grid->column);
    grid->is_sorted = true;
    grid->sort_column = grid->column;
    grid->scroll.cursor = 0;
    sort_rows(grid);
}

static const struct action actions[] = {
    {{"o"}, "sort", "Sort by the underlined column; again to reverse", .run = sort_by_cursor},
};

const struct action_table grid_keys = ACTION_TABLE("Tables", actions);

bool grid_mouse(struct grid *grid, struct key key)
{
    if (key.code != KEYCODE_CLICK || !area_holds(grid->area, key.x, key.y))
        return false;

    const int column = grid_column_under(grid, key.x - grid->area.x);
    const size_t line = (size_t)(key.y - grid->area.y);

    if (column >= 0)
        grid->column = column;
    if (line == 0 && column >= 0)
        sort_by_cursor(grid);
    if (line == 0 || grid->scroll.top + line > grid->scroll.count)
        return false;

    const size_t former = grid->scroll.cursor;

    grid->scroll.cursor = grid->scroll.top + line - 1;
    return grid->scroll.cursor == former;
}

void grid_copy(const struct grid *grid, struct buffer *out)
{
    const size_t row = grid_selected_row(grid);
    struct buffer cell = {0};

    for (int column = grid_next_column(grid, -1, 1); row != SIZE_MAX && column >= 0;) {
        cell.size = 0;
        grid_print_cell(grid, row, column, &cell);
        buffer_add(out, buffer_bytes(&cell));
        column = grid_next_column(grid, column, 1);
        if (column >= 0)
            buffer_add_byte(out, '\t');
    }
    buffer_free(&cell);
}
