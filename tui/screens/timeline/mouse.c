#include "model/time.h"
#include "tui/screens/timeline/state.h"

enum {
    WHEEL_LINES = 3
};

static void point_at_time(struct timeline *timeline, struct key key)
{
    const struct viewport *view = &timeline->view;
    const int cell = CLAMPED(key.x - timeline->ruler_area.x, 0, view->cells - 1);

    if (cell != viewport_cursor_cell(view))
        timeline->selection->cursor = viewport_time_of(view, cell) + viewport_step(view) / 2;
}

static void point_at_line(struct timeline *timeline, struct key key)
{
    const struct area area = timeline->lines_area;

    timeline_set_line(timeline, timeline_place_at(timeline, CLAMPED(key.y - area.y, 0, area.height - 1)));
}

static bool is_on_label(const struct timeline *timeline, struct key key)
{
    return key.x < timeline->ruler_area.x;
}

static void turn_wheel(struct timeline *timeline, struct key key)
{
    const bool is_up = key.code == KEYCODE_WHEEL_UP;

    if (!is_on_label(timeline, key)) {
        point_at_time(timeline, key);
        viewport_zoom(&timeline->view, is_up ? 1 : -1);
        return;
    }
    for (int i = 0; i < WHEEL_LINES; i++)
        scroll_move(&timeline->scroll, is_up ? MOVE_UP : MOVE_DOWN);
    timeline->top =
        is_up ? timeline->top - MIN_OF(timeline->top, (size_t)WHEEL_LINES) : timeline->top + WHEEL_LINES;
    timeline_set_line(timeline, timeline->scroll.cursor);
    timeline_select_here(timeline);
}

static int64_t time_in_overview(const struct timeline *timeline, struct key key)
{
    const struct viewport *view = &timeline->view;

    return view->trace_start +
           CLAMPED(key.x - timeline->overview_area.x, 0, view->cells) * viewport_whole_step(view);
}

/* A click on a selected label, or on any label's fold mark, folds it. */
static void click(struct timeline *timeline, struct key key)
{
    const size_t former = timeline->scroll.cursor;

    timeline->press = key;
    timeline->is_extending = false;
    if (area_holds(timeline->overview_area, key.x, key.y)) {
        viewport_bring_in(&timeline->view, time_in_overview(timeline, key), 0);
        return;
    }
    if (area_holds(timeline->lines_area, key.x, key.y))
        point_at_line(timeline, key);
    else if (is_on_label(timeline, key))
        return;
    timeline->picks_events = !is_on_label(timeline, key);
    if (timeline->picks_events)
        point_at_time(timeline, key);
    timeline_select_here(timeline);
    if (!timeline->picks_events && node_can_fold(timeline_node(timeline)) &&
        (timeline->scroll.cursor == former || key.x <= label_indent(timeline, timeline_line(timeline)) + 1))
        arrange_fold(timeline);
}

/* Dragging in the overview chooses what to show, and elsewhere a range. */
static void drag(struct timeline *timeline, struct key key)
{
    if (area_holds(timeline->overview_area, timeline->press.x, timeline->press.y)) {
        const int64_t a = time_in_overview(timeline, timeline->press);
        const int64_t b = time_in_overview(timeline, key);

        if (a != b)
            viewport_fit(&timeline->view, MIN_OF(a, b), MAX_OF(a, b) - MIN_OF(a, b), 100);
    } else if (!is_on_label(timeline, timeline->press)) {
        if (!timeline->is_extending)
            range_begin(timeline);
        point_at_time(timeline, key);
        if (area_holds(timeline->lines_area, timeline->press.x, timeline->press.y))
            point_at_line(timeline, key);
        range_extend(timeline);
    }
}

void timeline_mouse(void *state, struct key key)
{
    struct timeline *timeline = state;

    if (key.code == KEYCODE_CLICK)
        click(timeline, key);
    else if (key.code == KEYCODE_DRAG)
        drag(timeline, key);
    else if (key.code == KEYCODE_RELEASE)
        timeline->is_extending = false;
    else
        turn_wheel(timeline, key);
}
