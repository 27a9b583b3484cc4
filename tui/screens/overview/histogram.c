#include "tui/screens/overview/histogram.h"

#include "model/format.h"
#include "tui/screens/overview/chart.h"

enum {
    LOW,
    HIGH,
    COUNT
};
enum {
    AXIS = 7,
    WIDEST_BAR = 8
};

static void draw_title(const struct rows *rows, const char *name, size_t selected, struct area line)
{
    const int64_t count = rows_integer(rows, selected, COUNT);
    char *const bucket = memory_printf(" %s took %s to %s ", format_count(count).text,
                                       format_duration(rows_integer(rows, selected, LOW)).text,
                                       format_duration(rows_integer(rows, selected, HIGH)).text);

    draw_fill(line, STYLE_DIM, U'─');

    const struct area room = area_part(line, 0, 0, line.width - (int)strlen(bucket) - 3, 1);
    const int x = draw_format(room, 2, 0, STYLE_HEADING, " Durations of %s ", name);

    draw_text(line, x + 2, 0, STYLE_OF(COLOUR_MARK), bucket);
    free(bucket);
}

/* Each label starts under its bar, as far as there is room. */
static void draw_labels(const struct chart *chart, struct area line)
{
    int free_from = 0;

    for (size_t row = 0; row < chart->rows->count; row++) {
        const struct formatted label = format_duration(rows_integer(chart->rows, row, LOW));
        const int x = (int)row * chart->bar_width;

        if (x >= free_from && x + (int)strlen(label.text) <= line.width)
            free_from = draw_text(line, x, 0, STYLE_DIM, label.text) + 2;
    }
}

void histogram_draw(const struct rows *rows, const char *name, size_t selected, struct area area)
{
    if (rows->count == 0)
        return;

    const struct area bars = area_part(area, AXIS, 1, area.width, area.height - 3);
    const struct area axis = area_part(area, 0, 1, AXIS - 1, bars.height);
    const struct chart chart = {rows, "count", CLAMPED(bars.width / (int)rows->count, 1, WIDEST_BAR),
                                selected, true};

    draw_title(rows, name, selected, area_lines(area, 0, 1));
    chart_draw(&chart, bars);
    draw_right(axis, 0, STYLE_DIM, format_quantity(chart_peak(&chart)).text);
    draw_right(axis, axis.height - 1, STYLE_DIM, "log");
    draw_labels(&chart, area_part(area, AXIS, area.height - 2, area.width, 1));
    draw_glyph(area, AXIS + (int)selected * chart.bar_width + (chart.bar_width - 1) / 2, area.height - 1,
               STYLE_OF(COLOUR_MARK), U'▲');
}
