#include "sql/dialect/dialect.h"

struct dialect {
    struct database *database;
};

struct dialect *dialect_new(struct database *database)
{
    struct dialect *dialect = memory_zeroed(1, sizeof *dialect);

    dialect->database = database;
    return dialect;
}

void dialect_free(struct dialect *dialect)
{
    free(dialect);
}

bool dialect_prepare(struct dialect *dialect, const char **sql, sqlite3_stmt **statement, struct error *err)
{
    sqlite3 *handle = database_handle(dialect->database);
    const char *rest = *sql;

    *statement = NULL;
    while (*rest && !*statement) {
        const char *start = rest;

        if (sqlite3_prepare_v2(handle, start, -1, statement, &rest) != SQLITE_OK) {
            const int offset = sqlite3_error_offset(handle);
            return fail_at(err, ERROR_SQL, offset < 0 ? -1 : start - *sql + offset, "%s",
                           sqlite3_errmsg(handle));
        }
    }
    *sql = rest;
    return true;
}

bool dialect_add_builtins(struct dialect *dialect, const char *definitions, struct error *err)
{
    return database_execute(dialect->database, definitions, err);
}

bool dialect_add_modules(struct dialect *dialect, const char *directory, const char *name, struct error *err)
{
    (void)dialect, (void)name;
    return fail_with(err, ERROR_SQL, "cannot add modules from %s yet", directory);
}
