/* The Overview screen: the summary, with every row a link. */
#pragma once

#include "tui/app/view.h"

extern const struct view_ops overview_screen;
