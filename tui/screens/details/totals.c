#include "tui/screens/details/totals.h"

#include "model/format.h"
#include "sql/statements.h"
#include "tui/app/app.h"
#include "tui/widgets/grid.h"

enum tab {
    TAB_SLICES,
    TAB_THREADS,
    TAB_PROCESSES,
    TAB_STATES,
    TAB_COUNTERS,
    TAB_ARGS,
    TAB_COUNT
};

static const struct {
    const char *title, *sql;
    const char *condition; /* a column of details_totals_contents_sql */
} tabs[TAB_COUNT] = {
    [TAB_SLICES] = {"Slices", details_totals_slices_sql, "has_slices"},
    [TAB_THREADS] = {"CPU by thread", details_totals_threads_sql, "has_cpu"},
    [TAB_PROCESSES] = {"CPU by process", details_totals_processes_sql, "has_cpu"},
    [TAB_STATES] = {"States", details_totals_states_sql, "has_states"},
    [TAB_COUNTERS] = {"Counters", details_totals_counters_sql, "has_counters"},
    [TAB_ARGS] = {"By arg", details_totals_keys_sql, "has_slices"},
};

static const struct grid_column columns[] = {
    {"thread", "Thread", GRID_EXACT},
    {"process", "Process", GRID_EXACT},
    {"cpu_dur", "CPU time", GRID_DURATION},
    {"share", "Of one CPU", GRID_SHARE},
    {"stays", "Runs", GRID_COUNT},
    {"threads", "Threads", GRID_COUNT},
    {"running_dur", "Running", GRID_DURATION},
    {"runnable_dur", "Runnable", GRID_DURATION},
    {"blocked_dur", "Blocked", GRID_DURATION},
    {"sleeping_dur", "Sleeping", GRID_DURATION},
    {"name", "Slice", GRID_EXACT},
    {"count", "Count", GRID_COUNT},
    {"total_dur", "Total", GRID_DURATION},
    {"self_dur", "Self", GRID_DURATION},
    {"median_dur", "Median", GRID_DURATION},
    {"max_dur", "Longest", GRID_DURATION},
    {"counter", "Counter", GRID_EXACT},
    {"owner", "Of", GRID_EXACT},
    {"min_value", "Least", GRID_QUANTITY},
    {"mean_value", "Mean", GRID_QUANTITY},
    {"max_value", "Most", GRID_QUANTITY},
    {"change", "Change", GRID_QUANTITY},
    {"samples", "Samples", GRID_COUNT},
    {"key", "Key to group by", GRID_EXACT},
    {"slices", "Slices", GRID_COUNT},
    {"example", "Example", GRID_EXACT},
    {"value", "Value", GRID_EXACT},
    {"utid", NULL, GRID_HIDDEN},
    {"upid", NULL, GRID_HIDDEN},
    {"slice_id", NULL, GRID_HIDDEN},
    {"counter_id", NULL, GRID_HIDDEN},
    {0},
};

struct totals {
    struct app *app;
    struct query *contents, *query;
    struct grid grid;
    enum tab chosen;       /* it is shown whenever the range has anything for it */
    const char *shown_sql; /* the statement whose rows the grid holds */
    char *key;             /* that slices are grouped by; NULL to list the keys */
    struct area tab_areas[TAB_COUNT];
};

static void *open_totals(struct app *app)
{
    struct totals *totals = memory_zeroed(1, sizeof *totals);

    totals->app = app;
    totals->contents = query_new(app, LANE_PANE);
    totals->query = query_new(app, LANE_PANE);
    totals->grid = (struct grid){.columns = columns, .trace_start = app_trace_start(app)};
    grid_set_rows(&totals->grid, query_rows(totals->query));
    return totals;
}

static void close_totals(void *state)
{
    struct totals *totals = state;

    grid_free(&totals->grid);
    free(totals->key);
    free(totals);
}

static bool applies(const struct totals *totals, enum tab tab)
{
    const struct rows *contents = query_rows(totals->contents);
    return rows_integer(contents, 0, rows_column(contents, tabs[tab].condition)) != 0;
}

/* The first tab that applies, from `tab` on in a direction; TAB_COUNT if none does. */
static enum tab find_tab(const struct totals *totals, int tab, int direction)
{
    for (int tried = 0; tried < TAB_COUNT; tried++, tab += direction) {
        if (applies(totals, (tab + 2 * TAB_COUNT) % TAB_COUNT))
            return (tab + 2 * TAB_COUNT) % TAB_COUNT;
    }
    return TAB_COUNT;
}

static enum tab shown_tab(const struct totals *totals)
{
    return applies(totals, totals->chosen) ? totals->chosen : find_tab(totals, 0, 1);
}

static void ask_about_range(struct totals *totals, struct query *query, const char *sql)
{
    const struct selection *selection = app_selection(totals->app);
    const bool needs_time = query != totals->contents;

    QUERY_ASK(query, sql, BIND_INTEGER(":from", needs_time ? selection->item.ts : 0),
              BIND_INTEGER(":to", needs_time ? selection->item.ts + selection->item.dur : 0),
              BIND_TEXT(":utids", selection->utids), BIND_TEXT(":cpus", selection->cpus),
              BIND_TEXT(":track_ids", selection->track_ids), BIND_TEXT(":key", totals->key));
}

static void ask(struct totals *totals)
{
    const enum tab tab = shown_tab(totals);
    const char *const sql = tab == TAB_COUNT                 ? NULL
                            : tab == TAB_ARGS && totals->key ? details_totals_by_arg_sql
                                                             : tabs[tab].sql;

    ask_about_range(totals, totals->contents, details_totals_contents_sql);
    if (sql != totals->shown_sql) {
        query_forget(totals->query);
        grid_reset(&totals->grid);
    }
    totals->shown_sql = sql;
    if (sql)
        ask_about_range(totals, totals->query, sql);
    if (query_take_change(totals->query))
        grid_set_rows(&totals->grid, query_rows(totals->query));
}

static void draw_tabs(struct totals *totals, struct area line)
{
    int x = 0;

    for (enum tab tab = 0; tab < TAB_COUNT; tab++) {
        const struct style style = tab == shown_tab(totals) ? STYLE_BAR : STYLE_LINK;
        const int start = x;

        if (tab == TAB_ARGS && totals->key && applies(totals, tab))
            x = draw_format(line, x, 0, style, " By %s ", totals->key);
        else if (applies(totals, tab))
            x = draw_format(line, x, 0, style, " %s ", tabs[tab].title);
        totals->tab_areas[tab] = area_part(line, start, 0, x - start, 1);
    }
}

static void draw_totals(void *state, struct area area, bool has_focus)
{
    struct totals *totals = state;

    ask(totals);
    draw_tabs(totals, area_lines(area, 0, 1));
    if (query_rows(totals->query)->count > 0)
        grid_draw(&totals->grid, area_lines(area, 1, area.height), has_focus);
    else if (query_state(totals->query) != QUERY_RUNNING && query_state(totals->contents) == QUERY_DONE)
        draw_text(area, 1, 1, STYLE_DIM,
                  query_state(totals->query) == QUERY_CANCELLED ? "Cancelled"
                                                                : "Nothing of this kind is in the range");
}

static void title(void *state, struct buffer *out)
{
    const struct totals *totals = state;
    const struct link range = app_selection(totals->app)->item;

    buffer_printf(out, "Range: %s from %s", format_duration(range.dur).text,
                  format_time(range.ts - app_trace_start(totals->app), MAX_OF(range.dur / 100, 1)).text);
}

static void change_tab(void *state, int direction)
{
    struct totals *totals = state;
    const enum tab tab = find_tab(totals, (int)shown_tab(totals) + direction, direction);

    if (tab != TAB_COUNT)
        totals->chosen = tab;
}

static void group_by(void *state, const char *key)
{
    struct totals *totals = state;

    free(totals->key);
    totals->key = key && *key ? memory_copy_text(bytes_of_text(key)) : NULL;
    totals->chosen = TAB_ARGS;
    if (query_state(totals->query) == QUERY_CANCELLED)
        query_forget(totals->query);
}

static void ask_for_key(void *state)
{
    struct totals *totals = state;

    app_prompt(totals->app, (struct prompt){"Group slices by the arg: ", NULL, totals, .accepted = group_by});
}

static bool has_slices(const void *state)
{
    return applies(state, TAB_SLICES);
}

static void follow(void *state)
{
    struct totals *totals = state;
    const struct rows *rows = query_rows(totals->query);
    const size_t row = grid_selected_row(&totals->grid);

    if (totals->shown_sql == details_totals_keys_sql)
        group_by(totals, rows_text(rows, row, 0));
    else
        app_go(totals->app, link_of_row(rows, row));
}

static bool escape(void *state)
{
    struct totals *totals = state;
    const bool is_grouped = totals->shown_sql == details_totals_by_arg_sql;

    if (is_grouped)
        group_by(totals, NULL);
    return is_grouped;
}

static void mouse(void *state, struct key key)
{
    struct totals *totals = state;

    if (key.code == KEYCODE_WHEEL_UP || key.code == KEYCODE_WHEEL_DOWN)
        grid_move(&totals->grid, key.code == KEYCODE_WHEEL_UP ? MOVE_UP : MOVE_DOWN);
    else if (grid_mouse(&totals->grid, key))
        follow(totals);
    for (enum tab tab = 0; tab < TAB_COUNT && key.code == KEYCODE_CLICK; tab++) {
        if (area_holds(totals->tab_areas[tab], key.x, key.y))
            totals->chosen = tab;
    }
}

static struct grid *grid(void *state)
{
    struct totals *totals = state;

    ask(totals);
    return &totals->grid;
}

static const struct query *shown_query(void *state)
{
    const struct totals *totals = state;

    return totals->query;
}

static const struct action actions[] = {
    {{"<"}, "tab", "Show the totals of the tab before", .run_with = change_tab, -1},
    {{">", "Space"}, "tab", "Show the totals of the next tab", .run_with = change_tab, 1},
    {{"Enter"}, "go there", "Go to the row's thread or longest slice, or group by its key", .run = follow},
    {{"b"},
     "by arg",
     "Group the slices by an arg whose key you type",
     .run = ask_for_key,
     .applies = has_slices},
};

const struct view_ops totals_pane = {
    .keys = ACTION_TABLE("Totals of a range", actions),
    .open = open_totals,
    .close = close_totals,
    .draw = draw_totals,
    .title = title,
    .grid = grid,
    .mouse = mouse,
    .escape = escape,
    .query = shown_query,
};
