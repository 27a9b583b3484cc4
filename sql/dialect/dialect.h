/* PerfettoSQL: SQLite's SQL, with PERFETTO statements and macros. database.h gives the contracts. */
#pragma once

#include "sql/database.h"

struct dialect;

struct dialect *dialect_new(struct database *database);
/* Finalizes the statements that functions hold, so it comes before closing the connection. */
void dialect_free(struct dialect *dialect);

bool dialect_prepare(struct dialect *dialect, const char **sql, sqlite3_stmt **statement, struct error *err);
/* A package's definitions. The text must outlive the dialect. */
bool dialect_add_builtins(struct dialect *dialect, const char *definitions, struct error *err);
bool dialect_add_modules(struct dialect *dialect, const char *directory, const char *name, struct error *err);
