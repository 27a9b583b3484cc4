#include "sql/dialect/summed.h"

#include "sql/tables/totals.h"

/* Words before a bracket that are known not to be aggregates, nor to give different results for equal values.
 */
#define HARMLESS_CALLS                                                                                                \
    "SELECT DISTINCT FROM JOIN ON USING WHERE BY HAVING AND NOT IN IS EXISTS CASE WHEN THEN ELSE CAST LIMIT BETWEEN " \
    "abs coalesce format ifnull iif instr length lower nullif printf replace round substr trim upper "                \
    "extract_arg regexp_extract str_split trace_dur trace_end trace_start "                                           \
    "time_from_ms time_from_s time_from_us time_to_ms time_to_s time_to_us "
/* With OR, SQLite may read the table once for each branch and merge by rowid. */
#define OBSTACLES "OR OVER FILTER WINDOW NATURAL RIGHT FULL rowid oid _rowid_ "
#define AFTER_TABLE \
    "JOIN LEFT INNER CROSS ON USING WHERE GROUP HAVING ORDER LIMIT UNION EXCEPT INTERSECT INDEXED NOT "

struct choice {
    const struct database *database;
    struct bytes statement;
    bool use_views;
};

static bool choose(const struct choice *choice, struct select_cursor select, struct summed *best);

static const char *name_of(const struct field *field)
{
    return field ? field->name : NULL;
}

static bool describe_table(const struct sql_tables *tables, struct bytes name, struct summed *summed)
{
    char *text = memory_copy_text(name);
    const struct sql_table *table = sql_tables_find(tables, text);

    free(text);
    if (table)
        *summed = (struct summed){.rows = table->rows,
                                  .measure = name_of(table->measure),
                                  .start_time = name_of(table->start_time),
                                  .thread = name_of(table->thread),
                                  .arg_set_id = name_of(table->arg_set_id),
                                  .finds_distinct = true};
    /* With no rows, args gives way to any table that it is joined to. */
    return table || names_equal(name, BYTES_LITERAL("args"));
}

/* NULL if there is no such view, or if a name in it might mean something else outside it. */
static char *text_of_view(sqlite3 *handle, struct bytes name)
{
    static const char sql[] = "SELECT sql FROM sqlite_schema WHERE type = 'view' AND name = ? COLLATE NOCASE"
                              " AND NOT EXISTS (SELECT 1 FROM sqlite_temp_schema)"
                              " AND NOT EXISTS (SELECT 1 FROM pragma_database_list WHERE seq > 1)";
    sqlite3_stmt *statement;
    char *text = NULL;

    if (sqlite3_prepare_v2(handle, sql, -1, &statement, NULL) == SQLITE_OK &&
        sqlite3_bind_text(statement, 1, (const char *)name.data, (int)name.size, SQLITE_STATIC) ==
            SQLITE_OK &&
        sqlite3_step(statement) == SQLITE_ROW)
        text = memory_copy_text(sql_value_of_column(statement, 0).text);
    sqlite3_finalize(statement);
    return text;
}

static bool mentions(struct bytes sql, struct bytes name)
{
    for (struct token token; (token = token_take(&sql)).kind != TOKEN_END;)
        if (names_equal(token_name(token), name))
            return true;
    return false;
}

/* Whether a WITH may give another meaning to the view's name, or to one in its text. */
static bool may_hide(struct bytes statement, struct bytes view)
{
    bool is_after_with = false;

    for (struct token last = {0}, token; (token = token_take(&statement)).kind != TOKEN_END; last = token) {
        struct bytes rest = statement;

        is_after_with |= token_is(last, "WITH");
        if (is_after_with && token_is_one_of(last, "WITH RECURSIVE , ") &&
            (token_accept(&rest, "(") ||
             (token_accept(&rest, "AS") && token_is_one_of(token_peek(rest), "( MATERIALIZED NOT "))) &&
            mentions(view, token_name(token)))
            return true;
    }
    return false;
}

/* Where the results end, if the SELECT gives a row for each that it reads; else NULL. */
static const uint8_t *end_of_plain_results(struct select_cursor select)
{
    const uint8_t *end = NULL;

    if (token_is(token_peek(select.rest), "DISTINCT"))
        return NULL;
    while (select_advance(&select)) {
        if (select.clause == CLAUSE_REST || select_is_at_aggregate(&select) ||
            select.token.kind == TOKEN_QUOTED)
            return NULL;
        if (select.clause == CLAUSE_RESULTS)
            end = select.rest.data;
    }
    return token_peek(select.rest).kind == TOKEN_END ? end : NULL;
}

/* SQLite names the result "(t.dur)" as it does "t.dur". */
static bool is_bracketed_name(struct select_cursor select, const char *column)
{
    return token_is(select.token, ")") && (token_is(select.last, ")") || token_is(select.last, column));
}

/* `column`, if that is the name of just one result, and it is the table's column as it is; else NULL. */
static const char *passed_on(struct select_cursor select, struct bytes alias, const char *column)
{
    size_t named = 0;
    size_t plain = 0;

    while (column && select_advance(&select) && select.clause == CLAUSE_RESULTS) {
        const bool ends_result = !select.depth && token_is_one_of(token_peek(select.rest), ", FROM ");
        struct bytes rest = select_here(&select);
        struct bytes table;

        named += ends_result && (token_is(select.token, "*") || is_bracketed_name(select, column) ||
                                 names_equal(token_name(select.token), bytes_of_text(column)));
        plain += !select.depth && (select.last.kind == TOKEN_END || token_is(select.last, ",")) &&
                 column_take(&rest, column, &table) && (!table.size || names_equal(table, alias)) &&
                 token_is_one_of(token_peek(rest), ", FROM ");
    }
    return named == 1 && plain == 1 ? column : NULL;
}

static void pass_on(struct buffer *results, struct bytes alias, const char *column)
{
    buffer_printf(results, ", %.*s.%s AS %s", BYTES_PRINTF(alias), column, column);
}

static void pass_on_totals(struct buffer *results, struct bytes alias, enum total_column first,
                           enum total_column last)
{
    for (enum total_column column = first; column <= last; column++)
        pass_on(results, alias, total_column_names[column]);
}

static char *with_hidden_columns(struct bytes query, const uint8_t *results_end, const struct summed *table)
{
    const size_t head = (size_t)(results_end - query.data);
    struct buffer text = {0};

    buffer_printf(&text, "(%.*s", BYTES_PRINTF(bytes_take(query, head)));
    pass_on_totals(&text, table->alias, TOTAL_ROWS, table->measure ? TOTAL_MAX : TOTAL_ROWS);
    if (table->measure)
        pass_on(&text, table->alias, FILTERED_COLUMN);
    if (table->start_time) {
        pass_on(&text, table->alias, FILTERED_TIME_COLUMN);
        pass_on_totals(&text, table->alias, TOTAL_BUCKET_TS, TOTAL_BUCKET_ORIGIN);
    }
    if (table->thread)
        pass_on(&text, table->alias, FILTERED_THREAD_COLUMN);
    if (table->arg_set_id)
        pass_on_totals(&text, table->alias, TOTAL_ARG_SET_ID, TOTAL_ARG_KEY);
    /* The line break ends any comment. */
    buffer_printf(&text, "%.*s\n)", BYTES_PRINTF(bytes_drop(query, head)));

    char *subquery = memory_copy_text(buffer_bytes(&text));

    buffer_free(&text);
    return subquery;
}

/* `view` is "CREATE VIEW name AS SELECT ...". One that lists its columns, or reads only views, is not taken.
 */
static bool describe_view(const struct choice *outer, struct bytes view, struct summed *summed)
{
    const struct choice inner = {outer->database, view, false};
    struct bytes query = view;

    for (int i = 0; i < 3; i++)
        token_take(&query);
    if (!token_accept(&query, "AS") || may_hide(outer->statement, view))
        return false;

    struct select_cursor select = {.rest = query};
    const uint8_t *results_end = token_accept(&select.rest, "SELECT") ? end_of_plain_results(select) : NULL;

    if (!results_end || !choose(&inner, select, summed))
        return false;
    summed->measure = passed_on(select, summed->alias, summed->measure);
    summed->start_time = passed_on(select, summed->alias, summed->start_time);
    summed->thread = passed_on(select, summed->alias, summed->thread);
    summed->arg_set_id = passed_on(select, summed->alias, summed->arg_set_id);
    summed->finds_distinct = false;
    summed->subquery = with_hidden_columns(query, results_end, summed);
    return true;
}

static bool describe(const struct choice *choice, struct bytes name, struct summed *summed)
{
    if (describe_table(choice->database->tables, name, summed))
        return true;

    char *view = choice->use_views ? text_of_view(choice->database->handle, name) : NULL;
    const bool is_described = view && describe_view(choice, bytes_of_text(view), summed);

    free(view);
    return is_described;
}

/* The largest wins. */
static void consider(const struct choice *choice, const struct select_cursor *select, struct summed *best)
{
    struct summed found = {0};
    struct bytes rest = select->rest;

    if (select->token.kind != TOKEN_WORD || token_is_one_of(token_peek(rest), "( . ") ||
        !describe(choice, select->token.text, &found))
        return;
    if (best->name.size && best->rows >= found.rows) {
        free(found.subquery);
        return;
    }
    token_accept(&rest, "AS");

    const struct token next = token_peek(rest);

    free(best->subquery);
    *best = found;
    best->name = select->token.text;
    best->alias = next.kind == TOKEN_WORD && !token_is_one_of(next, AFTER_TABLE) ? next.text : best->name;
}

static bool is_obstacle(const struct select_cursor *select)
{
    const struct token token = select->token;
    const struct token last = select->last;

    /* In a subquery of a result, an aggregate may belong to the outer SELECT. */
    if (token_is(token, "SELECT"))
        return select->clause != CLAUSE_FROM && select->clause != CLAUSE_WHERE;
    if (token_is(token, "("))
        return last.kind != TOKEN_SYMBOL && last.kind != TOKEN_END &&
               !token_is_one_of(last, HARMLESS_CALLS "count sum total avg min max ");
    return token_is_one_of(token, OBSTACLES);
}

static bool choose(const struct choice *choice, struct select_cursor select, struct summed *best)
{
    bool is_outer_joined = false;
    bool has_star = false;

    while (select_advance(&select)) {
        const bool is_in_from = select.clause == CLAUSE_FROM && !select.depth;

        if (is_obstacle(&select))
            return false;
        has_star |= select.clause == CLAUSE_RESULTS && !select.depth && token_is(select.token, "*") &&
                    token_is_one_of(token_peek(select.rest), ", FROM ");
        is_outer_joined |= is_in_from && token_is(select.token, "LEFT");
        if (is_in_from && !is_outer_joined && token_is_one_of(select.last, "FROM JOIN , "))
            consider(choice, &select, best);
    }
    /* A star would show the columns that are added to a view. */
    return best->name.size && !(has_star && best->subquery);
}

bool summed_choose(const struct database *database, struct bytes statement, struct select_cursor select,
                   bool use_views, struct summed *summed)
{
    *summed = (struct summed){0};
    return choose(&(struct choice){database, statement, use_views}, select, summed);
}
