/* The SQL screen: an editor above the results, or above the schema browser. */
#pragma once

#include "tui/app/view.h"

extern const struct view_ops sql_screen;
