/* PerfettoSQL: SQLite's SQL, with PERFETTO statements and macros. database.h gives the contracts. */
#pragma once

#include "sql/database.h"

struct dialect;

struct dialect *dialect_new(struct database *database);
/* Finalizes the statements that functions hold. Then close the connection, and then free the dialect. */
void dialect_finalize(struct dialect *dialect);
void dialect_free(struct dialect *dialect);

bool dialect_prepare(struct dialect *dialect, const char **sql, sqlite3_stmt **statement, struct error *err);
/* A package's definitions. The text must outlive the dialect. */
void dialect_add_builtins(struct dialect *dialect, const char *definitions);
/* Instead: all that were added to another, which may be in use on its own thread. */
void dialect_copy_builtins(struct dialect *dialect, const struct dialect *other);
bool dialect_add_modules(struct dialect *dialect, const char *directory, const char *name, struct error *err);
