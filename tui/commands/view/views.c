#include "tui/commands/view/views.h"

#include "tui/screens/details/details.h"
#include "tui/screens/details/totals.h"
#include "tui/screens/events/events.h"
#include "tui/screens/overview/overview.h"
#include "tui/screens/timeline/timeline.h"
#include "tui/screens/why/why.h"

static void *open_unbuilt(struct app *app)
{
    return app;
}

static void close_unbuilt(void *state)
{
    (void)state;
}

static void draw_unbuilt(void *state, struct area area, bool has_focus)
{
    (void)state, (void)has_focus;
    draw_text(area, 1, 0, STYLE_DIM, "Not built yet");
}

static void edit_unbuilt(void *state, const char *sql)
{
    (void)state, (void)sql;
}

#define UNBUILT(name)                                                                                \
    &(const struct view_ops)                                                                         \
    {                                                                                                \
        .keys = {.title = name}, .open = open_unbuilt, .close = close_unbuilt, .draw = draw_unbuilt, \
        .edit_sql = edit_unbuilt                                                                     \
    }

const struct view_ops *const all_views[VIEW_COUNT] = {
    [SCREEN_EVENTS] = &events_screen,
    [SCREEN_SQL] = UNBUILT("SQL"),
    [SCREEN_TIMELINE] = &timeline_screen,
    [SCREEN_OVERVIEW] = &overview_screen,
    [PANE_DETAILS] = &details_pane,
    [PANE_TOTALS] = &totals_pane,
    [PANE_WHY] = &why_pane,
};
