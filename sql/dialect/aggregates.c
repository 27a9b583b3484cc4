/* Turns count(*) into sum(t._rows), sum(t.dur) into sum(t._sum), and so on: see tables/totals.h.
 *
 * The answer is the same if every aggregate of the SELECT is either turned or blind to repeated rows, and if
 * rows that are alike in every column that is read are treated alike. Whatever is not plainly so is left
 * alone. */
#include "sql/dialect/rewrites.h"
#include "sql/dialect/tokens.h"
#include "sql/virtual_table.h"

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

enum clause {
    RESULTS,
    FROM,
    WHERE,
    REST
};

struct cursor {
    struct bytes rest;
    struct token token, last;
    enum clause clause;
    int depth; /* of brackets, counting `token` */
};

struct rewrite {
    const struct sql_table *table;
    struct bytes alias;
    struct bytes
        arg_key; /* in its quotes: the one arg that rows are grouped by, in place of their arg_set_id */
    bool has_plain_conjuncts; /* each AND outside brackets in its WHERE separates two conditions */
    bool is_worthwhile, has_aggregate;
    bool has_changed_result; /* the one that is being copied */
    struct buffer *out;
};

/* False at the end of this SELECT, which is then left in `rest`. */
static bool advance(struct cursor *cursor)
{
    struct bytes rest = cursor->rest;
    const struct token token = token_take(&rest);

    if (token.kind == TOKEN_END || (!cursor->depth && token_is_one_of(token, ") UNION EXCEPT INTERSECT ")))
        return false;
    cursor->rest = rest;
    cursor->last = cursor->token;
    cursor->token = token;
    cursor->depth += token_is(token, "(") - token_is(token, ")");
    if (!cursor->depth && token_is(token, "FROM") && !token_is(cursor->last, "DISTINCT"))
        cursor->clause = FROM;
    if (!cursor->depth && token_is_one_of(token, "WHERE GROUP HAVING ORDER LIMIT "))
        cursor->clause = token_is(token, "WHERE") ? WHERE : REST;
    return true;
}

/* The largest table wins. */
static void consider_table(struct rewrite *rewrite, const struct sql_tables *tables,
                           const struct cursor *cursor)
{
    char *name = memory_copy_text(cursor->token.text);
    const struct sql_table *table = sql_tables_find(tables, name);
    struct bytes rest = cursor->rest;

    free(name);
    if (!table || (rewrite->table && rewrite->table->rows >= table->rows))
        return;
    token_accept(&rest, "AS");
    const struct token next = token_peek(rest);

    rewrite->table = table;
    rewrite->alias =
        next.kind == TOKEN_WORD && !token_is_one_of(next, AFTER_TABLE) ? next.text : cursor->token.text;
}

/* False if the SELECT must be left alone. */
static bool survey(struct rewrite *rewrite, const struct sql_tables *tables, struct cursor cursor)
{
    bool is_outer_joined = false;

    rewrite->has_plain_conjuncts = true;
    while (advance(&cursor)) {
        const struct token token = cursor.token;
        const bool is_in_from = cursor.clause == FROM && !cursor.depth;

        /* In a subquery of a result, an aggregate may belong to the outer SELECT. */
        if (token_is_one_of(token, OBSTACLES) ||
            (token_is(token, "SELECT") && cursor.clause != FROM && cursor.clause != WHERE))
            return false;
        if (token_is(token, "(") && cursor.last.kind != TOKEN_SYMBOL && cursor.last.kind != TOKEN_END &&
            !token_is_one_of(cursor.last, HARMLESS_CALLS "count sum total avg min max "))
            return false;
        is_outer_joined |= is_in_from && token_is(token, "LEFT");
        if (is_in_from && !is_outer_joined && token_is_one_of(cursor.last, "FROM JOIN , "))
            consider_table(rewrite, tables, &cursor);
        if (cursor.clause == WHERE && !cursor.depth && token_is_one_of(token, "BETWEEN CASE "))
            rewrite->has_plain_conjuncts = false;
        rewrite->is_worthwhile |= !cursor.depth && token_is(token, "GROUP");
    }
    return rewrite->table != NULL;
}

/* Takes the table's measure, with or without the table's name. */
static bool take_measure(const struct rewrite *rewrite, struct bytes *sql)
{
    struct bytes table;

    return rewrite->table->measure && column_take(sql, rewrite->table->measure->name, &table) &&
           (!table.size || names_equal(table, rewrite->alias));
}

/* "@" stands for the table. */
static void add_expression(struct rewrite *rewrite, const char *expression)
{
    for (; *expression; expression++) {
        if (*expression == '@')
            buffer_add(rewrite->out, rewrite->alias);
        else
            buffer_add_byte(rewrite->out, (uint8_t)*expression);
    }
}

/* What replaces the aggregate whose name `cursor` is at, which is then taken; NULL if nothing does. */
static const char *take_aggregate(const struct rewrite *rewrite, struct cursor *cursor)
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
    else if (take_measure(rewrite, &inside))
        for (size_t i = 0; i < COUNT_OF(of_measure); i++)
            replacement = token_is(cursor->token, of_measure[i][0]) ? of_measure[i][1] : replacement;
    if (!replacement || !token_is(token_peek(inside), ")"))
        return NULL;
    cursor->token = token_take(&inside);
    cursor->rest = inside;
    return replacement;
}

/* False if it is an aggregate that repeated rows would change. */
static bool copy_call(struct rewrite *rewrite, struct cursor *cursor)
{
    const bool is_extreme = token_is_one_of(cursor->token, "min max ");
    const char *replacement = take_aggregate(rewrite, cursor);
    struct bytes inside = cursor->rest;

    if (replacement) {
        add_expression(rewrite, replacement);
        rewrite->has_aggregate = rewrite->has_changed_result = true;
        rewrite->is_worthwhile |= !is_extreme; /* a lone min() or max() is quick as it is */
        return true;
    }
    buffer_add(rewrite->out, cursor->token.text);
    token_take(&inside);
    return is_extreme || token_accept(&inside, "DISTINCT");
}

/* A condition such as "dur > 0" reads the measure under another name, so that rows are not told apart by it.
 */
static bool copy_measure_condition(struct rewrite *rewrite, struct cursor *cursor)
{
    struct bytes after = bytes_spanning(cursor->token.text, cursor->rest);

    if (cursor->depth || !rewrite->has_plain_conjuncts || !token_is_one_of(cursor->last, "WHERE AND ") ||
        !take_measure(rewrite, &after))
        return false;
    struct bytes rest = after;

    if (!token_is_one_of(token_take(&rest), "< <= > >= = != <> "))
        return false;
    token_accept(&rest, "-");
    const struct token number = token_take(&rest);
    const struct token next = token_peek(rest);

    if (number.kind != TOKEN_WORD || number.text.data[0] > '9' ||
        (next.kind != TOKEN_END && !token_is_one_of(next, "AND GROUP HAVING ORDER LIMIT UNION ) ")))
        return false;
    add_expression(rewrite, "@." FILTERED_COLUMN);
    cursor->rest = after;
    return true;
}

/* Takes the rest of "extract_arg(t.arg_set_id, 'key')", up to the closing bracket, and gives the key. */
static bool take_arg_lookup(const struct rewrite *rewrite, const struct cursor *cursor, struct bytes *rest,
                            struct bytes *key)
{
    struct bytes table;

    *rest = cursor->rest;
    if (!rewrite->table->arg_set_id || cursor->clause == FROM || (cursor->clause == WHERE && cursor->depth) ||
        !token_is(cursor->token, "extract_arg") || !token_accept(rest, "(") ||
        !column_take(rest, "arg_set_id", &table) || (table.size && !names_equal(table, rewrite->alias)) ||
        !token_accept(rest, ","))
        return false;
    const struct token literal = token_take(rest);

    *key = literal.text;
    return literal.kind == TOKEN_STRING && token_name(literal).size && token_is(token_peek(*rest), ")");
}

static void choose_arg_key(struct rewrite *rewrite, struct cursor cursor)
{
    struct bytes rest;
    struct bytes key;

    while (!rewrite->arg_key.size && advance(&cursor))
        if (take_arg_lookup(rewrite, &cursor, &rest, &key))
            rewrite->arg_key = key;
}

static bool copy_arg_lookup(struct rewrite *rewrite, struct cursor *cursor)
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

/* Ends the WHERE clause, or adds one after the FROM clause, with the condition that names the arg. */
static void add_arg_condition(struct rewrite *rewrite, enum clause ended)
{
    if (!rewrite->arg_key.size || (ended != FROM && ended != WHERE))
        return;
    add_expression(rewrite, ended == FROM ? " WHERE @._arg_key = " : " AND @._arg_key = ");
    buffer_add(rewrite->out, rewrite->arg_key);
    buffer_add_byte(rewrite->out, ' ');
}

/* A result without an alias is named by its text, which must now be spelled out. */
static void keep_result_name(struct rewrite *rewrite, struct bytes result, struct token last)
{
    if (rewrite->has_changed_result &&
        (token_is_one_of(last, ") END ") || (last.kind == TOKEN_WORD && last.text.data[0] <= '9'))) {
        buffer_add_text(rewrite->out, " AS ");
        sql_add_identifier(rewrite->out, result);
    }
    rewrite->has_changed_result = false;
}

static bool copy_select(struct rewrite *rewrite, struct cursor *cursor)
{
    struct bytes result = {0};

    for (enum clause before = RESULTS; advance(cursor); before = cursor->clause) {
        const struct token token = cursor->token;
        const bool may_aggregate = cursor->clause == RESULTS || cursor->clause == REST;

        if (before == RESULTS && result.data && !cursor->depth &&
            (cursor->clause != RESULTS || token_is(token, ","))) {
            keep_result_name(rewrite, bytes_spanning(result, cursor->last.text), cursor->last);
            result.data = NULL;
        } else if (!result.data && !token_is_one_of(token, "DISTINCT ALL ")) {
            result = token.text;
        }
        if (cursor->clause == REST)
            add_arg_condition(rewrite, before);
        buffer_add(rewrite->out, token.before);
        if (may_aggregate && token_is_one_of(token, "count sum total avg min max ") &&
            token_is(token_peek(cursor->rest), "(")) {
            if (!copy_call(rewrite, cursor))
                return false;
        } else if (!copy_arg_lookup(rewrite, cursor) &&
                   (cursor->clause != WHERE || !copy_measure_condition(rewrite, cursor))) {
            buffer_add(rewrite->out, token.text);
        }
    }
    add_arg_condition(rewrite, cursor->clause);
    return rewrite->has_aggregate && rewrite->is_worthwhile;
}

bool rewrite_aggregates(const struct sql_tables *tables, struct bytes sql, size_t *position,
                        struct buffer *rewritten)
{
    struct bytes rest = bytes_drop(sql, *position);

    for (struct token token; (token = token_take(&rest)).kind != TOKEN_END;) {
        struct rewrite rewrite = {.out = rewritten};
        struct cursor cursor = {.rest = rest};

        if (!token_is(token, "SELECT") || !survey(&rewrite, tables, cursor))
            continue;
        /* Only the outermost SELECT has no other around it that a name could be taken from. */
        const bool is_outermost = token.text.data == token_peek(sql).text.data;

        choose_arg_key(&rewrite, cursor);
        *position = sql.size - rest.size;
        rewritten->size = 0;
        buffer_add(rewritten, bytes_take(sql, *position));
        if (copy_select(&rewrite, &cursor) && (is_outermost || names_one_table(sql, rewrite.alias))) {
            buffer_add(rewritten, cursor.rest);
            return true;
        }
    }
    return false;
}
