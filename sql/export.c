#include "sql/export.h"

#include "sql/dialect/state.h"
#include "sql/virtual_table.h"

extern const struct sql_package views_package;

struct export
{
    struct database *database;
    sqlite3 *out;
    struct error *err;
};

static bool output_failed(const struct export *export)
{
    return fail_with(export->err, ERROR_IO, "cannot write the database: %s", sqlite3_errmsg(export->out));
}

static bool execute(const struct export *export, const char *sql)
{
    return sqlite3_exec(export->out, sql, NULL, NULL, NULL) == SQLITE_OK || output_failed(export);
}

/* In every table and view, a first column with such a name is a key. */
static bool is_key_name(const char *column)
{
    return strcmp(column, "id") == 0 || strcmp(column, "utid") == 0 || strcmp(column, "upid") == 0;
}

static bool create_table(const struct export *export, const char *name, sqlite3_stmt *rows,
                         sqlite3_stmt **insert)
{
    struct buffer create = {0};
    struct buffer values = {0};

    buffer_printf(&create, "CREATE TABLE \"%s\"(", name);
    buffer_printf(&values, "INSERT INTO \"%s\" VALUES(", name);
    for (int i = 0; i < sqlite3_column_count(rows); i++) {
        const char *column = memory_checked((void *)sqlite3_column_name(rows, i));
        const char *after = i + 1 < sqlite3_column_count(rows) ? ", " : ")";

        sql_add_identifier(&create, bytes_of_text(column));
        buffer_printf(&create, " %s%s%s", sql_type_name(sql_type_named(sqlite3_column_decltype(rows, i))),
                      i == 0 && is_key_name(column) ? " PRIMARY KEY" : "", after);
        buffer_printf(&values, "?%s", after);
    }
    const bool succeeded =
        execute(export, buffer_text(&create)) &&
        (sqlite3_prepare_v2(export->out, buffer_text(&values), -1, insert, NULL) == SQLITE_OK ||
         output_failed(export));

    buffer_free(&create);
    buffer_free(&values);
    return succeeded;
}

static bool copy_rows(const struct export *export, sqlite3_stmt *rows, sqlite3_stmt *insert)
{
    const int count = sqlite3_column_count(rows);
    int status;

    while ((status = sqlite3_step(rows)) == SQLITE_ROW) {
        for (int i = 0; i < count; i++)
            sqlite3_bind_value(insert, i + 1, sqlite3_column_value(rows, i));
        if (sqlite3_step(insert) != SQLITE_DONE)
            return output_failed(export);
        sqlite3_reset(insert);
    }
    return status == SQLITE_DONE || database_fail(export->database, export->err);
}

static bool copy_table(const struct export *export, const char *name)
{
    char *sql = memory_printf("SELECT * FROM \"%s\"", name);
    const char *rest = sql;
    sqlite3_stmt *rows = NULL;
    sqlite3_stmt *insert = NULL;
    const bool succeeded = database_prepare(export->database, &rest, &rows, export->err) &&
                           create_table(export, name, rows, &insert) && copy_rows(export, rows, insert);

    sqlite3_finalize(rows);
    sqlite3_finalize(insert);
    free(sql);
    return succeeded;
}

/* A view that needs our functions or hidden columns becomes a table. */
static bool copy_view(const struct export *export, const struct definition *view)
{
    char *name = memory_copy_text(view->name);
    char *statement = memory_copy_text(view->statement);
    sqlite3_stmt *query;
    const bool stands_alone = sqlite3_prepare_v2(export->out, (const char *)view->body.data,
                                                 (int)view->body.size, &query, NULL) == SQLITE_OK;

    sqlite3_finalize(query);
    const bool succeeded = stands_alone ? execute(export, statement) : copy_table(export, name);

    free(name);
    free(statement);
    return succeeded;
}

static bool copy_views(const struct export *export, const char *definitions)
{
    bool succeeded = true;

    for (struct bytes rest = bytes_of_text(definitions); rest.size && succeeded;) {
        struct definition view;

        succeeded = definition_parse(statement_take(&rest), &view, export->err) &&
                    (!view.kind || copy_view(export, &view));
        definition_free(&view);
    }
    return succeeded;
}

static bool copy_all(const struct export *export)
{
    const struct table_info *table;

    for (size_t i = 0; (table = table_at(i)); i++)
        if (!copy_table(export, table->name))
            return false;
    for (size_t i = 0; views_package.definitions[i]; i++)
        if (!copy_views(export, views_package.definitions[i]))
            return false;
    return copy_table(export, "args") && execute(export, "CREATE INDEX args_by_set ON args(arg_set_id)");
}

bool database_export(struct database *database, const char *path, struct error *err)
{
    struct export export = {.database = database, .err = err};
    /* A relative name that starts with "file:" would be read as a URI. */
    char *plain_path = memory_printf("%s%s", path[0] == '/' ? "" : "./", path);
    const int opened =
        sqlite3_open_v2(plain_path, &export.out, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    const bool succeeded = (opened == SQLITE_OK || output_failed(&export)) &&
                           execute(&export, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN") &&
                           copy_all(&export) && execute(&export, "COMMIT");

    sqlite3_close(export.out);
    free(plain_path);
    return succeeded;
}
