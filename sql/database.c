#include "sql/database.h"

#include <pthread.h>

#include "sql/connection.h"
#include "sql/dialect/dialect.h"
#include "sql/functions/span_join.h"
#include "sql/table_function.h"
#include "sql/tables/args_table.h"
#include "sql/tables/module.h"

enum {
    INSTRUCTIONS_BETWEEN_CANCEL_CHECKS = 4000
};

/* Counting its allocations makes SQLite take a lock for each one. */
static void configure_sqlite(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static int stop_if_cancelled(void *database)
{
    return database_is_cancelled(database);
}

static int add_function(const struct sql_function *function, struct sql_context *context)
{
    sqlite3 *handle = context->database->handle;
    const int count = function->takes_any_count ? -1 : (int)sql_column_count(function->arguments);
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;

    if (function->call)
        return sqlite3_create_function(handle, function->name, count, flags, context, function->call, NULL,
                                       NULL);
    return sqlite3_create_window_function(handle, function->name, count, flags, context, function->step,
                                          function->final, function->value, function->inverse, NULL);
}

static bool add_functions(const struct sql_package *package, struct sql_context *context)
{
    for (size_t i = 0; package->functions && package->functions[i]; i++)
        if (add_function(package->functions[i], context) != SQLITE_OK)
            return false;
    for (size_t i = 0; package->table_functions && package->table_functions[i]; i++)
        if (table_function_register(package->table_functions[i], context) != SQLITE_OK)
            return false;
    return true;
}

static size_t package_count(void)
{
    size_t count = 0;

    while (sql_package_at(count))
        count++;
    return count;
}

static bool borrows_state(const struct database *database, const struct sql_package *package)
{
    return database->first && package->is_shared;
}

static void *open_state(const struct database *database, size_t number)
{
    const struct sql_package *package = sql_package_at(number);

    if (borrows_state(database, package))
        return database->first->contexts[number].state;
    return package->open ? package->open(database->trace) : NULL;
}

static bool add_packages(struct database *database, struct error *err)
{
    const struct sql_package *package;

    for (size_t i = 0; (package = sql_package_at(i)); i++) {
        database->contexts[i] = (struct sql_context){database, database->trace, open_state(database, i)};
        if (!add_functions(package, &database->contexts[i]))
            return database_fail(database, err);
        for (size_t text = 0; !database->first && package->definitions && package->definitions[text]; text++)
            dialect_add_builtins(database->dialect, package->definitions[text]);
    }
    if (database->first)
        dialect_copy_builtins(database->dialect, database->first->dialect);
    return true;
}

static bool connect_database(struct database *database, struct error *err)
{
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;

    pthread_once(&configured, configure_sqlite);
    if (sqlite3_open_v2(":memory:", &database->handle, flags, NULL) != SQLITE_OK ||
        table_modules_register(database) != SQLITE_OK || args_table_register(database) != SQLITE_OK ||
        span_join_register(database) != SQLITE_OK)
        return database_fail(database, err);
    sqlite3_progress_handler(database->handle, INSTRUCTIONS_BETWEEN_CANCEL_CHECKS, stop_if_cancelled,
                             database);
    return add_packages(database, err);
}

static struct database *open_over(const struct trace *trace, const struct database *first, struct error *err)
{
    struct database *database = memory_zeroed(1, sizeof *database);

    database->trace = trace;
    database->tables = first ? first->tables : sql_tables_new(trace);
    database->first = first;
    database->contexts = memory_zeroed(package_count(), sizeof *database->contexts);
    database->dialect = dialect_new(database);
    if (connect_database(database, err))
        return database;
    database_close(database);
    return NULL;
}

struct database *database_open(const struct trace *trace, struct error *err)
{
    return open_over(trace, NULL, err);
}

struct database *database_open_sibling(struct database *first, struct error *err)
{
    return open_over(first->trace, first, err);
}

void database_close(struct database *database)
{
    const struct sql_package *package;

    if (!database)
        return;
    for (size_t i = 0; (package = sql_package_at(i)); i++)
        if (database->contexts[i].state && package->close && !borrows_state(database, package))
            package->close(database->contexts[i].state);
    dialect_finalize(database->dialect);
    sqlite3_close(database->handle);
    dialect_free(database->dialect);
    if (!database->first)
        sql_tables_free(database->tables);
    free(database->contexts);
    free(database);
}

sqlite3 *database_handle(const struct database *database)
{
    return database->handle;
}

const struct trace *database_trace(const struct database *database)
{
    return database->trace;
}

bool database_prepare(struct database *database, const char **sql, sqlite3_stmt **statement,
                      struct error *err)
{
    return dialect_prepare(database->dialect, sql, statement, err);
}

bool database_execute(struct database *database, const char *sql, struct error *err)
{
    for (const char *rest = sql;;) {
        const int64_t start = rest - sql;
        sqlite3_stmt *statement;
        int status;

        if (!database_prepare(database, &rest, &statement, err)) {
            err->offset += err->offset < 0 ? 0 : start;
            return false;
        }
        if (!statement)
            return true;
        while ((status = sqlite3_step(statement)) == SQLITE_ROW)
            continue;
        if (status != SQLITE_DONE)
            database_fail(database, err);
        sqlite3_finalize(statement);
        if (status != SQLITE_DONE)
            return false;
    }
}

bool database_fail(const struct database *database, struct error *err)
{
    if (database_is_cancelled(database))
        return fail_with(err, ERROR_CANCELLED, "cancelled");
    return fail_with(err, ERROR_SQL, "%s", sqlite3_errmsg(database->handle));
}

void database_cancel(struct database *database)
{
    atomic_store(&database->cancelled, true);
}

void database_resume(struct database *database)
{
    atomic_store(&database->cancelled, false);
}

bool database_is_cancelled(const struct database *database)
{
    return atomic_load_explicit(&database->cancelled, memory_order_relaxed);
}

bool database_add_modules(struct database *database, const char *directory, const char *name,
                          struct error *err)
{
    return dialect_add_modules(database->dialect, directory, name, err);
}
