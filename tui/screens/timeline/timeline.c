/* The Timeline screen: its life, its keys, and the actions that only move the view. */
#include "tui/screens/timeline/timeline.h"

#include "model/format.h"
#include "model/time.h"
#include "tui/screens/timeline/state.h"

enum {
    STRIDE_CELLS = 10,
    FIT_PERCENT = 84,
    CELLS_UNTIL_DRAWN = 80
};

static void *open_timeline(struct app *app)
{
    struct timeline *timeline = memory_zeroed(1, sizeof *timeline);
    const int64_t start = app_trace_start(app);

    timeline->app = app;
    timeline->selection = app_edit_selection(app);
    timeline->selection->cursor = start + (app_trace_end(app) - start) / 2;
    timeline->view = (struct viewport){timeline->selection, start, app_trace_end(app), CELLS_UNTIL_DRAWN};
    viewport_show_all(&timeline->view);
    timeline->lookup = query_new(app, LANE_FRAME);
    timeline->overview = query_new(app, LANE_FRAME);
    timeline->follower = query_new(app, LANE_PANE);
    timeline->warm_up = query_new(app, LANE_PANE);
    finder_init(timeline);
    tree_init(&timeline->tree);
    return timeline;
}

static void close_timeline(void *state)
{
    struct timeline *timeline = state;

    for (size_t i = 0; i < timeline->kept.count; i++)
        kept_free(&timeline->kept.items[i]);
    vector_free(&timeline->kept);
    tree_free(&timeline->tree);
    buffer_free(&timeline->range_utids);
    buffer_free(&timeline->range_cpus);
    buffer_free(&timeline->range_tracks);
    vector_free(&timeline->marks);
    vector_free(&timeline->line_queries);
    finder_free(&timeline->search);
    free(timeline->former_filter);
    free(timeline);
}

static void shown(void *state)
{
    timeline_load(state);
}

static void returned(void *state)
{
    struct timeline *timeline = state;
    const struct line_key key = timeline->selection->line;
    const uint32_t node = tree_node_of(&timeline->tree, key);

    timeline->is_extending = false;
    timeline->picks_events = timeline->selection->item.has_time;
    /* The lists that these once pointed to have been written over. */
    timeline->selection->utids = timeline->selection->cpus = timeline->selection->track_ids = "[]";
    if (node != NO_NODE && tree_node(&timeline->tree, node)->is_wanted)
        tree_expose(&timeline->tree, node, key.line);
    timeline_find_line(timeline);
}

static void move_cursor(void *state, int cells)
{
    struct timeline *timeline = state;
    struct viewport *view = &timeline->view;
    const int64_t start = viewport_time_of(view, viewport_cursor_cell(view) + cells);

    viewport_move_cursor(view, time_add(start, viewport_step(view) / 2));
    timeline->picks_events = true;
    timeline_select_here(timeline);
}

static void move(void *state, enum move move)
{
    struct timeline *timeline = state;

    if (move == MOVE_LEFT || move == MOVE_RIGHT) {
        move_cursor(timeline, move == MOVE_LEFT ? -1 : 1);
        return;
    }
    timeline->scroll.top = timeline->top;
    scroll_move(&timeline->scroll, move);
    if (move == MOVE_PAGE_UP || move == MOVE_PAGE_DOWN)
        timeline->top = timeline->scroll.top;
    timeline_set_line(timeline, timeline->scroll.cursor);
    timeline_select_here(timeline);
}

static void zoom(void *state, int levels)
{
    viewport_zoom(&((struct timeline *)state)->view, levels);
}

static void pan(void *state, int direction)
{
    struct timeline *timeline = state;

    viewport_pan(&timeline->view, direction * MAX_OF(timeline->view.cells / 4, 1));
    if (timeline->is_extending)
        range_extend(timeline);
}

static void show_all(void *state)
{
    viewport_show_all(&((struct timeline *)state)->view);
}

static void fit(void *state)
{
    struct timeline *timeline = state;
    const struct link item = timeline->selection->item;

    if (item.has_time && item.dur > 0)
        viewport_fit(&timeline->view, item.ts, item.dur, FIT_PERCENT);
    else if (item.has_time)
        viewport_bring_in(&timeline->view, item.ts, 0);
    else
        app_say(timeline->app, "Select something to fit first, with h and l, or , and .");
}

static void go_to_time(void *state, const char *text)
{
    struct timeline *timeline = state;
    const struct viewport *view = &timeline->view;
    int64_t ts = 0;

    /* A bare "1.5" that is no time on the trace's own clock means what the ruler would. */
    if (!parse_time(text, view->trace_start, &ts)) {
        app_warn(timeline->app, "'%s' is not a time; try 1.5s, 250ms, or a ts from SQL", text);
        return;
    }
    if (ts < view->trace_start || ts > view->trace_end) {
        char *in_seconds = memory_printf("%ss", text);
        const bool is_inside = parse_time(in_seconds, view->trace_start, &ts) && ts >= view->trace_start &&
                               ts <= view->trace_end;

        free(in_seconds);
        if (!is_inside) {
            app_warn(timeline->app, "'%s' is outside the trace, which lasts %s", text,
                     format_duration(view->trace_end - view->trace_start).text);
            return;
        }
    }
    app_go(timeline->app, LINK_AT(LINK_TIME, 0, ts, 0));
}

static void describe_times(void *state, struct buffer *out)
{
    (void)state;
    buffer_add_text(out, "1.5s or 250ms from the start, or a raw timestamp");
}

static void ask_time(void *state)
{
    const struct timeline *timeline = state;

    app_prompt(timeline->app,
               (struct prompt){"Go to time: ", NULL, state, go_to_time, .note = describe_times});
}

static void toggle_range(void *state)
{
    struct timeline *timeline = state;

    if (timeline->is_extending) {
        timeline->is_extending = false;
    } else {
        range_begin(timeline);
        app_say(timeline->app, "Move to extend the range. v ends it, Tab goes to its totals, Esc clears it");
    }
}

/* The range is what is selected, or else all that is shown. */
static void select_span(void *state)
{
    struct timeline *timeline = state;
    struct selection *selection = timeline->selection;
    struct link range = selection->item;

    if (!range.has_time || range.dur == 0 || range.kind == LINK_RANGE)
        range = LINK_AT(LINK_RANGE, 0, selection->from, selection->to - selection->from);
    range_begin(timeline);
    timeline->is_extending = false;
    app_pick(timeline->app, LINK_AT(LINK_RANGE, selection->item.id, range.ts, range.dur));
}

static void toggle_mark(void *state)
{
    struct timeline *timeline = state;
    const int cell = viewport_cursor_cell(&timeline->view);
    const size_t former_count = timeline->marks.count;
    size_t kept = 0;

    for (size_t i = 0; i < former_count; i++) {
        if (viewport_cell_of(&timeline->view, timeline->marks.items[i]) != cell)
            timeline->marks.items[kept++] = timeline->marks.items[i];
    }
    timeline->marks.count = kept;
    if (kept < former_count)
        return;
    vector_push(&timeline->marks, 0);
    for (; kept > 0 && timeline->marks.items[kept - 1] > timeline->selection->cursor; kept--)
        timeline->marks.items[kept] = timeline->marks.items[kept - 1];
    timeline->marks.items[kept] = timeline->selection->cursor;
}

static void clear_marks(void *state)
{
    ((struct timeline *)state)->marks.count = 0;
}

static void ask_why(void *state)
{
    struct timeline *timeline = state;

    timeline->is_extending = false;
    app_show(timeline->app, PANE_WHY);
}

static bool escape(void *state)
{
    struct timeline *timeline = state;
    const bool had_range = timeline->selection->item.kind == LINK_RANGE;

    if (!had_range && timeline->search.text) {
        finder_clear(timeline);
    } else if (!had_range && timeline->tree.filter) {
        arrange_set_filter(timeline, NULL);
    } else {
        timeline->is_extending = timeline->picks_events = false;
        timeline_select_here(timeline);
    }
    return true;
}

static const struct query *query_of_line(void *state)
{
    struct timeline *timeline = state;
    const struct band band = band_of_line(timeline, timeline_line(timeline));

    return band.kind == BAND_NONE ? timeline->overview : queries_of_band(timeline, band)->cells;
}

static bool has_timed_item(const void *state)
{
    return ((const struct timeline *)state)->selection->item.has_time;
}

static bool is_on_events(const void *state)
{
    const struct timeline *timeline = state;

    return band_of_line(timeline, timeline_line(timeline)).kind > BAND_LOAD;
}

static bool has_fold_at_hand(const void *state)
{
    return !has_timed_item(state) && node_can_fold(timeline_node(state));
}

static bool has_thread_or_time(const void *state)
{
    return has_timed_item(state) || timeline_node(state)->kind == NODE_THREAD ||
           timeline_node(state)->kind == NODE_PROCESS;
}

static const struct action actions[] = {
    {{"w", "+", "="}, "zoom", "Zoom in at the cursor", .run_with = zoom, 1},
    {{"s", "-"}, "zoom", "Zoom out", .run_with = zoom, -1},
    {{"a"}, "pan", "Pan to earlier times", .run_with = pan, -1},
    {{"d"}, "pan", "Pan to later times", .run_with = pan, 1},
    {{"0"}, NULL, "Show the whole trace", .run = show_all},
    {{"H", "Ctrl-Left"}, NULL, "Move the time cursor ten cells left", .run_with = move_cursor, -STRIDE_CELLS},
    {{"L", "Ctrl-Right"},
     NULL,
     "Move the time cursor ten cells right",
     .run_with = move_cursor,
     STRIDE_CELLS},
    {{"y"}, "why", "Explain why the selection took so long", .run = ask_why, .is_timely = has_thread_or_time},
    {{","},
     "step",
     "Select the previous event on the row",
     .run_with = timeline_step,
     -1,
     .is_timely = is_on_events},
    {{"."},
     "step",
     "Select the next event on the row",
     .run_with = timeline_step,
     1,
     .is_timely = is_on_events},
    {{"f"}, "fit", "Fit the selection to the screen", .run = fit, .is_timely = has_timed_item},
    {{"/"}, "search", "Search names, ids and arg values", .run = finder_open},
    {{"n"}, NULL, "Go to the next match", .run_with = finder_next, 1},
    {{"N"}, NULL, "Go to the previous match", .run_with = finder_next, -1},
    {{"t"}, NULL, "Go to a time", .run = ask_time},
    {{"Space"},
     "fold",
     "Fold or unfold the row; on a stack's last line, its depths",
     .run = arrange_fold,
     .is_timely = has_fold_at_hand},
    {{"E"}, NULL, "Unfold or fold all rows", .run = arrange_fold_all},
    {{"Enter"}, NULL, "Unfold, go from a CPU to its thread, or enter the pane", .run = timeline_enter},
    {{"["},
     "waker",
     "Go to the waker, or to the flow's source",
     .run_with = timeline_follow,
     -1,
     .is_timely = has_timed_item},
    {{"]"}, NULL, "Go to the thread woken, or to the flow's target", .run_with = timeline_follow, 1},
    {{"v"}, "range", "Start a range, which moving extends; again to end it", .run = toggle_range},
    {{"V"}, NULL, "Make a range of the selection, or of all that is shown", .run = select_span},
    {{"m"}, NULL, "Set or remove a mark, to measure from", .run = toggle_mark},
    {{"M"}, NULL, "Remove all marks", .run = clear_marks},
    {{"p"}, NULL, "Pin the row to the top, or unpin it", .run = arrange_pin},
    {{"&"}, "filter", "Show only the rows with some name or id", .run = arrange_open_filter},
    {{"o"}, NULL, "Sort by CPU time, name or id, in turn", .run = arrange_sort},
    {{"T"}, NULL, "Put processes under their parents, or in one list", .run = arrange_nest},
};

const struct view_ops timeline_screen = {
    .keys = ACTION_TABLE("Timeline", actions),
    .has_pane = true,
    .open = open_timeline,
    .close = close_timeline,
    .draw = timeline_draw,
    .shown = shown,
    .legend = paint_legend,
    .move = move,
    .mouse = timeline_mouse,
    .escape = escape,
    .query = query_of_line,
    .reveal = timeline_reveal,
    .returned = returned,
    .add_row = kept_add_row,
};
