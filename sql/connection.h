/* The inside of a database, for the parts of sql/ that make it up. */
#pragma once

#include <stdatomic.h>

#include "sql/package.h"
#include "sql/tables/fields.h"

struct database {
    sqlite3 *handle;
    const struct trace *trace;
    struct sql_tables *tables;
    bool owns_tables; /* a sibling borrows them */
    atomic_bool cancelled;
    struct sql_context *contexts; /* one for each package */
    struct dialect *dialect;
};
