/* The lines above the rows: the whole trace in small, the times, and the distances between marks. */
#include "model/format.h"
#include "model/time.h"
#include "tui/screens/timeline/state.h"

enum {
    TICK_CELLS = 10,
    SHORTEST_ABSOLUTE_TICK = 10 * NS_PER_MS
};

static struct area labels_of(const struct timeline *timeline, struct area line)
{
    return area_part(line, 1, 0, timeline->label_width - 2, 1);
}

static struct area cells_of(const struct timeline *timeline, struct area line)
{
    return area_part(line, timeline->label_width, 0, timeline->view.cells, 1);
}

void ask_overview(const struct timeline *timeline)
{
    const struct viewport *view = &timeline->view;

    ask_cells(timeline->overview, (struct band){BAND_LOAD, "machine", 0, .line = 0}, view->trace_start,
              viewport_whole_step(view), view->cells);
}

static void draw_overview(struct timeline *timeline, struct area area)
{
    const struct viewport *view = &timeline->view;
    const int64_t step = viewport_whole_step(view);
    const int first = (int)MIN_OF((timeline->selection->from - view->trace_start) / step, area.width - 1);
    const int last =
        (int)MIN_OF(time_subtract(timeline->selection->to - 1, view->trace_start) / step, area.width - 1);

    ask_overview(timeline);
    paint_load(area, query_rows(timeline->overview), (double)load_peak(query_rows(timeline->overview)),
               STYLE_DIM);
    if (viewport_step(view) == step)
        return;
    draw_restyle(area_part(area, first, 0, last - first + 1, 1), STYLE(COLOUR_WHITE, COLOUR_SELECTED, 0));
    draw_glyph(area, first - 1, 0, STYLE_LINK, '[');
    draw_glyph(area, last + 1, 0, STYLE_LINK, ']');
}

/* 1, 2 or 5 times a power of ten. */
static int64_t tick_interval(int64_t step)
{
    static const int multiples[] = {1, 2, 5};

    for (int64_t power = 1;; power = time_multiply(power, 10)) {
        for (size_t i = 0; i < COUNT_OF(multiples); i++) {
            if (time_multiply(power, multiples[i]) >= time_multiply(step, TICK_CELLS))
                return time_multiply(power, multiples[i]);
        }
    }
}

/* Close up, whole times are long and look alike, so those after the first count from it. */
static void write_tick(struct buffer *out, int64_t tick, int64_t first, int64_t interval)
{
    enum {
        MOST_TICKS_AS_DURATIONS = 100
    };

    out->size = 0;
    if (interval < SHORTEST_ABSOLUTE_TICK && first / interval < MOST_TICKS_AS_DURATIONS)
        buffer_add_text(out, tick == 0 ? "0" : format_duration(tick).text);
    else if (interval < SHORTEST_ABSOLUTE_TICK && tick > first)
        buffer_printf(out, "+%s", format_duration(tick - first).text);
    else
        buffer_add_text(out, format_time(tick, interval).text);
}

static void draw_ticks(const struct timeline *timeline, struct area area)
{
    const struct viewport *view = &timeline->view;
    const int64_t interval = tick_interval(viewport_step(view));
    const int64_t from = timeline->selection->from - view->trace_start;
    const int64_t first = time_multiply(from / interval + (from % interval > 0), interval);
    struct buffer text = {0};
    int free_from = 0;

    for (int64_t tick = first; tick < INT64_MAX; tick = time_add(tick, interval)) {
        const int x = viewport_cell_of(view, time_add(view->trace_start, tick));

        if (x >= area.width)
            break;
        if (x < free_from)
            continue;
        write_tick(&text, tick, first, interval);
        draw_glyph(area, x, 0, STYLE_DIM, U'│');
        if (x + 1 + (int)text.size <= area.width)
            free_from = draw_bytes(area, x + 1, 0, STYLE_DIM, buffer_bytes(&text));
    }
    buffer_free(&text);
}

static void draw_ruler(const struct timeline *timeline, struct area line)
{
    const struct viewport *view = &timeline->view;
    const struct area cells = cells_of(timeline, line);
    const int x = viewport_cursor_cell(view);

    draw_ticks(timeline, cells);
    draw_format(labels_of(timeline, line), 0, 0, STYLE(COLOUR_ACCENT, COLOUR_DEFAULT, EMPHASIS_BOLD), "▼ %s",
                format_time(timeline->selection->cursor - view->trace_start, viewport_step(view)).text);
    /* In place of a character of a time, the arrow would make it misread. */
    if (canvas_cell(cells.canvas, cells.x + x, cells.y)->style.foreground == COLOUR_DIM)
        draw_restyle(area_part(cells, x, 0, 1, 1), STYLE(COLOUR_ACCENT, COLOUR_DEFAULT, EMPHASIS_REVERSE));
    else
        draw_glyph(cells, x, 0, STYLE(COLOUR_ACCENT, COLOUR_DEFAULT, EMPHASIS_BOLD), U'▼');
    if (timeline->selection->item.kind == LINK_RANGE)
        draw_restyle(cells_of_item(timeline, cells), STYLE(COLOUR_WHITE, COLOUR_RANGE, 0));
}

static void draw_distance(const struct timeline *timeline, struct area area, int64_t from, int64_t to)
{
    const int left = viewport_cell_of(&timeline->view, from);
    const int right = viewport_cell_of(&timeline->view, to);
    const struct area between = area_part(area, left + 1, 0, right - left - 1, 1);
    const struct formatted text = format_duration(to - from);
    const int width = (int)strlen(text.text) + 2;

    draw_fill(between, STYLE_OF(COLOUR_MARK), U'─');
    if (width <= between.width)
        draw_format(between, (between.width - width) / 2, 0, STYLE_OF(COLOUR_MARK), " %s ", text.text);
}

/* The label gives the distance that the cursor is in, or from the nearest mark to it, as that may be too
 * short to write on. */
static void draw_marks(const struct timeline *timeline, struct area line)
{
    const struct area cells = cells_of(timeline, line);
    const int64_t *marks = timeline->marks.items;
    const size_t last = timeline->marks.count - 1;
    const int64_t cursor = timeline->selection->cursor;
    int64_t from = MIN_OF(cursor, marks[last]);
    int64_t to = MAX_OF(cursor, marks[0]);

    if (cursor < marks[0] || cursor > marks[last])
        draw_distance(timeline, cells, from, to);
    for (size_t i = 0; i < last; i++) {
        draw_distance(timeline, cells, marks[i], marks[i + 1]);
        if (cursor >= marks[i] && cursor <= marks[i + 1]) {
            from = marks[i];
            to = marks[i + 1];
        }
    }
    for (size_t i = 0; i <= last; i++)
        draw_glyph(cells, viewport_cell_of(&timeline->view, marks[i]), 0, STYLE_OF(COLOUR_MARK), U'▼');
    draw_format(labels_of(timeline, line), 0, 0, STYLE_OF(COLOUR_MARK), "marks %s",
                format_duration(to - from).text);
}

static void draw_scope(const struct timeline *timeline, struct area area)
{
    const struct viewport *view = &timeline->view;

    if (timeline->is_extending)
        draw_text(area, 0, 0, STYLE_WARNING, "range: v ends it");
    else if (timeline->tree.filter)
        draw_format(area, 0, 0, STYLE_WARNING, "only %s", timeline->tree.filter);
    else if (viewport_step(view) == viewport_whole_step(view))
        draw_text(area, 0, 0, STYLE_DIM, app_has_window(timeline->app) ? "whole window" : "whole trace");
    else
        draw_format(area, 0, 0, STYLE_DIM, "%s shown",
                    format_duration(timeline->selection->to - timeline->selection->from).text);
}

int draw_heading(struct timeline *timeline, struct area area)
{
    timeline->overview_area = cells_of(timeline, area);
    timeline->ruler_area = cells_of(timeline, area_lines(area, 1, 1));
    draw_scope(timeline, labels_of(timeline, area));
    draw_overview(timeline, timeline->overview_area);
    draw_ruler(timeline, area_lines(area, 1, 1));
    if (timeline->marks.count == 0)
        return 2;
    draw_marks(timeline, area_lines(area, 2, 1));
    return 3;
}
