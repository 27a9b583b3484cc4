/* What gets selected: under the cursor, next along a line, or at the end of a link. */
#include "model/time.h"
#include "sql/statements.h"
#include "tui/screens/timeline/state.h"

enum {
    EVENT_ID,
    EVENT_TS,
    EVENT_DUR
};
enum {
    PLACE_TS,
    PLACE_DUR,
    PLACE_OWNER,
    PLACE_LINE
};

void timeline_set_line(struct timeline *timeline, size_t place)
{
    timeline->scroll.cursor = place;
    scroll_fit(&timeline->scroll, timeline->tree.lines.count, (int)timeline->scroll.height);
    timeline->selection->line = tree_key_of(&timeline->tree, timeline_line(timeline));
}

void timeline_find_line(struct timeline *timeline)
{
    const struct line_key former = timeline->selection->line;
    const struct line_key *present = &timeline->selection->line;

    timeline_set_line(timeline, tree_place_of(&timeline->tree, former));
    if (timeline->selection->item.kind == LINK_RANGE)
        range_gather(timeline);
    else if (present->kind != former.kind || present->id != former.id || present->line != former.line)
        timeline_select_here(timeline);
}

static struct link link_of_node(const struct node *node)
{
    static const enum link_kind kinds[] = {
        [NODE_GROUP] = LINK_NONE,    [NODE_CPU] = LINK_CPU,      [NODE_PROCESS] = LINK_PROCESS,
        [NODE_THREAD] = LINK_THREAD, [NODE_SLICES] = LINK_TRACK, [NODE_COUNTER] = LINK_TRACK,
        [NODE_KEPT] = LINK_NONE,
    };

    return LINK_TO(kinds[node->kind], node->id);
}

/* LINK_NONE if the band has no events to select. */
static enum link_kind kind_of_events(struct band band)
{
    static const enum link_kind kinds[] = {
        [BAND_STATES] = LINK_THREAD_STATE, [BAND_STAYS] = LINK_SCHED,   [BAND_SLICES] = LINK_SLICE,
        [BAND_SAMPLES] = LINK_COUNTER,     [BAND_REPORTED] = LINK_TIME, [BAND_KEPT] = LINK_TIME,
    };

    return kinds[band.kind];
}

/* Runs a statement that finds one event on the cursor's line. LINK_NONE if there is none. */
static struct link find_event(struct timeline *timeline, const char *sql, int64_t ts, int64_t id,
                              int64_t step)
{
    const struct band band = band_of_line(timeline, timeline_line(timeline));

    if (kind_of_events(band) == LINK_NONE)
        return LINK_TO(LINK_NONE, 0);
    QUERY_ASK(timeline->lookup, sql, BIND_TEXT(":source", band.source), BIND_INTEGER(":key", band.key),
              BIND_INTEGER(":line", band.line), BIND_INTEGER(":ts", ts), BIND_INTEGER(":id", id),
              BIND_INTEGER(":step", step));

    const struct rows *rows = query_wait(timeline->lookup);

    return LINK_AT(rows->count > 0 ? kind_of_events(band) : LINK_NONE, rows_integer(rows, 0, EVENT_ID),
                   rows_integer(rows, 0, EVENT_TS), rows_integer(rows, 0, EVENT_DUR));
}

/* The cursor moves within its cell onto what it picks, so that zooming closes in on that. A sample
 * may hold from long before the cell. */
static void select_between(struct timeline *timeline, int64_t from, int64_t dur)
{
    struct selection *selection = timeline->selection;
    const struct link event = find_event(timeline, timeline_find_under_sql, from, 0, dur);

    if (event.kind == LINK_NONE) {
        app_pick(timeline->app, link_of_node(timeline_node(timeline)));
        return;
    }
    if (event.ts >= from || event.dur > 0)
        selection->cursor = CLAMPED(selection->cursor, event.ts, event.ts + event.dur - 1);
    app_pick(timeline->app, event);
}

void timeline_select_here(struct timeline *timeline)
{
    const struct viewport *view = &timeline->view;

    if (timeline->is_extending)
        range_extend(timeline);
    else if (timeline->picks_events || timeline_line(timeline).index > 0)
        select_between(timeline, viewport_time_of(view, viewport_cursor_cell(view)), viewport_step(view));
    else
        app_pick(timeline->app, link_of_node(timeline_node(timeline)));
}

void timeline_step(void *state, int direction)
{
    struct timeline *timeline = state;
    const struct link item = timeline->selection->item;
    const int64_t cursor = timeline->selection->cursor;
    const bool is_on_item =
        item.has_time && item.kind != LINK_RANGE && cursor >= item.ts && cursor <= item.ts + item.dur;
    const int64_t beside_cursor = timeline->is_extending && direction > 0 ? INT64_MAX : -1;
    const struct link event = find_event(timeline, timeline_find_next_sql, is_on_item ? item.ts : cursor,
                                         is_on_item ? item.id : beside_cursor, direction);

    if (event.kind == LINK_NONE) {
        app_say(timeline->app, "No %s event on this row", direction > 0 ? "later" : "earlier");
        return;
    }
    viewport_move_cursor(&timeline->view, event.ts);
    timeline->picks_events = true;
    if (timeline->is_extending)
        range_extend(timeline);
    else
        app_pick(timeline->app, event);
}

/* What belongs to a line is around it, so one near the edge of the window is moved to the middle. */
void timeline_jump_to_line(struct timeline *timeline, uint32_t node, int line)
{
    enum {
        MARGIN = 2
    };
    const size_t place = tree_expose(&timeline->tree, node, line);
    const size_t window = timeline->scroll.height;

    timeline_set_line(timeline, place);
    if (place >= timeline->fixed_lines &&
        (place < timeline->top + MARGIN || place + MARGIN >= timeline->top + window))
        timeline->top = place - MIN_OF(place, window / 2);
}

static bool show_line(struct timeline *timeline, enum node_kind kind, int64_t id, int line)
{
    const uint32_t node = tree_find(&timeline->tree, kind, id);

    if (node == NO_NODE || !tree_node(&timeline->tree, node)->is_wanted)
        return false;
    line += kind == NODE_SLICES && tree_node(&timeline->tree, node)->has_states;
    timeline_jump_to_line(timeline, node, line);
    return true;
}

static enum node_kind kind_of_owner(enum link_kind kind)
{
    if (kind == LINK_THREAD || kind == LINK_THREAD_STATE)
        return NODE_THREAD;
    if (kind == LINK_CPU || kind == LINK_SCHED)
        return NODE_CPU;
    return kind == LINK_PROCESS ? NODE_PROCESS : NODE_SLICES;
}

/* With a time of its own, a link to an event puts the cursor there, as at the moment of a wake-up. */
static void reveal_event(struct timeline *timeline, struct link link)
{
    QUERY_ASK(timeline->lookup, timeline_locate_sql, BIND_TEXT(":kind", link_table(link.kind)),
              BIND_INTEGER(":id", link.id));

    const struct rows *rows = query_wait(timeline->lookup);
    const struct link event =
        LINK_AT(link.kind, link.id, rows_integer(rows, 0, PLACE_TS), rows_integer(rows, 0, PLACE_DUR));

    if (rows->count == 0) {
        app_warn(timeline->app, "The trace has nothing with that id");
        return;
    }
    show_line(timeline, kind_of_owner(link.kind), rows_integer(rows, 0, PLACE_OWNER),
              (int)rows_integer(rows, 0, PLACE_LINE));
    if (link.has_time && link.ts > event.ts && link.ts <= event.ts + event.dur)
        viewport_bring_in(&timeline->view, link.ts, 0);
    else
        viewport_bring_in(&timeline->view, event.ts, event.dur);
    app_pick(timeline->app, event);
}

void timeline_reveal(void *state, struct link link)
{
    struct timeline *timeline = state;
    const bool is_event = link.kind >= LINK_SLICE && link.kind <= LINK_COUNTER;

    timeline_load(timeline);
    timeline->is_extending = false;
    timeline->picks_events = is_event || link.has_time;
    if (is_event) {
        reveal_event(timeline, link);
        return;
    }
    if (link.kind == LINK_TRACK) {
        QUERY_ASK(timeline->lookup, timeline_find_group_sql, BIND_INTEGER(":id", link.id));
        link.id =
            query_wait(timeline->lookup)->count > 0 ? rows_integer(query_rows(timeline->lookup), 0, 0) : -1;
    }
    if (link.kind >= LINK_THREAD && !show_line(timeline, kind_of_owner(link.kind), link.id, 0) &&
        !link.has_time) {
        app_warn(timeline->app, "That has no row on the timeline");
        return;
    }
    if (link.has_time) {
        viewport_bring_in(&timeline->view, link.ts, link.dur);
        select_between(timeline, timeline->selection->cursor, 1);
    } else {
        timeline_select_here(timeline);
    }
}

static const struct rows *ask_link(const struct timeline *timeline, const char *sql, struct link from)
{
    QUERY_ASK(timeline->follower, sql, BIND_TEXT(":kind", link_table(from.kind)),
              BIND_INTEGER(":id", from.id), BIND_INTEGER(":cursor", timeline->selection->cursor),
              BIND_INTEGER(":ts", timeline->selection->item.ts),
              BIND_INTEGER(":dur", timeline->selection->item.dur));
    return query_wait(timeline->follower);
}

/* The state of the selection's thread at the cursor, or LINK_NONE. */
static struct link present_state(const struct timeline *timeline)
{
    return link_of_row(ask_link(timeline, timeline_links_moment_sql, timeline->selection->item), 0);
}

/* Goes where a statement of links.sql leads. False if it finds nothing. */
static bool take_step(struct timeline *timeline, const char *sql, struct link from)
{
    if (from.kind == LINK_NONE)
        return false;

    const struct rows *rows = ask_link(timeline, sql, from);
    const int note = rows_column(rows, "note");

    if (link_of_row(rows, 0).kind != LINK_NONE)
        app_go(timeline->app, link_of_row(rows, 0));
    if (!rows_is_null(rows, 0, note))
        app_say(timeline->app, "%s", rows_text(rows, 0, note));
    return rows->count > 0 || query_state(timeline->follower) != QUERY_DONE;
}

/* A slice's flows go first. Without one, it is the wake-ups of its thread that lead on. */
void timeline_follow(void *state, int direction)
{
    struct timeline *timeline = state;
    const struct link item = timeline->selection->item;
    const bool goes_back = direction < 0;

    if (item.kind == LINK_SLICE &&
        take_step(timeline, goes_back ? timeline_links_flow_back_sql : timeline_links_flow_on_sql, item))
        return;
    if (!take_step(timeline, goes_back ? timeline_links_waker_sql : timeline_links_woken_sql,
                   present_state(timeline)))
        app_say(timeline->app, "No wake-up or flow leads %s here", goes_back ? "to" : "on from");
}

void timeline_enter(void *state)
{
    struct timeline *timeline = state;
    const struct link item = timeline->selection->item;
    const struct node *node = timeline_node(timeline);

    timeline->is_extending = false;
    if (item.kind == LINK_TIME && node->kind == NODE_KEPT &&
        (size_t)item.id < timeline->kept.items[node->id].spans.count)
        app_go(timeline->app, timeline->kept.items[node->id].spans.items[item.id].link);
    else if ((!item.has_time || node->kind == NODE_PROCESS) && item.kind != LINK_RANGE && node_can_fold(node))
        arrange_fold(timeline);
    else if (item.kind == LINK_SCHED)
        app_go(timeline->app, present_state(timeline));
    else
        app_show(timeline->app, item.kind == LINK_RANGE ? PANE_TOTALS : PANE_DETAILS);
}
