/* The pane that `y` opens: where the selection's time went. */
#pragma once

#include "tui/app/view.h"

extern const struct view_ops why_pane;
