/* Copies a trace into an ordinary SQLite database, which needs none of our code to be read. */
#pragma once

#include "sql/database.h"

/* `path` is an empty file, which after a failure holds nothing of use. It gets every table of the trace, and
 * those views that Perfetto has too. Afterwards `database` may only be closed. */
bool database_export(struct database *database, const char *path, struct error *err);
