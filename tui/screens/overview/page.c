#include "tui/screens/overview/page.h"

#include "model/format.h"
#include "tui/screens/overview/chart.h"

enum {
    INDENT = 4,
    WIDEST_PROSE = 110,
    NARROWEST_COLUMN = 78, /* tables stand side by side when each gets this much */
    CHART_LINES = 3,
    CHART_AXIS = 7,
    PARTS_OF_ONE = 1000000,
};

struct painting {
    const struct page *page;
    struct sheet *sheet;
    int section;
    const struct rows *rows;
    int64_t trace_start;
};

int page_buckets(int width)
{
    return MAX_OF(width - CHART_AXIS - 1, 1);
}

static const char *text_in(const struct rows *rows, size_t row, const char *column)
{
    return rows_text(rows, row, rows_column(rows, column));
}

static int64_t integer_in(const struct rows *rows, size_t row, const char *column)
{
    return rows_integer(rows, row, rows_column(rows, column));
}

/* From column `x` to a width that is easy to read. */
static struct area prose(struct area area, int x)
{
    return area_part(area, x, 0, MIN_OF(area.width, WIDEST_PROSE) - x, area.height);
}

static void add_item(const struct painting *painting, struct area column, size_t row, int y, int end)
{
    const int headings = sections[painting->section].kind == SECTION_TABLE ? 2 : 1;

    sheet_add_item(painting->sheet, column,
                   (struct sheet_item){.y = y,
                                       .height = end - y,
                                       .lead = row == 0 ? headings : 0,
                                       .group = painting->section,
                                       .row = row});
}

static int paint_recording(const struct painting *painting, struct area area, int y)
{
    const int next = draw_wrapped(prose(area, 1), y, STYLE_PLAIN, text_in(painting->rows, 0, "description"));

    return draw_wrapped(prose(area, 1), next, STYLE_PLAIN, text_in(painting->rows, 0, "machine"));
}

static int paint_findings(const struct painting *painting, struct area area, int y)
{
    for (size_t row = 0; row < painting->rows->count; row++) {
        const int first = y;

        draw_format(area, 1, y, STYLE_LINK, "%zu.", row + 1);
        y = draw_wrapped(prose(area, INDENT), y, STYLE_HEADING, text_in(painting->rows, row, "headline"));
        y = draw_wrapped(prose(area, INDENT), y, STYLE_PLAIN, text_in(painting->rows, row, "explanation"));
        add_item(painting, prose(area, 0), row, first, y);
    }
    return y;
}

static int paint_health(const struct painting *painting, struct area area, int y)
{
    for (size_t row = 0; row < painting->rows->count; row++) {
        const char *const kind = text_in(painting->rows, row, "kind");
        const bool is_damage = strcmp(kind, "lost") == 0 || strcmp(kind, "skipped") == 0;
        const struct style style = is_damage ? STYLE_WARNING : STYLE_PLAIN;
        const int first = y;

        draw_text(area, 2, y, style, is_damage ? "!" : "-");
        y = draw_wrapped(prose(area, INDENT), y, style, text_in(painting->rows, row, "message"));
        add_item(painting, prose(area, 0), row, first, y);
    }
    return y;
}

static struct formatted share_in_words(double share)
{
    return format_percent((int64_t)(share * PARTS_OF_ONE), PARTS_OF_ONE);
}

static struct formatted time_of_bar(const struct painting *painting, size_t bar, int64_t offset)
{
    return format_time(integer_in(painting->rows, bar, "ts") + offset - painting->trace_start,
                       integer_in(painting->rows, bar, "dur"));
}

static int paint_chart(const struct painting *painting, struct area area, int y)
{
    const struct rows *rows = painting->rows;
    const struct chart chart = {rows, "share", 1, painting->page->selected_bar, false};
    const struct area bars = area_part(area, CHART_AXIS, 0, (int)rows->count, area.height);
    const struct area axis = area_part(area, 0, 0, CHART_AXIS - 1, area.height);
    const size_t last = rows->count - 1;

    chart_draw(&chart, area_lines(bars, y, CHART_LINES));
    draw_right(axis, y, STYLE_DIM, share_in_words(chart_peak(&chart)).text);
    draw_right(axis, y + CHART_LINES - 1, STYLE_DIM, "0");
    y += CHART_LINES;
    if (chart.selected <= last) {
        char *label =
            memory_printf(" %s busy at %s ",
                          share_in_words(rows_real(rows, chart.selected, rows_column(rows, "share"))).text,
                          time_of_bar(painting, chart.selected, 0).text);
        const int x = (int)chart.selected;

        draw_glyph(bars, x, y, STYLE_PLAIN, U'▲');
        draw_text(bars, x < bars.width / 2 ? x + 1 : x - (int)strlen(label), y, STYLE_PLAIN, label);
        free(label);
    } else {
        draw_text(bars, 0, y, STYLE_DIM, time_of_bar(painting, 0, 0).text);
        draw_right(bars, y, STYLE_DIM, time_of_bar(painting, last, integer_in(rows, last, "dur")).text);
    }
    sheet_add_item(
        painting->sheet, area,
        (struct sheet_item){.y = y, .height = 1, .lead = CHART_LINES + 1, .group = painting->section});
    return y + 1;
}

static bool has_values(const struct rows *rows, int column)
{
    for (size_t row = 0; row < rows->count; row++) {
        if (!rows_is_null(rows, row, column))
            return true;
    }
    return false;
}

static struct grid_column shown_as(const struct painting *painting, int column)
{
    const char *const name = painting->rows->names[column];

    for (const struct grid_column *shown = sections[painting->section].columns; shown->name; shown++) {
        if (strcmp(shown->name, name) == 0 && has_values(painting->rows, column))
            return *shown;
    }
    return (struct grid_column){name, NULL, GRID_HIDDEN};
}

static int paint_table(const struct painting *painting, struct area area, int y)
{
    const struct rows *rows = painting->rows;
    struct grid_column *columns = memory_zeroed((size_t)rows->column_count + 1, sizeof *columns);
    struct grid grid = {.columns = columns, .trace_start = painting->trace_start, .hides_cursor = true};
    const struct area table = area_part(area, 1, y, area.width, (int)rows->count + 1);

    for (int column = 0; column < rows->column_count; column++)
        columns[column] = shown_as(painting, column);
    grid_set_rows(&grid, rows);
    grid_draw(&grid, table, false);
    draw_restyle(area_lines(table, 0, 1), STYLE_DIM);
    grid_free(&grid);
    free(columns);
    for (size_t row = 0; row < rows->count; row++)
        add_item(painting, area, row, y + 1 + (int)row, y + 2 + (int)row);
    return y + 1 + (int)rows->count;
}

static int paint_section(const struct painting *painting, struct area area, int y)
{
    static int (*const painters[])(const struct painting *, struct area, int) = {
        [SECTION_RECORDING] = paint_recording, [SECTION_FINDINGS] = paint_findings,
        [SECTION_HEALTH] = paint_health,       [SECTION_CHART] = paint_chart,
        [SECTION_TABLE] = paint_table,
    };
    const struct section *section = &sections[painting->section];

    if (section->title) {
        draw_text(area, 1, y + 1, STYLE(COLOUR_ACCENT, COLOUR_DEFAULT, EMPHASIS_BOLD), section->title);
        y += 2;
    }
    return painters[section->kind](painting, area, y);
}

int page_paint(void *context, struct sheet *sheet, struct area area)
{
    const struct page *page = context;
    struct painting painting = {page, sheet, .trace_start = integer_in(page->rows[0], 0, "start_ts")};
    const int columns = area.width >= 2 * NARROWEST_COLUMN ? 2 : 1;
    const int column_width = area.width / columns;
    int column = 0;
    int top = 0;
    int bottom = 0;

    for (; painting.section < SECTION_COUNT; painting.section++) {
        const bool is_table = sections[painting.section].kind == SECTION_TABLE;

        painting.rows = page->rows[painting.section];
        if (painting.rows->count == 0)
            continue;
        top = column == 0 ? bottom : top;

        const struct area place =
            is_table ? area_part(area, column * column_width, 0, column_width, area.height) : area;
        const int end = paint_section(&painting, place, top);
        bottom = MAX_OF(bottom, end);
        column = is_table ? (column + 1) % columns : 0;
    }
    return bottom;
}
