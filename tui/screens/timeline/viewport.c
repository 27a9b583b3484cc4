#include "tui/screens/timeline/viewport.h"

#include "model/time.h"
#include "tui/terminal/canvas.h"

int64_t viewport_whole_step(const struct viewport *view)
{
    return MIN_OF(view->trace_end - view->trace_start, TIME_MAX) / view->cells + 1;
}

int64_t viewport_step(const struct viewport *view)
{
    return MAX_OF((view->selection->to - view->selection->from) / view->cells, 1);
}

int viewport_cell_of(const struct viewport *view, int64_t ts)
{
    const int64_t offset = time_subtract(ts, view->selection->from);

    return offset < 0 ? -1 : (int)MIN_OF(offset / viewport_step(view), view->cells);
}

int64_t viewport_time_of(const struct viewport *view, int cell)
{
    return time_add(view->selection->from, time_multiply(cell, viewport_step(view)));
}

int viewport_cursor_cell(const struct viewport *view)
{
    return viewport_cell_of(view, view->selection->cursor);
}

static int64_t allowed_step(const struct viewport *view, int64_t step)
{
    return CLAMPED(step, 1, viewport_whole_step(view));
}

static void place(struct viewport *view, int64_t from, int64_t step)
{
    struct selection *selection = view->selection;
    const int64_t span = allowed_step(view, step) * view->cells;

    selection->from = CLAMPED(from, view->trace_start, time_subtract(view->trace_end + 1, span));
    selection->to = selection->from + span;
    selection->cursor = CLAMPED(selection->cursor, selection->from, selection->to - 1);
}

void viewport_resize(struct viewport *view, int cells)
{
    const int64_t span = view->selection->to - view->selection->from;
    const bool shows_all = span >= view->trace_end - view->trace_start;

    view->cells = MAX_OF(cells, 1);
    place(view, view->selection->from, shows_all ? INT64_MAX : time_add(span, view->cells - 1) / view->cells);
}

void viewport_show_all(struct viewport *view)
{
    place(view, view->trace_start, INT64_MAX);
}

void viewport_zoom(struct viewport *view, int levels)
{
    const int64_t former = viewport_step(view);
    const int64_t step =
        allowed_step(view, levels > 0 ? (former + 1) >> levels : time_multiply(former, 1 << -levels));

    place(view, time_subtract(view->selection->cursor, viewport_cursor_cell(view) * step + step / 2), step);
}

void viewport_pan(struct viewport *view, int cells)
{
    const int64_t offset = view->selection->cursor - view->selection->from;

    place(view, viewport_time_of(view, cells), viewport_step(view));
    view->selection->cursor = view->selection->from + offset;
}

void viewport_move_cursor(struct viewport *view, int64_t ts)
{
    struct selection *selection = view->selection;
    const int64_t step = viewport_step(view);
    const int64_t last = MAX_OF(view->trace_end, selection->to - 1);

    selection->cursor = CLAMPED(ts, view->trace_start, last);
    if (selection->cursor < selection->from)
        place(view, time_subtract(selection->cursor, view->cells * 2 / 3 * step), step);
    else if (selection->cursor >= selection->to)
        place(view, time_subtract(selection->cursor, view->cells / 3 * step), step);
}

void viewport_fit(struct viewport *view, int64_t ts, int64_t dur, int percent)
{
    const int64_t step = allowed_step(view, dur / MAX_OF(view->cells * percent / 100, 1) + 1);
    const int64_t margin = (view->cells - MIN_OF(dur / step, view->cells)) / 2;

    view->selection->cursor = CLAMPED(view->selection->cursor, ts, time_add(ts, dur - 1));
    place(view, time_subtract(ts, margin * step), step);
}

void viewport_bring_in(struct viewport *view, int64_t ts, int64_t dur)
{
    enum {
        NARROWEST_PART = 12, /* of the width */
        FITTED_PERCENT = 50
    };
    const int64_t cells = dur / viewport_step(view);

    view->selection->cursor = ts;
    if (dur > 0 && (cells < view->cells / NARROWEST_PART || cells >= view->cells))
        viewport_fit(view, ts, dur, FITTED_PERCENT);
    else if (ts < view->selection->from || time_add(ts, dur) >= view->selection->to)
        place(view, time_subtract(ts, (view->cells - cells) / 2 * viewport_step(view)), viewport_step(view));
}
