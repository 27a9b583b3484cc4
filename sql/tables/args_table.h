/* The args table. Its rows are not stored: each set is decoded when a query reaches it. */
#pragma once

#include "sql/package.h"

extern const struct sql_column args_columns[];

/* Returns SQLite's status. */
int args_table_register(struct database *database);
