/* What the timeline adds to SQL. The package's state is a struct summaries. */
#pragma once

#include "sql/table_function.h"

extern const struct table_function timeline_cells_function, timeline_next_function, timeline_span_function,
    timeline_keep_function, timeline_search_function, timeline_match_function;
