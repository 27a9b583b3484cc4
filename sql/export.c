#include "sql/export.h"

#include "sql/dialect/state.h"
#include "sql/shared_sets.h"
#include "sql/virtual_table.h"

extern const struct sql_package views_package;

struct exporter {
    struct database *database;
    sqlite3 *out;
    uint32_t *shared_sets;
    struct error *err;
};

static bool output_failed(const struct exporter *exporter)
{
    return fail_with(exporter->err, ERROR_IO, "cannot write the database: %s", sqlite3_errmsg(exporter->out));
}

static bool execute(const struct exporter *exporter, const char *sql)
{
    return sqlite3_exec(exporter->out, sql, NULL, NULL, NULL) == SQLITE_OK || output_failed(exporter);
}

/* In every table and view, a first column with such a name is a key. */
static bool is_key_name(const char *column)
{
    return strcmp(column, "id") == 0 || strcmp(column, "utid") == 0 || strcmp(column, "upid") == 0;
}

static bool create_table(const struct exporter *exporter, const char *name, sqlite3_stmt *rows)
{
    struct buffer create = {0};

    buffer_printf(&create, "CREATE TABLE \"%s\"(", name);
    for (int i = 0; i < sqlite3_column_count(rows); i++) {
        const char *column = memory_checked((void *)sqlite3_column_name(rows, i));

        sql_add_identifier(&create, bytes_of_text(column));
        buffer_printf(&create, " %s%s%s", sql_type_name(sql_type_named(sqlite3_column_decltype(rows, i))),
                      i == 0 && is_key_name(column) ? " PRIMARY KEY" : "",
                      i + 1 < sqlite3_column_count(rows) ? ", " : ")");
    }
    const bool succeeded = execute(exporter, buffer_text(&create));

    buffer_free(&create);
    return succeeded;
}

static bool prepare_insert(const struct exporter *exporter, const char *name, int columns,
                           sqlite3_stmt **insert)
{
    struct buffer sql = {0};

    buffer_printf(&sql, "INSERT INTO \"%s\" VALUES(?", name);
    for (int i = 1; i < columns; i++)
        buffer_add_text(&sql, ", ?");
    buffer_add_byte(&sql, ')');

    const int status = sqlite3_prepare_v2(exporter->out, buffer_text(&sql), -1, insert, NULL);

    buffer_free(&sql);
    return status == SQLITE_OK || output_failed(exporter);
}

static int64_t shared_set(const struct exporter *exporter, int64_t id)
{
    return id >= 0 && id < exporter->database->trace->ftrace_event.rows ? exporter->shared_sets[id] : id;
}

static bool copy_rows(const struct exporter *exporter, sqlite3_stmt *rows, sqlite3_stmt *insert)
{
    const int count = sqlite3_column_count(rows);
    const int set_column = statement_find_column(rows, BYTES_LITERAL("arg_set_id"));
    int status;

    while ((status = sqlite3_step(rows)) == SQLITE_ROW) {
        for (int i = 0; i < count; i++) {
            sqlite3_value *value = sqlite3_column_value(rows, i);

            if (i == set_column && sqlite3_value_type(value) == SQLITE_INTEGER)
                sqlite3_bind_int64(insert, i + 1, shared_set(exporter, sqlite3_value_int64(value)));
            else
                sqlite3_bind_value(insert, i + 1, value);
        }
        if (sqlite3_step(insert) != SQLITE_DONE)
            return output_failed(exporter);
        sqlite3_reset(insert);
    }
    return status == SQLITE_DONE || database_fail(exporter->database, exporter->err);
}

/* `rows` is of the args in the set that it is given. */
static bool copy_sets(const struct exporter *exporter, sqlite3_stmt *rows, sqlite3_stmt *insert)
{
    const struct trace *trace = exporter->database->trace;

    for (int64_t i = 0; i < (int64_t)trace->ftrace_event.rows + trace->args.set_count; i++) {
        const int64_t id =
            i < trace->ftrace_event.rows ? i : i - trace->ftrace_event.rows + ARG_SET_FIRST_STORED;

        if (shared_set(exporter, id) != id)
            continue;
        sqlite3_reset(rows);
        sqlite3_bind_int64(rows, 1, id);
        if (!copy_rows(exporter, rows, insert))
            return false;
    }
    return true;
}

static bool copy_table(const struct exporter *exporter, const char *name)
{
    const bool is_args = strcmp(name, "args") == 0;
    char *sql = memory_printf("SELECT * FROM \"%s\"%s", name, is_args ? " WHERE arg_set_id = ?" : "");
    const char *rest = sql;
    sqlite3_stmt *rows = NULL;
    sqlite3_stmt *insert = NULL;
    const bool succeeded = database_prepare(exporter->database, &rest, &rows, exporter->err) &&
                           create_table(exporter, name, rows) &&
                           prepare_insert(exporter, name, sqlite3_column_count(rows), &insert) &&
                           (is_args ? copy_sets : copy_rows)(exporter, rows, insert);

    sqlite3_finalize(rows);
    sqlite3_finalize(insert);
    free(sql);
    return succeeded;
}

/* A view that needs our functions or hidden columns becomes a table. */
static bool copy_view(const struct exporter *exporter, const struct definition *view)
{
    char *name = memory_copy_text(view->name);
    char *statement = memory_copy_text(view->statement);
    sqlite3_stmt *query;
    const bool stands_alone = sqlite3_prepare_v2(exporter->out, (const char *)view->body.data,
                                                 (int)view->body.size, &query, NULL) == SQLITE_OK;

    sqlite3_finalize(query);
    const bool succeeded = stands_alone ? execute(exporter, statement) : copy_table(exporter, name);

    free(name);
    free(statement);
    return succeeded;
}

static bool copy_views(const struct exporter *exporter, const char *definitions)
{
    bool succeeded = true;

    for (struct bytes rest = bytes_of_text(definitions); rest.size && succeeded;) {
        struct definition view;

        succeeded = definition_parse(statement_take(&rest), &view, exporter->err) &&
                    (!view.kind || copy_view(exporter, &view));
        definition_free(&view);
    }
    return succeeded;
}

static bool copy_all(const struct exporter *exporter)
{
    const struct table_info *table;

    for (size_t i = 0; (table = table_at(i)); i++)
        if (!copy_table(exporter, table->name))
            return false;
    for (size_t i = 0; views_package.definitions[i]; i++)
        if (!copy_views(exporter, views_package.definitions[i]))
            return false;
    return copy_table(exporter, "args") && execute(exporter, "CREATE INDEX args_by_set ON args(arg_set_id)");
}

bool database_export(struct database *database, const char *path, struct error *err)
{
    struct exporter exporter = {
        .database = database, .shared_sets = find_shared_sets(database->trace), .err = err};
    /* A relative name that starts with "file:" would be read as a URI. */
    char *plain_path = memory_printf("%s%s", path[0] == '/' ? "" : "./", path);
    const int opened =
        sqlite3_open_v2(plain_path, &exporter.out, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    const bool succeeded = (opened == SQLITE_OK || output_failed(&exporter)) &&
                           execute(&exporter, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN") &&
                           copy_all(&exporter) && execute(&exporter, "COMMIT");

    sqlite3_close(exporter.out);
    free(plain_path);
    free(exporter.shared_sets);
    return succeeded;
}
