#include "tui/screens/overview/chart.h"

#include <math.h>

double chart_peak(const struct chart *chart)
{
    const int column = rows_column(chart->rows, chart->column);
    double peak = 0;

    for (size_t row = 0; row < chart->rows->count; row++)
        peak = fmax(peak, rows_real(chart->rows, row, column));
    return peak;
}

static double scaled(const struct chart *chart, double value)
{
    return chart->is_logarithmic ? log1p(value) : value;
}

void chart_draw(const struct chart *chart, struct area area)
{
    const int column = rows_column(chart->rows, chart->column);
    const double peak = scaled(chart, chart_peak(chart));

    for (size_t row = 0; row < chart->rows->count && peak > 0; row++) {
        const double lines = scaled(chart, rows_real(chart->rows, row, column)) / peak * area.height;
        const struct style style = STYLE_OF(row == chart->selected ? COLOUR_MARK : COLOUR_COUNTER);

        for (int line = 0; line < area.height; line++)
            draw_fill(area_part(area, (int)row * chart->bar_width, area.height - 1 - line,
                                MAX_OF(chart->bar_width - 1, 1), 1),
                      style, glyph_of_height(lines - line, 1));
    }
}
