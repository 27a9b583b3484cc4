/* The pane that describes whatever is selected. */
#pragma once

#include "tui/app/view.h"

extern const struct view_ops details_pane;
