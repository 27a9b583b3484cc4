#include "tui/widgets/grid_cells.h"

enum {
    SAMPLE_ROWS = 50,
    LONGEST_MEASURED = 512, /* bytes of a cell */
    NARROWEST_CUT = 16,     /* text is not cut to less than this to save scrolling */
    SHARE_BAR = 8,
};

#define FOR_SHOWN_COLUMNS(grid, column, first)                           \
    for (int column = grid_next_column(grid, (first)-1, 1); column >= 0; \
         column = grid_next_column(grid, column, 1))

/* Widths only grow, so columns hold still while the grid scrolls. */
static void widen_for(struct grid *grid, size_t first_place, size_t count, struct buffer *text)
{
    FOR_SHOWN_COLUMNS(grid, column, 0)
    {
        const struct grid_column shown = grid_column_at(grid, column);
        const size_t bar = shown.format == GRID_SHARE ? SHARE_BAR + 1 : 0;
        int *const width = vector_slot(&grid->widths, column);
        size_t widest = text_width(text_of(shown.title));

        for (size_t place = first_place; place < MIN_OF(first_place + count, grid->rows->count); place++) {
            text->size = 0;
            grid_print_cell(grid, grid_row_at(grid, place), column, text);

            const size_t needed = bar + text_width(bytes_take(buffer_bytes(text), LONGEST_MEASURED));

            widest = MAX_OF(widest, needed);
        }
        *width = MAX_OF(*width, (int)widest);
    }
}

static int width_within(const struct grid *grid, int column, int limit)
{
    const int width = (size_t)column < grid->widths.count ? grid->widths.items[column] : 0;

    return MIN_OF(width, limit);
}

static int right_edge(const struct grid *grid, int first, int last, int limit)
{
    int x = GRID_MARGIN;

    FOR_SHOWN_COLUMNS(grid, column, first)
    {
        if (column <= last)
            x += width_within(grid, column, limit) + GRID_GAP;
    }
    return x;
}

/* The width that the widest columns are cut to: so that all fit, if that leaves them readable. */
static int width_limit(const struct grid *grid)
{
    const int last = grid->rows->column_count - 1;
    int low = NARROWEST_CUT;
    int high = grid->area.width;

    if (right_edge(grid, 0, last, low) > grid->area.width)
        return MAX_OF(grid->area.width / 3, NARROWEST_CUT + 4);
    while (low < high) {
        const int middle = (low + high + 1) / 2;

        if (right_edge(grid, 0, last, middle) <= grid->area.width)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

int grid_column_under(const struct grid *grid, int x)
{
    FOR_SHOWN_COLUMNS(grid, column, grid->first_column)
    {
        if (x < right_edge(grid, grid->first_column, column, width_limit(grid)))
            return column;
    }
    return -1;
}

static void draw_aligned(struct area cell, bool to_right, struct style style, struct bytes text)
{
    const int spare = to_right ? cell.width - (int)text_width(bytes_take(text, LONGEST_MEASURED)) : 0;

    draw_bytes(cell, MAX_OF(spare, 0), 0, style, text);
}

static void draw_share_bar(struct area area, double share)
{
    enum {
        EIGHTHS = 8
    };
    const int length = (int)(CLAMPED(share, 0, 1) * area.width * EIGHTHS);

    draw_fill(area_part(area, 0, 0, length / EIGHTHS, 1), STYLE_OF(COLOUR_COUNTER), U'█');
    if (length % EIGHTHS > 0)
        draw_glyph(area, length / EIGHTHS, 0, STYLE_OF(COLOUR_COUNTER), U'█' + EIGHTHS - length % EIGHTHS);
}

static void draw_column(const struct grid *grid, int column, struct area area, bool has_focus,
                        struct buffer *text)
{
    const struct grid_column shown = grid_column_at(grid, column);
    const bool is_numeric = grid_is_numeric(grid, column);
    const int bar = shown.format == GRID_SHARE ? SHARE_BAR + 1 : 0;
    const int underline = has_focus && column == grid->column ? EMPHASIS_UNDERLINE : 0;

    draw_aligned(area_lines(area, 0, 1), is_numeric && !bar,
                 STYLE(COLOUR_DEFAULT, COLOUR_DEFAULT, EMPHASIS_BOLD | underline), text_of(shown.title));
    for (int y = 1; y < area.height; y++) {
        const size_t row = grid_row_at(grid, grid->scroll.top + (size_t)y - 1);

        if (row == SIZE_MAX)
            break;
        text->size = 0;
        grid_print_cell(grid, row, column, text);
        draw_aligned(area_part(area, 0, y, area.width - bar, 1), is_numeric,
                     rows_is_null(grid->rows, row, column) ? STYLE_DIM : STYLE_PLAIN, buffer_bytes(text));
        if (bar)
            draw_share_bar(area_part(area, area.width - SHARE_BAR, y, SHARE_BAR, 1),
                           rows_real(grid->rows, row, column));
    }
}

static void scroll_to_column(struct grid *grid, int limit)
{
    const bool all_fit = right_edge(grid, 0, grid->rows->column_count - 1, limit) <= grid->area.width;

    grid->first_column = all_fit ? 0 : MIN_OF(grid->first_column, grid->column);
    while (grid->first_column < grid->column &&
           right_edge(grid, grid->first_column, grid->column, limit) > grid->area.width)
        grid->first_column++;
}

void grid_draw(struct grid *grid, struct area area, bool has_focus)
{
    struct buffer text = {0};
    int x = GRID_MARGIN;

    grid->area = area;
    if (!grid->rows)
        return;
    scroll_fit(&grid->scroll, grid->rows->count, area.height - 1);
    if (grid->widths.count == 0)
        widen_for(grid, 0, SAMPLE_ROWS, &text);
    widen_for(grid, grid->scroll.top, grid->scroll.height, &text);

    const int limit = width_limit(grid);

    scroll_to_column(grid, limit);
    FOR_SHOWN_COLUMNS(grid, column, grid->first_column)
    {
        const int width = width_within(grid, column, limit);

        draw_column(grid, column, area_part(area, x, 0, width, area.height), has_focus, &text);
        if (grid->is_sorted && column == grid->sort_column)
            draw_glyph(area, x + width, 0, STYLE_LINK, grid->is_descending ? U'▾' : U'▴');
        x += width + GRID_GAP;
    }
    buffer_free(&text);
    if (grid_next_column(grid, grid->first_column, -1) >= 0)
        draw_glyph(area, 0, 0, STYLE_LINK, U'◂');
    if (x - GRID_GAP > area.width)
        draw_glyph(area, area.width - 1, 0, STYLE_LINK, U'▸');
    if (grid->rows->count > 0 && !grid->hides_cursor)
        draw_restyle(area_part(area, 0, (int)(grid->scroll.cursor - grid->scroll.top) + 1, area.width - 1, 1),
                     has_focus ? STYLE_SELECTED : STYLE_BAR);
    scroll_draw_bar(&grid->scroll, area_lines(area, 1, area.height));
}
