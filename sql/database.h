/* SQLite over a frozen trace. */
#pragma once

#include <sqlite3.h>

#include "model/error.h"
#include "model/trace.h"

struct database;

/* Borrows the trace. NULL on failure. One thread at a time may use a database. */
struct database *database_open(const struct trace *trace, struct error *err);
/* A second connection, for another thread. It shares the indexes of `first`, and must be closed before it.
 * What SQL creates on one is not seen on the other. */
struct database *database_open_sibling(struct database *first, struct error *err);
/* Every statement must have been finalized. Takes NULL. */
void database_close(struct database *database);

sqlite3 *database_handle(const struct database *database);
const struct trace *database_trace(const struct database *database);

/* Prepares the next statement of `*sql` and moves `*sql` past it. `*statement` is NULL when there is none
 * left. The caller steps and finalizes it. PERFETTO statements on the way, which give no rows, are carried
 * out at once. On failure `*sql` stays, and the error's offset counts from it. */
bool database_prepare(struct database *database, const char **sql, sqlite3_stmt **statement,
                      struct error *err);
/* Runs every statement and drops the rows. */
bool database_execute(struct database *database, const char *sql, struct error *err);
/* Fills `err` with why the latest step failed, as ERROR_CANCELLED or ERROR_SQL, and returns false. */
bool database_fail(const struct database *database, struct error *err);

/* Makes the running statement fail soon with SQLITE_INTERRUPT, and later ones too, until database_resume().
 * Any thread, or a signal handler, may call these three. */
void database_cancel(struct database *database);
void database_resume(struct database *database);
bool database_is_cancelled(const struct database *database);

/* Lets INCLUDE PERFETTO MODULE find the .sql files under `directory`: a/b.sql is the module `name`.a.b.
 * A NULL `name` stands for the directory's own. */
bool database_add_modules(struct database *database, const char *directory, const char *name,
                          struct error *err);
