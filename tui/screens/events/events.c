#include "tui/screens/events/events.h"

#include "tui/app/app.h"
#include "tui/screens/events/list.h"
#include "tui/screens/events/page.h"

enum {
    SIDE_STEP = 16,
    FARTHEST_SCROLL = 2000,
    WHEEL_ROWS = 3,
    /* Slices come after kernel events of their time: see the `place` of events_around(). */
    SLICE_PLACE_SHIFT = 32,
};

enum narrowing {
    ONLY_NAME,
    HIDE_NAME,
    ONLY_THREAD,
    ONLY_CPU
};

struct events {
    struct app *app;
    struct event_page page;
    int line;     /* of the list, on which the cursor is drawn; -1 for the middle */
    int scrolled; /* see struct event_list */
    struct area list_area;
    char *filter_before_prompt;
    bool has_selected;
    struct selection selected; /* the app's, as this screen last set it */
};

static void *open_events(struct app *app)
{
    struct events *events = memory_zeroed(1, sizeof *events);

    events->app = app;
    events->page.query = query_new(app, LANE_PANE);
    return events;
}

static void close_events(void *state)
{
    struct events *events = state;

    buffer_free(&events->page.filter);
    free(events->filter_before_prompt);
    free(events);
}

/* The list is scrolled so that the cursor keeps its line, unless that would leave blank lines. */
static struct event_list list_of(const struct events *events)
{
    const struct rows *rows = query_rows(events->page.query);
    const size_t selected = event_page_selected(&events->page);
    const size_t height = MAX_OF(events->page.height, 1U);
    const size_t line = events->line < 0 ? height / 2 : MIN_OF((size_t)events->line, height - 1);
    const size_t last_top = rows->count - MIN_OF(rows->count, height);

    return (struct event_list){
        .rows = rows,
        .top = MIN_OF(selected - MIN_OF(selected, line), last_top),
        .selected = selected,
        .trace_start = app_trace_start(events->app),
        .trace_end = app_trace_end(events->app),
        .scrolled = events->scrolled,
    };
}

static void draw_filter(struct events *events, const struct event_list *list, struct area line)
{
    const int64_t ts = rows_integer(list->rows, list->selected, EVENT_COLUMN_TS);
    const int64_t length = list->trace_end - list->trace_start;
    struct buffer position = {0};

    if (list->rows->count && length > 0)
        buffer_printf(&position, "%.0f%% through the trace ",
                      100.0 * (double)(ts - list->trace_start) / (double)length);
    line.width = draw_right(line, 0, STYLE_DIM, buffer_text(&position)) - 1;
    buffer_free(&position);
    if (events->page.filter.size)
        draw_bytes(line, draw_text(line, 1, 0, STYLE_DIM, "Filter: "), 0, STYLE_MATCH,
                   buffer_bytes(&events->page.filter));
    else
        draw_text(line, 1, 0, STYLE_DIM, "All kernel events, slices and log lines");
}

/* Why there is no list, or NULL if there is one. */
static const char *excuse(const struct events *events)
{
    const enum query_state state = query_state(events->page.query);

    if (state == QUERY_CANCELLED)
        return "The search was stopped. Change the filter with /, or clear it with Esc.";
    if (state == QUERY_RUNNING || query_rows(events->page.query)->count)
        return NULL;
    return events->page.filter.size ? "No event passes the filter. Change it with /, or clear it with Esc."
                                    : "This trace has no kernel events, slices or log lines.";
}

static void draw_events(void *state, struct area area, bool has_focus)
{
    struct events *events = state;
    const int footer_height = CLAMPED(area.height / 7, 2, 6);

    events->list_area = area_lines(area, 1, area.height - 1 - footer_height);
    events->page.height = (size_t)MAX_OF(events->list_area.height - 1, 1);
    event_page_rows(&events->page);

    const struct event_list list = list_of(events);

    draw_filter(events, &list, area_lines(area, 0, 1));
    if (excuse(events)) {
        draw_wrapped(area_part(area, 1, 2, area.width - 2, area.height), 0, STYLE_PLAIN, excuse(events));
        return;
    }
    event_list_draw(&list, events->list_area, has_focus);
    event_list_draw_selected(&list, area_lines(area, area.height - footer_height, footer_height));
}

static void remember_selection(struct events *events)
{
    events->selected = *app_selection(events->app);
    events->has_selected = true;
}

/* Goes to the timeline's cursor, unless that is still where this screen put it. */
static void follow_timeline(void *state)
{
    struct events *events = state;
    const struct selection *selection = app_selection(events->app);
    const struct link item = selection->item;

    if (events->has_selected && selection->cursor == events->selected.cursor &&
        item.kind == events->selected.item.kind && item.id == events->selected.item.id)
        return;
    if (item.kind == LINK_SLICE && item.has_time)
        event_page_jump(&events->page,
                        (struct event_position){item.ts, (INT64_C(1) << SLICE_PLACE_SHIFT) + item.id});
    else
        event_page_jump(&events->page, (struct event_position){selection->cursor, 0});
    events->line = -1;
    remember_selection(events);
}

static void select_row(struct events *events, size_t row)
{
    const struct event_list list = list_of(events);

    if (row >= list.rows->count)
        return;
    events->line = row < list.top ? 0 : (int)MIN_OF(row - list.top, events->page.height);
    event_page_select(&events->page, row);
    app_select(events->app, link_of_row(list.rows, row));
    remember_selection(events);
}

static void move_by(struct events *events, int64_t distance)
{
    const int64_t count = (int64_t)event_page_wait(&events->page)->count;
    const int64_t row = (int64_t)event_page_selected(&events->page) + distance;

    select_row(events, (size_t)CLAMPED(row, 0, count - 1));
}

static void move_by_page(struct events *events, int direction)
{
    const int line = events->line;

    move_by(events, direction * (int64_t)events->page.height);
    events->line = line;
}

static void move_cursor(void *state, enum move move)
{
    struct events *events = state;

    switch (move) {
    case MOVE_UP:
    case MOVE_DOWN:
        move_by(events, move == MOVE_UP ? -1 : 1);
        break;
    case MOVE_PAGE_UP:
    case MOVE_PAGE_DOWN:
        move_by_page(events, move == MOVE_PAGE_UP ? -1 : 1);
        break;
    case MOVE_FIRST:
    case MOVE_LAST:
        event_page_jump(&events->page,
                        (struct event_position){move == MOVE_FIRST ? -INT64_MAX : INT64_MAX, 0});
        move_by(events, 0);
        break;
    case MOVE_LEFT:
    case MOVE_RIGHT:
        events->scrolled =
            CLAMPED(events->scrolled + (move == MOVE_LEFT ? -SIDE_STEP : SIDE_STEP), 0, FARTHEST_SCROLL);
    }
}

static void show_on_timeline(void *state)
{
    struct events *events = state;
    const struct rows *rows = event_page_wait(&events->page);

    app_go(events->app, link_of_row(rows, event_page_selected(&events->page)));
    remember_selection(events);
}

static void handle_mouse(void *state, struct key key)
{
    struct events *events = state;

    if (key.code == KEYCODE_WHEEL_UP || key.code == KEYCODE_WHEEL_DOWN)
        move_by(events, key.code == KEYCODE_WHEEL_UP ? -WHEEL_ROWS : WHEEL_ROWS);
    if (key.code != KEYCODE_CLICK || !area_holds(events->list_area, key.x, key.y) ||
        key.y == events->list_area.y)
        return;
    event_page_wait(&events->page);

    const struct event_list list = list_of(events);
    const size_t row = list.top + (size_t)(key.y - events->list_area.y - 1);

    if (row == list.selected)
        show_on_timeline(events);
    else
        select_row(events, row);
}

static void set_filter(void *state, const char *text)
{
    struct events *events = state;

    event_page_set_filter(&events->page, text);
}

static void restore_filter(void *state)
{
    struct events *events = state;

    set_filter(events, events->filter_before_prompt);
}

static void explain_filter(void *state, struct buffer *out)
{
    (void)state;
    buffer_add_text(out, "text  key=value  name:  thread:  cpu:  kind:  -not");
}

static void edit_filter(void *state)
{
    struct events *events = state;

    free(events->filter_before_prompt);
    events->filter_before_prompt = memory_copy_text(buffer_bytes(&events->page.filter));
    app_prompt(events->app, (struct prompt){.label = "Filter: ",
                                            .text = events->filter_before_prompt,
                                            .state = events,
                                            .accepted = set_filter,
                                            .changed = set_filter,
                                            .cancelled = restore_filter,
                                            .note = explain_filter});
}

static bool clear_filter(void *state)
{
    struct events *events = state;
    const bool had_filter = events->page.filter.size > 0;

    if (had_filter)
        set_filter(events, "");
    return had_filter;
}

/* Adds the term that picks out one value of the selected event. False if the event has no such value. */
static bool print_term(const struct event_list *list, enum narrowing narrowing, struct buffer *term)
{
    static const struct {
        const char *prefix;
        enum event_column column;
    } terms[] = {
        [ONLY_NAME] = {"name:", EVENT_COLUMN_NAME},
        [HIDE_NAME] = {"-name:", EVENT_COLUMN_NAME},
        [ONLY_THREAD] = {"thread:", EVENT_COLUMN_TID},
        [ONLY_CPU] = {"cpu:", EVENT_COLUMN_CPU},
    };
    const struct datum value = rows_datum(list->rows, list->selected, terms[narrowing].column);

    buffer_add_text(term, terms[narrowing].prefix);
    if (value.type != DATUM_TEXT) {
        datum_print(term, value);
        return value.type != DATUM_NULL;
    }
    buffer_add_byte(term, '"');
    for (const char *c = value.text; *c; c++)
        buffer_printf(term, *c == '"' ? "\"%c" : "%c", *c);
    buffer_add_byte(term, '"');
    return true;
}

/* Adds a term to the filter, or takes it out if it is there. */
static void toggle_term(struct events *events, const char *term)
{
    char *padded = memory_printf(" %s ", buffer_text(&events->page.filter));
    char *wanted = memory_printf(" %s ", term);
    const char *const found = strstr(padded, wanted);
    char *changed = found ? memory_printf("%.*s %s", (int)(found - padded), padded, found + strlen(wanted))
                          : memory_printf("%s%s ", padded, term);

    changed[strlen(changed) - 1] = '\0';
    set_filter(events, changed + strspn(changed, " "));
    free(changed);
    free(wanted);
    free(padded);
}

static void narrow(void *state, int narrowing)
{
    struct events *events = state;
    struct buffer term = {0};

    event_page_wait(&events->page);
    const struct event_list list = list_of(events);

    if (print_term(&list, narrowing, &term))
        toggle_term(events, buffer_text(&term));
    else
        app_say(events->app, "This event has no %s",
                narrowing == ONLY_CPU      ? "CPU"
                : narrowing == ONLY_THREAD ? "thread"
                                           : "name");
    buffer_free(&term);
}

static const struct query *query_of(void *state)
{
    const struct events *events = state;

    return events->page.query;
}

static void copy_event(void *state, struct buffer *out)
{
    const struct event_list list = list_of(state);

    event_list_print_selected(&list, out);
}

static const struct action actions[] = {
    {{"Enter"}, "timeline", "Show the event on the timeline", .run = show_on_timeline},
    {{"/", "&"}, "filter", "Filter by text, name, thread or CPU; Esc clears the filter", .run = edit_filter},
    {{"n"}, "name", "Show only events of this name; again to undo", .run_with = narrow, ONLY_NAME},
    {{"t"}, "thread", "Show only this thread; again to undo", .run_with = narrow, ONLY_THREAD},
    {{"u"}, "CPU", "Show only this CPU; again to undo", .run_with = narrow, ONLY_CPU},
    {{"x"}, "hide", "Hide events of this name", .run_with = narrow, HIDE_NAME},
};

const struct view_ops events_screen = {
    .keys = ACTION_TABLE("Events", actions),
    .open = open_events,
    .close = close_events,
    .draw = draw_events,
    .shown = follow_timeline,
    .move = move_cursor,
    .mouse = handle_mouse,
    .escape = clear_filter,
    .query = query_of,
    .copy = copy_event,
};
