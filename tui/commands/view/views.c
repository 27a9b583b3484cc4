#include "tui/commands/view/views.h"

#include "tui/screens/details/details.h"
#include "tui/screens/details/totals.h"
#include "tui/screens/events/events.h"
#include "tui/screens/overview/overview.h"
#include "tui/screens/sql/sql_screen.h"
#include "tui/screens/timeline/timeline.h"
#include "tui/screens/why/why.h"

const struct view_ops *const all_views[VIEW_COUNT] = {
    [SCREEN_EVENTS] = &events_screen,
    [SCREEN_SQL] = &sql_screen,
    [SCREEN_TIMELINE] = &timeline_screen,
    [SCREEN_OVERVIEW] = &overview_screen,
    [PANE_DETAILS] = &details_pane,
    [PANE_TOTALS] = &totals_pane,
    [PANE_WHY] = &why_pane,
};
