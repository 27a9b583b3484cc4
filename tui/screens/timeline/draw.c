/* Lays out the timeline, and draws the selection and the cursor over its rows. */
#include "model/time.h"
#include "tui/screens/timeline/state.h"

enum {
    NARROWEST_LABELS = 16,
    WIDEST_LABELS = 46
};

size_t timeline_place_at(const struct timeline *timeline, int y)
{
    return (size_t)y < timeline->fixed_lines ? (size_t)y : timeline->top + (size_t)y - timeline->fixed_lines;
}

/* Pinned lines stay put, as many as fit in half the height. The rest scroll a line at a time, which a
 * terminal does cheaply, or after a jump put the cursor in the middle. */
static void scroll_to_cursor(struct timeline *timeline, int height)
{
    const size_t count = timeline->tree.lines.count;
    const size_t fixed = MIN_OF(timeline->tree.pinned_lines, (size_t)height / 2);
    const size_t window = MAX_OF((size_t)height - fixed, 1);
    const size_t cursor = timeline->scroll.cursor;
    size_t top = timeline->top;

    if (cursor >= fixed && (cursor + 1 < top || cursor > top + window))
        top = cursor - MIN_OF(cursor, window / 2);
    else if (cursor >= fixed)
        top = CLAMPED(top, cursor + 1 - MIN_OF(window, cursor + 1), cursor);
    timeline->top = CLAMPED(top, fixed, count - MIN_OF(count, window));
    timeline->fixed_lines = fixed;
    scroll_fit(&timeline->scroll, count, (int)window);
}

struct area cells_of_item(const struct timeline *timeline, struct area area)
{
    const struct link *item = &timeline->selection->item;
    const int first = viewport_cell_of(&timeline->view, item->ts);
    const int last = viewport_cell_of(&timeline->view, time_add(item->ts, MAX_OF(item->dur - 1, 0)));

    return area_part(area, first, 0, last - first + 1, 1);
}

/* A full block would hide the tint behind it, so it is cut down. */
static void tint(struct area area, enum colour background)
{
    for (int x = 0; x < area.width; x++) {
        struct cell *cell = canvas_cell(area.canvas, area.x + x, area.y);
        const bool is_bar = cell->style.foreground == COLOUR_BLACK;

        if (cell->codepoint == U'█' || cell->codepoint == U'▇')
            cell->codepoint = U'▆';
        if (is_bar || cell->style.foreground == COLOUR_DIM)
            cell->style.foreground = COLOUR_WHITE;
        cell->style.background = (uint8_t)background;
    }
}

/* An upright line shows only where it hides nothing. */
static void draw_upright(struct area area, int x, struct style style)
{
    if (x < 0 || x >= area.width)
        return;

    const struct cell *cell = canvas_cell(area.canvas, area.x + x, area.y);

    if ((cell->codepoint == ' ' || cell->codepoint == U'·') && cell->style.background == COLOUR_DEFAULT)
        draw_glyph(area, x, 0, style, U'│');
}

static void draw_cursor(const struct timeline *timeline, struct area label, struct area cells, bool has_focus)
{
    const struct link *item = &timeline->selection->item;
    const int x = viewport_cursor_cell(&timeline->view);

    draw_restyle(label, has_focus ? STYLE_SELECTED : STYLE_BAR);
    if (item->has_time && item->kind != LINK_RANGE)
        tint(cells_of_item(timeline, cells), COLOUR_SELECTED);
    if (x < 0 || x >= cells.width)
        return;

    struct cell *cell = canvas_cell(cells.canvas, cells.x + x, cells.y);

    if (cell->codepoint == U'█')
        draw_glyph(cells, x, 0, STYLE(COLOUR_BLACK, cell->style.foreground, 0), U'┃');
    else if (cell->codepoint == ' ' || cell->codepoint == U'·' || cell->codepoint == U'▏')
        draw_glyph(cells, x, 0, cell->style.background != COLOUR_DEFAULT ? cell->style : STYLE_LINK, U'┃');
    else if (cell->style.foreground == COLOUR_BLACK || cell->style.foreground == COLOUR_WHITE)
        cell->style.emphasis ^= EMPHASIS_REVERSE;
    else
        cell->style.background = COLOUR_CURSOR;
}

static void draw_lines(struct timeline *timeline, struct area area, bool has_focus)
{
    size_t first_in_range = 1;
    size_t last_in_range = 0;

    if (timeline->selection->item.kind == LINK_RANGE)
        range_lines(timeline, &first_in_range, &last_in_range);
    for (int y = 0; y < area.height && timeline_place_at(timeline, y) < timeline->tree.lines.count; y++) {
        const size_t place = timeline_place_at(timeline, y);
        const struct line line = timeline->tree.lines.items[place];
        const struct area label = area_part(area, 0, y, timeline->label_width - 1, 1);
        const struct area cells = area_part(area, timeline->label_width, y, timeline->view.cells, 1);

        draw_label(timeline, label, line, (size_t)y == timeline->fixed_lines);
        paint_line(timeline, cells, line);
        if (place >= first_in_range && place <= last_in_range)
            tint(cells_of_item(timeline, cells), COLOUR_RANGE);
        if (place == timeline->scroll.cursor)
            draw_cursor(timeline, label, cells, has_focus);
        for (size_t i = 0; i < timeline->marks.count; i++)
            draw_upright(cells, viewport_cell_of(&timeline->view, timeline->marks.items[i]),
                         STYLE_OF(COLOUR_MARK));
        draw_upright(cells, viewport_cursor_cell(&timeline->view), STYLE_DIM);
    }
}

void timeline_draw(void *state, struct area area, bool has_focus)
{
    struct timeline *timeline = state;

    timeline->label_width =
        CLAMPED(area.width / 4 + 6, NARROWEST_LABELS, MIN_OF(area.width / 3, (int)WIDEST_LABELS));
    viewport_resize(&timeline->view, area.width - timeline->label_width - 1);
    if (!timeline->is_loaded)
        return;
    timeline->frame++;
    finder_advance(timeline);
    timeline->lines_area = area_lines(area, draw_heading(timeline, area), area.height);
    scroll_to_cursor(timeline, timeline->lines_area.height);
    draw_lines(timeline, timeline->lines_area, has_focus);
    scroll_draw_bar(&(struct scroll){.top = timeline->top - timeline->fixed_lines,
                                     .count = timeline->tree.lines.count - timeline->fixed_lines,
                                     .height = timeline->scroll.height},
                    area_lines(timeline->lines_area, (int)timeline->fixed_lines, area.height));
}
