/* The Events screen: kernel events, slices and log lines in one list, in step with the timeline. */
#pragma once

#include "tui/app/view.h"

extern const struct view_ops events_screen;
