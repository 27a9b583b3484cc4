/* Turns count(*) into sum(t._rows), sum(t.dur) into sum(t._sum), and so on: see tables/totals.h.
 *
 * The answer is the same if every aggregate of the SELECT is either turned or blind to repeated rows, and if
 * rows that are alike in every column that is read are treated alike. Whatever is not plainly so is left
 * alone. */
#include "sql/dialect/constants.h"
#include "sql/dialect/rewrites.h"
#include "sql/dialect/summed.h"
#include "sql/virtual_table.h"

struct rewrite {
    struct summed table;
    /* Rows may be grouped by one arg, whose key is here in its quotes, or else by one kind of bucket. */
    struct bytes arg_key;
    struct time_bucket bucket;
    bool has_changed_result; /* the one that is being copied */
    struct buffer *out;
};

static bool is_our_table(const struct rewrite *rewrite, struct bytes table)
{
    return !table.size || names_equal(table, rewrite->table.alias);
}

/* Takes one of the table's columns, with or without the table's name. `column` may be NULL. */
static bool take_column(const struct rewrite *rewrite, struct bytes *sql, const char *column)
{
    struct bytes table;

    return column && column_take(sql, column, &table) && is_our_table(rewrite, table);
}

/* "@" stands for the table. */
static void add_expression(struct rewrite *rewrite, const char *expression)
{
    for (; *expression; expression++) {
        if (*expression == '@')
            buffer_add(rewrite->out, rewrite->table.alias);
        else
            buffer_add_byte(rewrite->out, (uint8_t)*expression);
    }
}

/* What replaces the aggregate whose name `cursor` is at, which is then taken; NULL if nothing does. */
static const char *take_aggregate(const struct rewrite *rewrite, struct select_cursor *cursor)
{
    static const char *const of_measure[][2] = {
        {"count", "coalesce(sum(@._values), 0)"},
        {"sum", "sum(@._sum)"},
        {"total", "total(@._real_sum)"},
        {"avg", "(total(@._real_sum) / sum(@._values))"},
        {"min", "min(@._min)"},
        {"max", "max(@._max)"},
    };
    struct bytes inside = cursor->rest;
    const char *replacement = NULL;

    token_take(&inside);
    if (token_is(cursor->token, "count") &&
        (token_accept(&inside, "*") || token_accept(&inside, "1") || token_is(token_peek(inside), ")")))
        replacement = "coalesce(sum(@._rows), 0)";
    else if (take_column(rewrite, &inside, rewrite->table.measure))
        for (size_t i = 0; i < COUNT_OF(of_measure); i++)
            replacement = token_is(cursor->token, of_measure[i][0]) ? of_measure[i][1] : replacement;
    if (!replacement || !token_is(token_peek(inside), ")"))
        return NULL;
    cursor->token = token_take(&inside);
    cursor->rest = inside;
    return replacement;
}

/* False if it is an aggregate that repeated rows would change. */
static bool copy_call(struct rewrite *rewrite, struct select_cursor *cursor)
{
    const bool is_extreme = token_is_one_of(cursor->token, "min max ");
    const char *replacement = take_aggregate(rewrite, cursor);
    struct bytes inside = cursor->rest;

    if (replacement) {
        add_expression(rewrite, replacement);
        rewrite->has_changed_result = true;
        return true;
    }
    buffer_add(rewrite->out, cursor->token.text);
    token_take(&inside);
    return is_extreme || token_accept(&inside, "DISTINCT");
}

/* A condition such as "dur > 0" reads its column under another name, so that rows are not told apart by it.
 */
static bool copy_tested_column(struct rewrite *rewrite, struct select_cursor *cursor, const char *column,
                               const char *replacement)
{
    struct bytes after = select_here(cursor);

    if (!cursor->starts_conjunct || !take_column(rewrite, &after, column) ||
        !is_test_against_constants(after))
        return false;
    add_expression(rewrite, replacement);
    cursor->rest = after;
    return true;
}

/* Takes the rest of "extract_arg(t.arg_set_id, 'key')", up to the closing bracket, and gives the key. */
static bool take_arg_lookup(const struct rewrite *rewrite, const struct select_cursor *cursor,
                            struct bytes *rest, struct bytes *key)
{
    *rest = cursor->rest;
    if (cursor->clause == CLAUSE_FROM || (cursor->clause == CLAUSE_WHERE && cursor->depth) ||
        !token_is(cursor->token, "extract_arg") || !token_accept(rest, "(") ||
        !take_column(rewrite, rest, rewrite->table.arg_set_id) || !token_accept(rest, ","))
        return false;
    const struct token literal = token_take(rest);

    *key = literal.text;
    return literal.kind == TOKEN_STRING && token_name(literal).size && token_is(token_peek(*rest), ")");
}

static bool find_bucket(const struct rewrite *rewrite, const struct select_cursor *cursor,
                        struct time_bucket *bucket)
{
    return rewrite->table.start_time && (cursor->clause == CLAUSE_RESULTS || cursor->clause == CLAUSE_REST) &&
           time_bucket_find(cursor->last, select_here(cursor), rewrite->table.start_time, bucket) &&
           is_our_table(rewrite, bucket->table);
}

static void choose_grouping(struct rewrite *rewrite, struct select_cursor cursor)
{
    struct time_bucket bucket;
    struct bytes rest;
    struct bytes key;

    while (!rewrite->arg_key.size && !rewrite->bucket.size.size && select_advance(&cursor)) {
        if (take_arg_lookup(rewrite, &cursor, &rest, &key))
            rewrite->arg_key = key;
        else if (find_bucket(rewrite, &cursor, &bucket))
            rewrite->bucket = bucket;
    }
}

static bool copy_arg_lookup(struct rewrite *rewrite, struct select_cursor *cursor)
{
    struct bytes rest;
    struct bytes key;

    if (!take_arg_lookup(rewrite, cursor, &rest, &key) || !bytes_equal(key, rewrite->arg_key))
        return false;
    add_expression(rewrite, "extract_arg(@._arg_set_id, ");
    buffer_add(rewrite->out, key);
    buffer_add_byte(rewrite->out, ')');
    cursor->token = token_take(&rest);
    cursor->rest = rest;
    rewrite->has_changed_result = true;
    return true;
}

/* Notes a bucket where it starts, and replaces its column when that comes. */
static bool copy_bucket_column(struct rewrite *rewrite, struct select_cursor *cursor)
{
    struct time_bucket bucket;

    if (rewrite->bucket.size.size && find_bucket(rewrite, cursor, &bucket) &&
        bytes_equal(bucket.size, rewrite->bucket.size) && bytes_equal(bucket.origin, rewrite->bucket.origin))
        rewrite->bucket.column = bucket.column;
    if (cursor->token.text.data != rewrite->bucket.column.data)
        return false;
    add_expression(rewrite, "@._bucket_ts");
    cursor->rest = bytes_drop(select_here(cursor), rewrite->bucket.column.size);
    rewrite->has_changed_result = true;
    return true;
}

static bool copy_view(struct rewrite *rewrite, const struct select_cursor *cursor)
{
    const struct summed *table = &rewrite->table;

    if (!table->subquery || cursor->token.text.data != table->name.data)
        return false;
    buffer_add_text(rewrite->out, table->subquery);
    if (table->alias.data == table->name.data)
        add_expression(rewrite, " AS @");
    return true;
}

/* Ends the WHERE clause, or adds one after the FROM clause, with conditions that ask for totals even if no
 * aggregate reads them, and that say how to group. */
static void add_conditions(struct rewrite *rewrite, enum clause ended)
{
    if (ended != CLAUSE_FROM && ended != CLAUSE_WHERE)
        return;
    add_expression(rewrite, ended == CLAUSE_FROM ? " WHERE @._rows" : " AND @._rows");
    if (rewrite->arg_key.size) {
        add_expression(rewrite, " AND @._arg_key = ");
        buffer_add(rewrite->out, rewrite->arg_key);
    } else if (rewrite->bucket.size.size) {
        add_expression(rewrite, " AND @._bucket_size = ");
        buffer_add(rewrite->out, rewrite->bucket.size);
        add_expression(rewrite, " AND @._bucket_origin = ");
        buffer_add(rewrite->out, rewrite->bucket.origin);
    }
    buffer_add_byte(rewrite->out, ' ');
}

static bool has_alias(struct bytes result)
{
    struct token second_last = {0};
    struct token last = {0};

    for (struct token token; (token = token_take(&result)).kind != TOKEN_END; last = token)
        second_last = last;
    if (last.kind == TOKEN_SYMBOL || last.kind == TOKEN_VARIABLE ||
        token_is_one_of(last, "END NULL ISNULL NOTNULL ") ||
        (last.kind == TOKEN_WORD && last.text.data[0] <= '9'))
        return false;
    return second_last.kind == TOKEN_SYMBOL
               ? token_is(second_last, ")")
               : !token_is_one_of(second_last, "AND NOT IS FROM IN LIKE GLOB REGEXP MATCH ESCAPE COLLATE ");
}

/* A result without an alias is named by its text, which must now be spelled out. */
static void keep_result_name(struct rewrite *rewrite, struct bytes result)
{
    if (rewrite->has_changed_result && !has_alias(result)) {
        buffer_add_text(rewrite->out, " AS ");
        sql_add_identifier(rewrite->out, result);
    }
    rewrite->has_changed_result = false;
}

/* False if the token stays as it is. */
static bool copy_changed(struct rewrite *rewrite, struct select_cursor *cursor)
{
    return copy_view(rewrite, cursor) || copy_arg_lookup(rewrite, cursor) ||
           copy_bucket_column(rewrite, cursor) ||
           copy_tested_column(rewrite, cursor, rewrite->table.measure, "@." FILTERED_COLUMN) ||
           copy_tested_column(rewrite, cursor, rewrite->table.start_time, "@." FILTERED_TIME_COLUMN) ||
           copy_tested_column(rewrite, cursor, rewrite->table.thread, "@." FILTERED_THREAD_COLUMN);
}

static bool copy_select(struct rewrite *rewrite, struct select_cursor *cursor)
{
    struct bytes result = {0};

    for (enum clause before = CLAUSE_RESULTS; select_advance(cursor); before = cursor->clause) {
        const struct token token = cursor->token;
        const bool may_aggregate = cursor->clause == CLAUSE_RESULTS || cursor->clause == CLAUSE_REST;

        if (before == CLAUSE_RESULTS && result.data && !cursor->depth &&
            (cursor->clause != CLAUSE_RESULTS || token_is(token, ","))) {
            keep_result_name(rewrite, bytes_spanning(result, cursor->last.text));
            result.data = NULL;
        } else if (!result.data && !token_is_one_of(token, "DISTINCT ALL ")) {
            result = token.text;
        }
        if (cursor->clause == CLAUSE_REST)
            add_conditions(rewrite, before);
        buffer_add(rewrite->out, token.before);
        if (may_aggregate && select_is_at_aggregate(cursor)) {
            if (!copy_call(rewrite, cursor))
                return false;
        } else if (!copy_changed(rewrite, cursor)) {
            buffer_add(rewrite->out, token.text);
        }
    }
    add_conditions(rewrite, cursor->clause);
    return true;
}

enum merging {
    MERGES_NOTHING, /* or only for a min() or max(), which is quick as it is */
    MERGES_EQUAL_ROWS,
    MERGES_INTO_TOTALS
};

static enum merging merging_of(struct select_cursor cursor)
{
    enum merging merging = token_is(token_peek(cursor.rest), "DISTINCT") ? MERGES_EQUAL_ROWS : MERGES_NOTHING;
    bool has_extreme = false;

    while (select_advance(&cursor)) {
        const bool is_aggregate = (cursor.clause == CLAUSE_RESULTS || cursor.clause == CLAUSE_REST) &&
                                  select_is_at_aggregate(&cursor);

        if (is_aggregate && !token_is_one_of(cursor.token, "min max "))
            return MERGES_INTO_TOTALS;
        has_extreme |= is_aggregate;
        if (!cursor.depth && token_is(cursor.token, "GROUP"))
            merging = has_extreme ? MERGES_INTO_TOTALS : MERGES_EQUAL_ROWS;
    }
    return merging;
}

/* `cursor` is at the start of a SELECT in `sql`. */
static bool rewrite_select(struct rewrite *rewrite, struct bytes sql, struct select_cursor cursor)
{
    struct bytes after_first = sql;

    token_take(&after_first);

    /* Only the outermost SELECT has no other around it that a name could be taken from. */
    const bool is_outermost = after_first.data == cursor.rest.data;

    choose_grouping(rewrite, cursor);
    rewrite->out->size = 0;
    buffer_add(rewrite->out, bytes_take(sql, sql.size - cursor.rest.size));
    if (!copy_select(rewrite, &cursor) || !(is_outermost || names_one_table(sql, rewrite->table.alias)))
        return false;
    buffer_add(rewrite->out, cursor.rest);
    return true;
}

bool rewrite_aggregates(const struct database *database, struct bytes sql, bool use_views, size_t *position,
                        struct buffer *rewritten)
{
    struct bytes rest = bytes_drop(sql, *position);

    for (struct token token; (token = token_take(&rest)).kind != TOKEN_END;) {
        const struct select_cursor cursor = {.rest = rest};
        const enum merging merging = token_is(token, "SELECT") ? merging_of(cursor) : MERGES_NOTHING;
        struct rewrite rewrite = {.out = rewritten};
        const bool is_rewritten = merging != MERGES_NOTHING &&
                                  summed_choose(database, sql, cursor, use_views, &rewrite.table) &&
                                  (merging == MERGES_INTO_TOTALS || !rewrite.table.finds_distinct) &&
                                  rewrite_select(&rewrite, sql, cursor);

        free(rewrite.table.subquery);
        if (is_rewritten) {
            *position = sql.size - rest.size;
            return true;
        }
    }
    return false;
}
