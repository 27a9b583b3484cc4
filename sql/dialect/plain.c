/* Hands statements to SQLite. */
#include "sql/dialect/rewrites.h"
#include "sql/dialect/state.h"

enum speed_up {
    END_TIMES,
    AGGREGATES,
    AGGREGATES_THROUGH_VIEWS
};
enum {
    MOST_REWRITES = 8
}; /* of each kind, as each compiles the statement again */

/* SQLite gives no place for a missing table or function, but names it last in the message. */
static int64_t place_of_named(struct bytes sql, const char *message)
{
    const char *colon = strrchr(message, ':');
    const struct bytes all = sql;

    for (struct token token; colon && colon[1] && (token = token_take(&sql)).kind != TOKEN_END;)
        if (names_equal(token_name(token), bytes_of_text(colon + 2)))
            return token.text.data - all.data;
    return -1;
}

static bool prepare(struct dialect *dialect, struct bytes sql, sqlite3_stmt **statement, struct error *err)
{
    sqlite3 *handle = dialect->database->handle;

    if (sqlite3_prepare_v2(handle, (const char *)sql.data, (int)MIN_OF(sql.size, (size_t)INT32_MAX),
                           statement, NULL) == SQLITE_OK)
        return true;
    const int offset = sqlite3_error_offset(handle);

    database_fail(dialect->database, err);
    err->offset = offset >= 0 && (size_t)offset <= sql.size ? offset : place_of_named(sql, err->message);
    return false;
}

static bool check_quoted_names(struct dialect *dialect, struct bytes sql, struct error *err)
{
    struct buffer strict = {0};
    sqlite3_stmt *statement = NULL;
    const bool is_sound =
        !rewrite_quoted_names(sql, &strict) || prepare(dialect, buffer_bytes(&strict), &statement, err);

    sqlite3_finalize(statement);
    buffer_free(&strict);
    return is_sound;
}

static bool have_same_columns(sqlite3_stmt *a, sqlite3_stmt *b)
{
    for (int i = 0; i < sqlite3_column_count(a); i++)
        if (sqlite3_stricmp(sqlite3_column_name(a, i), sqlite3_column_name(b, i)) != 0)
            return false;
    return true;
}

static bool next_rewrite(const struct dialect *dialect, enum speed_up kind, struct bytes sql,
                         size_t *position, struct buffer *rewritten)
{
    if (kind == END_TIMES)
        return rewrite_end_time(sql, position, rewritten);
    return rewrite_aggregates(dialect->database, sql, kind == AGGREGATES_THROUGH_VIEWS, position, rewritten);
}

/* A rewrite is kept only if it compiles, which shows that its table is one of ours. */
static void speed_up(struct dialect *dialect, enum speed_up kind, sqlite3_stmt **statement)
{
    struct database *database = dialect->database;
    struct buffer rewritten = {0};
    size_t position = 0;
    struct error ignored;

    for (int attempt = 0; attempt < MOST_REWRITES; attempt++) {
        const unsigned futile_before = database->futile_totals;
        const size_t size_before = strlen(sqlite3_sql(*statement));
        sqlite3_stmt *faster = NULL;

        if (!next_rewrite(dialect, kind, bytes_of_text(sqlite3_sql(*statement)), &position, &rewritten))
            break;
        if (prepare(dialect, buffer_bytes(&rewritten), &faster, &ignored) &&
            database->futile_totals == futile_before && have_same_columns(*statement, faster)) {
            sqlite3_finalize(*statement);
            *statement = faster;
        } else {
            sqlite3_finalize(faster);
            if (kind == END_TIMES) /* the same rest of the text, in the statement that stays */
                position = size_before - (rewritten.size - position);
        }
    }
    buffer_free(&rewritten);
}

static bool prepare_sped_up(struct dialect *dialect, struct bytes sql, enum speed_up aggregates,
                            sqlite3_stmt **statement, struct error *err)
{
    const bool is_query = token_is_one_of(token_peek(sql), "SELECT WITH EXPLAIN ");

    if ((is_query && !check_quoted_names(dialect, sql, err)) || !prepare(dialect, sql, statement, err))
        return false;
    if (is_query) {
        speed_up(dialect, END_TIMES, statement);
        speed_up(dialect, aggregates, statement);
    }
    return true;
}

bool dialect_prepare_plain(struct dialect *dialect, struct bytes sql, sqlite3_stmt **statement,
                           struct error *err)
{
    return prepare_sped_up(dialect, sql, AGGREGATES_THROUGH_VIEWS, statement, err);
}

int statement_find_column(sqlite3_stmt *statement, struct bytes name)
{
    for (int i = 0; i < sqlite3_column_count(statement); i++)
        if (names_equal(bytes_of_text(memory_checked((void *)sqlite3_column_name(statement, i))), name))
            return i;
    return -1;
}

static bool check_body(const struct definition *definition, sqlite3_stmt *query, struct error *err)
{
    const int64_t body = definition_offset(definition, definition->body);
    const size_t count = (size_t)sqlite3_column_count(query);
    const size_t declared = definition->kind == DEFINES_FUNCTION ? 1 : definition->columns.count;

    if (!token_is_one_of(token_peek(definition->body), "SELECT WITH VALUES ") ||
        !sqlite3_stmt_readonly(query))
        return fail_at(err, ERROR_SQL, body, "expected a query after AS");
    for (size_t i = 0; i < definition->columns.count; i++) {
        const struct bytes name = definition->columns.items[i].name;

        if (statement_find_column(query, name) < 0)
            return fail_at(err, ERROR_SQL, definition_offset(definition, name),
                           "the query has no column %.*s", BYTES_PRINTF(name));
    }
    if (declared && declared != count)
        return fail_at(err, ERROR_SQL, body, "the query has %zu columns, but should have %zu", count,
                       declared);
    for (int i = 1; i <= sqlite3_bind_parameter_count(query); i++) {
        const char *name = sqlite3_bind_parameter_name(query, i);

        if (!name || name[0] != '$' || name_list_find(&definition->arguments, bytes_of_text(name + 1)) < 0)
            return fail_at(err, ERROR_SQL, body, "%s is not an argument of %.*s", name ? name : "?",
                           BYTES_PRINTF(definition->name));
    }
    return true;
}

bool dialect_prepare_body(struct dialect *dialect, const struct definition *definition, sqlite3_stmt **query,
                          struct error *err)
{
    /* A function's query is kept, and must follow a view that is replaced. */
    const enum speed_up aggregates =
        definition->kind == DEFINES_TABLE ? AGGREGATES_THROUGH_VIEWS : AGGREGATES;

    if (!prepare_sped_up(dialect, definition->body, aggregates, query, err)) {
        err->offset = definition_offset(definition, definition->body) + MAX_OF(err->offset, 0);
        return false;
    }
    if (check_body(definition, *query, err))
        return true;
    sqlite3_finalize(*query);
    *query = NULL;
    return false;
}
