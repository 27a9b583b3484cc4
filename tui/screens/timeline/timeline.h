#pragma once

#include "tui/app/view.h"

extern const struct view_ops timeline_screen;
