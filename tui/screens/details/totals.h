/* The pane for a time range: tabs of totals over the rows that it covers. */
#pragma once

#include "tui/app/view.h"

extern const struct view_ops totals_pane;
