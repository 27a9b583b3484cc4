/* --add-sql-package, for the commands that run a user's SQL. */
#pragma once

#include "sql/database.h"
#include "tui/cli/command.h"

#define SQL_PACKAGE_OPTION                                                                  \
    {                                                                                       \
        "add-sql-package", 0, "DIR",                                                        \
            "Make DIR/a/b.sql the module DIR.a.b; with DIR@NAME, NAME.a.b. May be repeated" \
    }

/* Adds the modules of each such option that was given. */
bool invocation_add_sql_packages(const struct invocation *invocation, struct database *database,
                                 struct error *err);
