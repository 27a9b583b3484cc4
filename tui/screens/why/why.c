#include "tui/screens/why/why.h"

#include "sql/statements.h"
#include "tui/app/app.h"
#include "tui/screens/why/tree.h"

struct why {
    struct app *app;
    struct query *subject, *answer, *path;
    struct sheet sheet;
    struct link asked;
};

static void *open_why(struct app *app)
{
    struct why *why = memory_zeroed(1, sizeof *why);

    why->app = app;
    why->subject = query_new(app, LANE_PANE);
    why->answer = query_new(app, LANE_PANE);
    why->path = query_new(app, LANE_PANE);
    return why;
}

static void close_why(void *state)
{
    struct why *why = state;

    sheet_free(&why->sheet);
    free(why);
}

/* The selection's thread, or -1. */
static int64_t thread_of(struct why *why, struct link item)
{
    if (item.kind == LINK_THREAD || item.kind == LINK_RANGE)
        return item.id;
    QUERY_ASK(why->subject, triage_why_subject_sql,
              BIND_INTEGER(":thread_state_id", item.kind == LINK_THREAD_STATE ? item.id : -1),
              BIND_INTEGER(":sched_id", item.kind == LINK_SCHED ? item.id : -1),
              BIND_INTEGER(":upid", item.kind == LINK_PROCESS ? item.id : -1));

    const struct rows *rows = query_wait(why->subject);
    return rows->count ? rows_integer(rows, 0, 0) : -1;
}

/* A slice, a thread with a span of time, or LINK_NONE. */
static struct link subject_of(struct why *why, struct selection selection)
{
    const struct link item = selection.item;
    const int64_t utid = item.kind == LINK_SLICE ? -1 : thread_of(why, item);

    if (item.kind == LINK_SLICE)
        return LINK_TO(LINK_SLICE, item.id);
    if (utid < 0)
        return LINK_TO(LINK_NONE, 0);
    if (item.has_time && item.kind != LINK_THREAD && item.kind != LINK_PROCESS)
        return LINK_AT(LINK_THREAD, utid, item.ts, item.dur);
    return LINK_AT(LINK_THREAD, utid, selection.from, selection.to - selection.from);
}

static void ask(struct why *why)
{
    const struct link subject = why->asked = *app_why_subject(why->app);

    query_forget(why->answer);
    sheet_rewind(&why->sheet);
    if (subject.kind == LINK_SLICE)
        QUERY_ASK(why->answer, triage_why_slice_sql, BIND_INTEGER(":slice_id", subject.id));
    else if (subject.kind == LINK_THREAD)
        QUERY_ASK(why->answer, triage_why_range_sql, BIND_INTEGER(":utid", subject.id),
                  BIND_INTEGER(":from", subject.ts), BIND_INTEGER(":to", subject.ts + subject.dur));
}

/* The question is fixed here, because following the answer's links changes the selection. */
static void explain_selection(void *state)
{
    struct why *why = state;

    *app_why_subject(why->app) = subject_of(why, *app_selection(why->app));
    ask(why);
    query_wait(why->answer);
}

static bool has_gone_back(const struct why *why)
{
    const struct link subject = *app_why_subject(why->app);

    return subject.kind != why->asked.kind || subject.id != why->asked.id || subject.ts != why->asked.ts ||
           subject.dur != why->asked.dur;
}

static void paint(struct why *why, int width, bool stands_alone)
{
    sheet_paint(&why->sheet, width, why_tree_paint,
                &(struct why_tree){query_rows(why->answer), stands_alone});
}

static void draw_why(void *state, struct area area, bool has_focus)
{
    struct why *why = state;

    if (has_gone_back(why))
        ask(why);
    paint(why, area.width - 1, false);
    sheet_show(&why->sheet, area, has_focus);
    if (why->asked.kind == LINK_NONE)
        draw_wrapped(area_part(area, 1, 0, area.width, area.height), 0, STYLE_PLAIN,
                     "Select a slice, a thread, one of its states or a range of its time, and press y.");
}

static void title(void *state, struct buffer *out)
{
    const struct why *why = state;
    const struct rows *rows = query_rows(why->answer);

    if (rows->count > 0)
        buffer_printf(out, "Why: %s", rows_text(rows, 0, rows_column(rows, "description")));
}

static int64_t integer_in(const struct rows *rows, size_t row, const char *column, int64_t otherwise)
{
    const int place = rows_column(rows, column);
    return rows_is_null(rows, row, place) ? otherwise : rows_integer(rows, row, place);
}

/* To the part's longest stretch: the slice, if that is what the part is, or else the thread at that time. */
static struct link link_of_part(const struct rows *rows, size_t row)
{
    const char *const kind = rows_text(rows, row, rows_column(rows, "kind"));
    const int64_t slice = integer_in(rows, row, "longest_slice_id", -1);
    const int64_t utid = integer_in(rows, row, "utid", -1);

    if (slice >= 0 && (strcmp(kind, "slice") == 0 || strcmp(kind, "interrupt") == 0))
        return LINK_TO(LINK_SLICE, slice);
    return LINK_AT(utid < 0 ? LINK_TIME : LINK_THREAD, utid, integer_in(rows, row, "longest_ts", 0),
                   integer_in(rows, row, "longest_dur", 0));
}

static void follow(void *state)
{
    struct why *why = state;
    const struct sheet_item *item = sheet_selected(&why->sheet);

    app_go(why->app, item ? link_of_part(query_rows(why->answer), item->row) : LINK_TO(LINK_NONE, 0));
}

static void show_path(void *state)
{
    struct why *why = state;
    const struct link whole = link_of_part(query_rows(why->answer), 0);

    QUERY_ASK(why->path, triage_why_path_sql, BIND_INTEGER(":utid", whole.id),
              BIND_INTEGER(":from", whole.ts), BIND_INTEGER(":to", whole.ts + whole.dur));

    const struct rows *steps = query_wait(why->path);
    if (steps->count > 0)
        app_add_row(why->app, "critical path", steps);
    else if (query_state(why->path) == QUERY_DONE)
        app_say(why->app, "There is no path to show without a thread's states");
    query_forget(why->path);
}

static void move(void *state, enum move move)
{
    struct why *why = state;

    sheet_move(&why->sheet, move);
}

static void mouse(void *state, struct key key)
{
    struct why *why = state;

    if (sheet_mouse(&why->sheet, key))
        follow(why);
}

static const struct query *answer_query(void *state)
{
    const struct why *why = state;

    return why->answer;
}

static void copy(void *state, struct buffer *out)
{
    enum {
        WIDTH = 100
    };
    struct why *why = state;

    paint(why, WIDTH, true);
    sheet_write(&why->sheet, out, false);
}

static const struct action actions[] = {
    {{"Enter"}, "go there", "Show the longest stretch of this part on the timeline", .run = follow},
    {{"p"}, "pin path", "Pin the critical path to the timeline", .run = show_path},
};

const struct view_ops why_pane = {
    .keys = ACTION_TABLE("Why", actions),
    .open = open_why,
    .close = close_why,
    .draw = draw_why,
    .shown = explain_selection,
    .title = title,
    .move = move,
    .mouse = mouse,
    .query = answer_query,
    .copy = copy,
};
