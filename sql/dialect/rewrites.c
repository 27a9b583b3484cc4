#include "sql/dialect/rewrites.h"

#include "sql/dialect/tokens.h"

#define CONDITION_STARTS "WHERE ON AND "
#define COMPARISONS "< <= > >= = == != <> BETWEEN "

/* `is_listed`: in the result columns or sort terms of a query that reads a table and is not a compound. */
static bool must_be_name(struct token second_last, struct token last, struct token next, bool is_listed)
{
    if (token_is_one_of(last, "WHERE ON AND OR "))
        return token_is_one_of(next, COMPARISONS "IS IN ");
    if (token_is(last, "("))
        return token_is(next, ")") && token_is_one_of(second_last, "sum total avg min max count ");
    return is_listed && token_is_one_of(last, "SELECT DISTINCT BY , ") &&
           (next.kind == TOKEN_END || token_is_one_of(next, ", FROM ASC DESC ORDER LIMIT "));
}

static bool mentions(struct bytes sql, const char *word)
{
    for (struct token token; (token = token_take(&sql)).kind != TOKEN_END;)
        if (token_is(token, word))
            return true;
    return false;
}

bool rewrite_quoted_names(struct bytes sql, struct buffer *rewritten)
{
    struct token second_last = {0};
    struct token last = {0};
    bool has_changed = false;
    int depth = 0;

    if (!memchr(sql.data, '"', sql.size))
        return false;
    const bool is_simple = mentions(sql, "FROM") && !mentions(sql, "UNION");

    rewritten->size = 0;
    for (struct token token; (token = token_take(&sql)).kind != TOKEN_END; second_last = last, last = token) {
        depth += token_is(token, "(") - token_is(token, ")");
        buffer_add(rewritten, bytes_spanning(token.before, token.text));
        if (token.text.data[0] == '"' && !memchr(token.text.data, '`', token.text.size) &&
            must_be_name(second_last, last, token_peek(sql), is_simple && !depth)) {
            rewritten->data[rewritten->size - token.text.size] = rewritten->data[rewritten->size - 1] = '`';
            has_changed = true;
        }
    }
    return has_changed;
}

/* Takes "t.ts + t.dur", perhaps in brackets. */
static bool take_end_time(struct bytes *sql, struct bytes *table)
{
    const bool has_brackets = token_accept(sql, "(");
    struct bytes other;

    return column_take(sql, "ts", table) && token_accept(sql, "+") && column_take(sql, "dur", &other) &&
           names_equal(*table, other) && (!has_brackets || token_accept(sql, ")"));
}

bool names_one_table(struct bytes sql, struct bytes table)
{
    size_t declarations = 0;
    size_t table_words = 0;
    bool is_in_from = false;

    for (struct token token; (token = token_take(&sql)).kind != TOKEN_END;) {
        is_in_from = token_is(token, "FROM") || (is_in_from && !token_is(token, "WHERE"));
        table_words += token_is_one_of(token, "SELECT JOIN ") || (is_in_from && token_is(token, ","));
        declarations += names_equal(token_name(token), table) && !token_is(token_peek(sql), ".");
    }
    return table.size ? declarations == 1 || table_words == 1 : table_words == 1;
}

/* Only a sum that is one whole side of a comparison is taken, so that precedence cannot matter. */
static bool is_whole_side(struct token before, struct token after)
{
    if (token_is_one_of(before, CONDITION_STARTS))
        return token_is_one_of(after, COMPARISONS);
    return token_is_one_of(before, COMPARISONS) &&
           (after.kind == TOKEN_END || token_is_one_of(after, "AND ) WHERE JOIN LEFT GROUP ORDER LIMIT "));
}

bool rewrite_end_time(struct bytes sql, size_t *position, struct buffer *rewritten)
{
    struct bytes rest = bytes_drop(sql, *position);

    if (!memchr(sql.data, '+', sql.size))
        return false;
    for (struct token before; (before = token_take(&rest)).kind != TOKEN_END;) {
        struct bytes after = rest;
        struct bytes table;

        if (!token_is_one_of(before, CONDITION_STARTS COMPARISONS) || !take_end_time(&after, &table) ||
            !is_whole_side(before, token_peek(after)) || !names_one_table(sql, table))
            continue;
        *position = sql.size - rest.size;
        rewritten->size = 0;
        buffer_add(rewritten, bytes_take(sql, *position));
        buffer_printf(rewritten, " %.*s%s" END_COLUMN " ", BYTES_PRINTF(table), table.size ? "." : "");
        buffer_add(rewritten, after);
        return true;
    }
    return false;
}
