/* The keys, for the help screen and the manual, taken from the tables that dispatch them. */
#pragma once

#include <stdio.h>

#include "tui/app/view.h"

/* Every table of actions in turn, in the manual's order; NULL after the last. */
const struct action_table *key_table_at(const struct view_ops *const *views, size_t index);

/* All of docs/keys.md. */
void keys_write_markdown(FILE *out, const struct view_ops *const *views);
/* What goes under the KEYS heading of the man page. */
void keys_write_man(FILE *out, const struct view_ops *const *views);
