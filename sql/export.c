/* The file's schema is made through a connection of its own, which shows what views can stand alone. The file
 * is then attached to the trace's connection to be filled, so that no row has to leave SQLite. */
#include "sql/export.h"

#include "sql/dialect/state.h"
#include "sql/shared_sets.h"
#include "sql/virtual_table.h"

extern const struct sql_package views_package;

struct exporter {
    struct database *database;
    sqlite3 *out; /* the connection that writes at present */
    uint32_t *shared_sets;
    struct buffer inserts; /* the statements that fill the tables */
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

static void plan_insert(struct exporter *exporter, const char *name, sqlite3_stmt *rows)
{
    struct buffer *sql = &exporter->inserts;

    buffer_printf(sql, "INSERT INTO exported.\"%s\" SELECT ", name);
    for (int i = 0; i < sqlite3_column_count(rows); i++) {
        const char *column = memory_checked((void *)sqlite3_column_name(rows, i));

        buffer_add_text(sql, i ? ", " : "");
        if (strcmp(column, "arg_set_id") == 0)
            buffer_add_text(sql, "_shared_set(arg_set_id)");
        else
            sql_add_identifier(sql, bytes_of_text(column));
    }
    buffer_printf(sql, " FROM main.\"%s\";", name);
}

static bool add_table(struct exporter *exporter, const char *name)
{
    char *sql = memory_printf("SELECT * FROM \"%s\"", name);
    const char *rest = sql;
    sqlite3_stmt *rows = NULL;
    const bool succeeded = database_prepare(exporter->database, &rest, &rows, exporter->err) &&
                           create_table(exporter, name, rows);

    if (succeeded && strcmp(name, "args") != 0)
        plan_insert(exporter, name, rows);
    sqlite3_finalize(rows);
    free(sql);
    return succeeded;
}

/* A view that needs our functions or hidden columns becomes a table. */
static bool add_view(struct exporter *exporter, const struct definition *view)
{
    char *name = memory_copy_text(view->name);
    char *statement = memory_copy_text(view->statement);
    sqlite3_stmt *query;
    const bool stands_alone = sqlite3_prepare_v2(exporter->out, (const char *)view->body.data,
                                                 (int)view->body.size, &query, NULL) == SQLITE_OK;

    sqlite3_finalize(query);
    const bool succeeded = stands_alone ? execute(exporter, statement) : add_table(exporter, name);

    free(name);
    free(statement);
    return succeeded;
}

static bool add_views(struct exporter *exporter, const char *definitions)
{
    bool succeeded = true;

    for (struct bytes rest = bytes_of_text(definitions); rest.size && succeeded;) {
        struct definition view;

        succeeded = definition_parse(statement_take(&rest), &view, exporter->err) &&
                    (!view.kind || add_view(exporter, &view));
        definition_free(&view);
    }
    return succeeded;
}

static bool add_schema(struct exporter *exporter)
{
    const struct table_info *table;

    for (size_t i = 0; (table = table_at(i)); i++)
        if (!add_table(exporter, table->name))
            return false;
    for (size_t i = 0; views_package.definitions[i]; i++)
        if (!add_views(exporter, views_package.definitions[i]))
            return false;
    return add_table(exporter, "args");
}

static bool write_schema(struct exporter *exporter, const char *path)
{
    const int opened =
        sqlite3_open_v2(path, &exporter->out, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    const bool succeeded = (opened == SQLITE_OK || output_failed(exporter)) &&
                           execute(exporter, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN") &&
                           add_schema(exporter) && execute(exporter, "COMMIT");

    sqlite3_close(exporter->out);
    return succeeded;
}

static int64_t shared_set(const struct exporter *exporter, int64_t id)
{
    return id >= 0 && id < exporter->database->trace->ftrace_event.rows ? exporter->shared_sets[id] : id;
}

static void call_shared_set(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    if (sqlite3_value_type(arguments[0]) == SQLITE_INTEGER)
        sqlite3_result_int64(context,
                             shared_set(sqlite3_user_data(context), sqlite3_value_int64(arguments[0])));
}

static bool copy_args(const struct exporter *exporter)
{
    const struct trace *trace = exporter->database->trace;
    const int64_t events = trace->ftrace_event.rows;
    sqlite3_stmt *insert = NULL;
    int status = sqlite3_prepare_v2(exporter->out,
                                    "INSERT INTO exported.args SELECT * FROM main.args WHERE arg_set_id = ?",
                                    -1, &insert, NULL);

    for (int64_t i = 0; i < events + trace->args.set_count && status == SQLITE_OK; i++) {
        const int64_t id = i < events ? i : i - events + ARG_SET_FIRST_STORED;

        if (shared_set(exporter, id) != id)
            continue;
        sqlite3_bind_int64(insert, 1, id);
        sqlite3_step(insert);
        status = sqlite3_reset(insert);
    }

    const bool succeeded = status == SQLITE_OK || output_failed(exporter);

    sqlite3_finalize(insert);
    return succeeded && execute(exporter, "CREATE INDEX exported.args_by_set ON args(arg_set_id)");
}

static bool write_rows(struct exporter *exporter, const char *path)
{
    char *attach = memory_checked(sqlite3_mprintf("ATTACH %Q AS exported; PRAGMA exported.journal_mode = OFF;"
                                                  "PRAGMA exported.synchronous = OFF; BEGIN",
                                                  path));

    exporter->out = exporter->database->handle;
    exporter->shared_sets = find_shared_sets(exporter->database->trace);

    const int added = sqlite3_create_function(exporter->out, "_shared_set", 1, SQLITE_UTF8, exporter,
                                              call_shared_set, NULL, NULL);
    const bool succeeded = (added == SQLITE_OK || output_failed(exporter)) && execute(exporter, attach) &&
                           execute(exporter, buffer_text(&exporter->inserts)) && copy_args(exporter) &&
                           execute(exporter, "COMMIT; DETACH exported");

    sqlite3_free(attach);
    free(exporter->shared_sets);
    return succeeded;
}

bool database_export(struct database *database, const char *path, struct error *err)
{
    struct exporter exporter = {.database = database, .err = err};
    /* A relative name that starts with "file:" would be read as a URI. */
    char *plain_path = memory_printf("%s%s", path[0] == '/' ? "" : "./", path);
    const bool succeeded = write_schema(&exporter, plain_path) && write_rows(&exporter, plain_path);

    buffer_free(&exporter.inserts);
    free(plain_path);
    return succeeded;
}
