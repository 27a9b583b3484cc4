#include "tui/terminal/canvas.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "model/memory.h"

struct area canvas_reset(struct canvas *canvas, int width, int height)
{
    const size_t count = (size_t)width * (size_t)height;

    *canvas =
        (struct canvas){width, height, .cells = memory_resize(canvas->cells, count, sizeof *canvas->cells)};
    for (size_t i = 0; i < count; i++)
        canvas->cells[i] = (struct cell){.codepoint = ' '};
    return (struct area){canvas, 0, 0, width, height};
}

void canvas_free(struct canvas *canvas)
{
    free(canvas->cells);
    *canvas = (struct canvas){0};
}

struct cell *canvas_cell(const struct canvas *canvas, int x, int y)
{
    return &canvas->cells[(size_t)y * (size_t)canvas->width + (size_t)x];
}

struct area area_part(struct area area, int x, int y, int width, int height)
{
    const int left = CLAMPED(x, 0, area.width);
    const int top = CLAMPED(y, 0, area.height);
    const int right = CLAMPED(x + width, left, area.width);
    const int bottom = CLAMPED(y + height, top, area.height);

    return (struct area){area.canvas, area.x + left, area.y + top, right - left, bottom - top};
}

struct area area_lines(struct area area, int y, int count)
{
    return area_part(area, 0, y, area.width, count);
}

bool area_holds(struct area area, int canvas_x, int canvas_y)
{
    return canvas_x >= area.x && canvas_x < area.x + area.width && canvas_y >= area.y &&
           canvas_y < area.y + area.height;
}

/* NULL outside the area. */
static struct cell *area_cell(struct area area, int x, int y)
{
    return area_holds(area, area.x + x, area.y + y) ? canvas_cell(area.canvas, area.x + x, area.y + y) : NULL;
}

void draw_glyph(struct area area, int x, int y, struct style style, uint32_t codepoint)
{
    struct cell *cell = area_cell(area, x, y);

    if (!cell)
        return;
    /* Half of a wide character cannot stay. */
    if (cell->codepoint == 0)
        cell[-1] = (struct cell){.codepoint = ' ', .style = cell[-1].style};
    if (area.x + x + 1 < area.canvas->width && cell[1].codepoint == 0)
        cell[1].codepoint = ' ';
    *cell = (struct cell){.codepoint = codepoint, .style = style};
}

void draw_fill(struct area area, struct style style, uint32_t codepoint)
{
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x++)
            draw_glyph(area, x, y, style, codepoint);
    }
}

static void add_mark(struct cell *base, uint32_t mark)
{
    for (size_t i = 0; base && i < CELL_MAX_MARKS; i++) {
        if (base->marks[i] == 0) {
            base->marks[i] = mark;
            return;
        }
    }
}

int draw_bytes(struct area area, int x, int y, struct style style, struct bytes text)
{
    struct cell *base = NULL;

    while (text.size > 0) {
        const struct glyph glyph = text_next(&text);

        if (glyph.width == 0) {
            add_mark(base, glyph.codepoint);
            continue;
        }
        if (x + glyph.width > area.width) {
            if (base || x < area.width)
                draw_glyph(area, area.width - 1, y, style, TEXT_ELLIPSIS);
            return area.width;
        }
        base = area_cell(area, x, y);
        if (base && glyph.width == 2)
            draw_glyph(area, x + 1, y, style, ' ');
        draw_glyph(area, x, y, style, glyph.codepoint);
        if (base && glyph.width == 2)
            base[1].codepoint = 0;
        x += glyph.width;
    }
    return x;
}

int draw_text(struct area area, int x, int y, struct style style, const char *text)
{
    return draw_bytes(area, x, y, style, text_of(text));
}

int draw_format(struct area area, int x, int y, struct style style, const char *format, ...)
{
    char text[2048];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return draw_text(area, x, y, style, text);
}

int draw_right(struct area area, int y, struct style style, const char *text)
{
    const size_t width = MIN_OF(text_width(text_of(text)), (size_t)area.width);
    const int x = area.width - (int)width;

    draw_text(area, x, y, style, text);
    return x;
}

int draw_wrapped(struct area area, int y, struct style style, const char *text)
{
    for (struct bytes rest = text_of(text); rest.size > 0; y++)
        draw_bytes(area, 0, y, style, text_wrap(&rest, (size_t)area.width));
    return y;
}

void draw_restyle(struct area area, struct style style)
{
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x++)
            canvas_cell(area.canvas, area.x + x, area.y + y)->style = style;
    }
}

void draw_caret(struct area area, int x, int y)
{
    area.canvas->has_caret = area_cell(area, x, y) != NULL;
    area.canvas->caret_x = area.x + x;
    area.canvas->caret_y = area.y + y;
}

uint32_t glyph_of_height(double part, double whole)
{
    enum {
        STEPS = 8
    };

    if (!(part > 0))
        return ' ';

    const int height = part < whole ? (int)(part / whole * STEPS + 0.5) : STEPS;

    return U'▁' + (uint32_t)MAX_OF(height, 1) - 1;
}
