#pragma once

#include "tui/app/view.h"

/* Every screen and pane, by its view_id. */
extern const struct view_ops *const all_views[VIEW_COUNT];
