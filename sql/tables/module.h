/* One virtual table module that serves every table of the model. */
#pragma once

#include "sql/database.h"

/* Returns SQLite's status. */
int table_modules_register(struct database *database);
