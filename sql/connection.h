/* The inside of a database, for the parts of sql/ that make it up. */
#pragma once

#include <stdatomic.h>

#include "sql/package.h"
#include "sql/tables/fields.h"

struct database {
    sqlite3 *handle;
    const struct trace *trace;
    struct sql_tables *tables;
    const struct database *first; /* whose tables a sibling borrows; else NULL */
    atomic_bool cancelled;
    struct sql_context *contexts; /* one for each package */
    struct dialect *dialect;
    unsigned futile_totals; /* plans so far that add up rows, but would leave nearly as many */
};

/* Whether this is the name of a table that holds the trace. */
static inline bool database_has_trace_table(const char *name)
{
    return table_find(name) || sqlite3_stricmp(name, "args") == 0;
}
