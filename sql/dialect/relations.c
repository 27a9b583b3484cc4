/* PERFETTO tables, views and indexes become SQLite's own. */
#include "sql/dialect/state.h"

/* The format is sqlite3_mprintf()'s, where "%w" is a name. */
static bool execute(struct dialect *dialect, struct error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *sql = memory_checked(sqlite3_vmprintf(format, arguments));
    va_end(arguments);
    const bool succeeded = sqlite3_exec(dialect->database->handle, sql, NULL, NULL, NULL) == SQLITE_OK;

    sqlite3_free(sql);
    return succeeded || database_fail(dialect->database, err);
}

/* "table", "view", or NULL if SQLite stores nothing of this name. */
static const char *stored_kind(const struct dialect *dialect, const char *name)
{
    static const char sql[] =
        "SELECT type = 'view' FROM sqlite_schema WHERE name = ? COLLATE NOCASE AND type IN ('table', 'view')";
    sqlite3_stmt *statement;
    const char *kind = NULL;

    if (sqlite3_prepare_v2(dialect->database->handle, sql, -1, &statement, NULL) == SQLITE_OK &&
        sqlite3_bind_text(statement, 1, name, -1, SQLITE_STATIC) == SQLITE_OK &&
        sqlite3_step(statement) == SQLITE_ROW)
        kind = sqlite3_column_int(statement, 0) ? "view" : "table";
    sqlite3_finalize(statement);
    return kind;
}

/* The query may read the table that it replaces, and if it fails, that table must stay. */
static bool replace_with_table(struct dialect *dialect, const char *old_kind, const char *name,
                               const char *query, struct error *err)
{
    return execute(dialect, err,
                   "DROP TABLE IF EXISTS temp._replacement; CREATE TEMP TABLE _replacement AS %s", query) &&
           execute(
               dialect, err,
               "DROP %s \"%w\"; CREATE TABLE \"%w\" AS SELECT * FROM temp._replacement; DROP TABLE temp._replacement",
               old_kind, name, name);
}

static bool create(struct dialect *dialect, const struct definition *definition, const char *name,
                   const char *query, struct error *err)
{
    const char *old_kind = stored_kind(dialect, name);
    const int64_t place = definition_offset(definition, definition->name);

    if (database_has_trace_table(name))
        return fail_at(err, ERROR_SQL, place, "%s is one of the trace's tables; choose another name", name);
    if (old_kind && !definition->replaces)
        return fail_at(err, ERROR_SQL, place, "%s %s already exists; use CREATE OR REPLACE", old_kind, name);
    if (old_kind && definition->kind == DEFINES_TABLE)
        return replace_with_table(dialect, old_kind, name, query, err);
    if (old_kind && !execute(dialect, err, "DROP %s \"%w\"", old_kind, name))
        return false;
    return execute(dialect, err, "CREATE %s \"%w\" AS %s",
                   definition->kind == DEFINES_TABLE ? "TABLE" : "VIEW", name, query);
}

static bool define_from_query(struct dialect *dialect, const struct definition *definition, const char *name,
                              struct error *err)
{
    sqlite3_stmt *query;

    if (!dialect_prepare_body(dialect, definition, &query, err))
        return false;
    /* A view keeps the words that it was given, as the tables that it names may be replaced. */
    char *text = memory_copy_text(definition->kind == DEFINES_TABLE ? bytes_of_text(sqlite3_sql(query))
                                                                    : definition->body);

    sqlite3_finalize(query);
    const bool succeeded = create(dialect, definition, name, text, err);

    free(text);
    return succeeded;
}

static bool change_index(struct dialect *dialect, const struct definition *definition, const char *name,
                         struct error *err)
{
    const char *table = dialect_copy_text(dialect, definition->table);

    if (database_has_trace_table(table)) /* those are indexed as needed */
        return true;
    if (definition->kind == DROPS_INDEX)
        return execute(dialect, err, "DROP INDEX \"%w\"", name);
    return (!definition->replaces || execute(dialect, err, "DROP INDEX IF EXISTS \"%w\"", name)) &&
           execute(dialect, err, "CREATE INDEX \"%w\" ON \"%w\" %.*s", name, table,
                   BYTES_PRINTF(definition->body));
}

bool relation_define(struct dialect *dialect, const struct definition *definition, struct error *err)
{
    const char *name = dialect_copy_text(dialect, definition->name);

    if (definition->kind == DEFINES_INDEX || definition->kind == DROPS_INDEX)
        return change_index(dialect, definition, name, err);
    return define_from_query(dialect, definition, name, err);
}
