/* SQLite over a frozen trace. */
#pragma once

#include <sqlite3.h>

#include "model/error.h"
#include "model/trace.h"

struct database;

/* Borrows the trace. NULL on failure. One thread at a time may use a database. */
struct database *database_open(const struct trace *trace, struct error *err);
void database_close(struct database *database);

/* Prepares the next statement of `*sql` and moves `*sql` past it. `*statement` is NULL when there is none
 * left. The caller steps and finalizes it. */
bool database_prepare(struct database *database, const char **sql, sqlite3_stmt **statement,
                      struct error *err);
