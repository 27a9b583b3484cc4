/* Three groups of properties stand side by side, or share a column where the pane is narrow. Each column
 * scrolls by itself. */
#include "tui/screens/details/details.h"

#include "sql/statements.h"
#include "tui/app/app.h"
#include "tui/screens/details/properties.h"

enum group {
    GROUP_FACTS,
    GROUP_CONTEXT,
    GROUP_ARGS,
    GROUP_COUNT
};
enum {
    NARROWEST_COLUMN = 36
};

struct details {
    struct app *app;
    struct query *queries[GROUP_COUNT], *warm_up;
    struct link item; /* that the cursor's place belongs to */
    struct folds folds;
    struct sheet columns[GROUP_COUNT];
    int column_count, column;
};

/* The groups from `first` up to `end`, which share a column. */
struct column_groups {
    const struct details *details;
    enum group first, end;
};

static void *open_details(struct app *app)
{
    struct details *details = memory_zeroed(1, sizeof *details);

    details->app = app;
    for (int group = 0; group < GROUP_COUNT; group++)
        details->queries[group] = query_new(app, LANE_PANE);
    details->warm_up = query_new(app, LANE_IDLE);
    return details;
}

static void close_details(void *state)
{
    struct details *details = state;

    for (int column = 0; column < GROUP_COUNT; column++)
        sheet_free(&details->columns[column]);
    folds_free(&details->folds);
    free(details);
}

static const char *statement_for(enum link_kind kind, enum group group)
{
    static const char *const statements[][2] = {
        [LINK_NONE] = {details_facts_trace_sql, details_context_nothing_sql},
        [LINK_TIME] = {details_facts_span_sql, details_context_nothing_sql},
        [LINK_RANGE] = {details_facts_span_sql, details_context_nothing_sql},
        [LINK_SLICE] = {details_facts_slice_sql, details_context_states_sql},
        [LINK_THREAD_STATE] = {details_facts_state_sql, details_context_run_sql},
        [LINK_SCHED] = {details_facts_stay_sql, details_context_run_sql},
        [LINK_COUNTER] = {details_facts_sample_sql, details_context_nothing_sql},
        [LINK_THREAD] = {details_facts_thread_sql, details_context_states_sql},
        [LINK_PROCESS] = {details_facts_process_sql, details_context_process_sql},
        [LINK_CPU] = {details_facts_cpu_sql, details_context_cpu_sql},
        [LINK_TRACK] = {details_facts_track_sql, details_context_nothing_sql},
    };
    if (group == GROUP_ARGS)
        return kind == LINK_NONE ? details_context_nothing_sql : details_args_sql;
    return statements[kind][group];
}

static void ask(struct details *details)
{
    const struct link item = app_selection(details->app)->item;

    if (item.kind != details->item.kind || item.id != details->item.id) {
        for (int column = 0; column < GROUP_COUNT; column++)
            sheet_rewind(&details->columns[column]);
        details->column = 0;
    }
    details->item = item;
    for (int group = 0; group < GROUP_COUNT; group++)
        QUERY_ASK(details->queries[group], statement_for(item.kind, group),
                  BIND_TEXT(":kind", properties_kind_name(item.kind)), BIND_INTEGER(":id", item.id),
                  BIND_INTEGER(":ts", item.ts), BIND_INTEGER(":dur", item.dur));
    query_ask(details->warm_up, details_context_warm_up_sql, NULL, 0);
}

static struct properties properties_of(const struct details *details, enum group group)
{
    return (struct properties){query_rows(details->queries[group]),
                               group == GROUP_ARGS ? &details->folds : NULL, group};
}

static int paint_column(void *context, struct sheet *sheet, struct area area)
{
    const struct column_groups *groups = context;
    int y = 0;

    for (enum group group = groups->first; group < groups->end; group++) {
        const struct properties properties = properties_of(groups->details, group);

        y = properties_paint(&properties, sheet, area, y);
    }
    return y;
}

static void draw_details(void *state, struct area area, bool has_focus)
{
    struct details *details = state;
    int widths[GROUP_COUNT];
    int filled = 0;
    int x = 0;

    ask(details);
    for (int group = 0; group < GROUP_COUNT; group++) {
        const struct properties properties = properties_of(details, group);

        widths[group] = properties_width(&properties);
        filled += widths[group] > 0;
    }
    details->column_count = MAX_OF(MIN_OF(filled, area.width / NARROWEST_COLUMN), 1);
    details->column = MIN_OF(details->column, details->column_count - 1);

    struct column_groups groups = {details, GROUP_FACTS, GROUP_FACTS};
    for (int column = 0; column < details->column_count; column++) {
        const int left = details->column_count - column;
        int width = area.width - x;

        for (groups.first = groups.end; groups.first < GROUP_ARGS && widths[groups.first] == 0;)
            groups.first++;
        groups.end = left == 1 ? GROUP_COUNT : groups.first + 1;
        if (left > 1)
            width = MIN_OF(MAX_OF(widths[groups.first] + 2, NARROWEST_COLUMN), width / left);
        sheet_paint(&details->columns[column], width - 1, paint_column, &groups);
        sheet_show(&details->columns[column], area_part(area, x, 0, width, area.height),
                   has_focus && column == details->column);
        x += width;
    }
}

static void title(void *state, struct buffer *out)
{
    const struct details *details = state;

    buffer_add_text(out, rows_text(query_rows(details->queries[GROUP_FACTS]), 0, PROPERTY_VALUE));
}

static const struct sheet_item *selected(const struct details *details)
{
    return sheet_selected(&details->columns[details->column]);
}

static bool is_in_tree(const void *state)
{
    const struct sheet_item *item = selected(state);
    return item && item->group == GROUP_ARGS;
}

/* On a value, this folds the branch around it, and the cursor goes there. */
static void fold(void *state)
{
    struct details *details = state;
    struct sheet *sheet = &details->columns[details->column];
    const struct rows *rows = query_rows(details->queries[GROUP_ARGS]);
    struct bytes path = properties_branch(rows, selected(details));

    if (path.size == 0)
        path = properties_parent_path(text_of(rows_text(rows, selected(details)->row, PROPERTY_LABEL)));
    if (path.size == 0)
        return;
    while (sheet->cursor > 0 && selected(details)->part != path.size)
        sheet->cursor--;
    folds_toggle(&details->folds, path);
}

static void follow(void *state)
{
    struct details *details = state;
    const struct sheet_item *item = selected(details);

    if (item && item->part)
        fold(details);
    else if (item)
        app_go(details->app, properties_link(query_rows(details->queries[item->group]), item->row));
}

static void move(void *state, enum move move)
{
    struct details *details = state;

    if (move == MOVE_LEFT)
        details->column = MAX_OF(details->column - 1, 0);
    else if (move == MOVE_RIGHT)
        details->column = MAX_OF(MIN_OF(details->column + 1, details->column_count - 1), 0);
    else
        sheet_move(&details->columns[details->column], move);
}

static void mouse(void *state, struct key key)
{
    struct details *details = state;

    for (int column = 0; column < details->column_count; column++) {
        struct sheet *sheet = &details->columns[column];

        if (!area_holds(sheet->window, key.x, key.y))
            continue;
        details->column = column;
        if (sheet_mouse(sheet, key))
            follow(details);
        return;
    }
}

static const struct query *selected_query(void *state)
{
    const struct details *details = state;
    const struct sheet_item *item = selected(details);

    return details->queries[item ? item->group : GROUP_FACTS];
}

static void copy(void *state, struct buffer *out)
{
    struct details *details = state;

    ask(details);
    for (int group = 0; group < GROUP_COUNT; group++)
        properties_copy(query_wait(details->queries[group]), out);
}

static const struct action actions[] = {
    {{"Enter"}, "follow", "Follow the link, or fold or unfold the args", .run = follow},
    {{"Space"}, "fold", "Fold or unfold these args", .run = fold, .applies = is_in_tree},
};

const struct view_ops details_pane = {
    .keys = ACTION_TABLE("Details", actions),
    .open = open_details,
    .close = close_details,
    .draw = draw_details,
    .title = title,
    .move = move,
    .mouse = mouse,
    .query = selected_query,
    .copy = copy,
};
