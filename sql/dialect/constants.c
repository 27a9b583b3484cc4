#include "sql/dialect/constants.h"

#define CONSTANT_CALLS "trace_start trace_end trace_dur time_from_s time_from_ms time_from_us "

static bool is_number(struct token token)
{
    return token.kind == TOKEN_WORD && token.text.data[0] >= '0' && token.text.data[0] <= '9';
}

/* Takes arithmetic on numbers, parameters and the trace's bounds. A real, such as 1.5, is three tokens. */
static bool take_constant(struct bytes *sql)
{
    const struct bytes start = *sql;
    int depth = 0;

    for (struct bytes rest = *sql;; *sql = rest) {
        const struct token token = token_take(&rest);

        if (token_is(token, ":"))
            token_take(&rest);
        else if (token_is(token, "(") || (token_is(token, ")") && depth > 0))
            depth += token_is(token, "(") ? 1 : -1;
        else if (!is_number(token) && token.kind != TOKEN_VARIABLE &&
                 !token_is_one_of(token, "+ - * / % . ") &&
                 !(token_is_one_of(token, CONSTANT_CALLS) && token_is(token_peek(rest), "(")))
            return depth == 0 && sql->size < start.size;
    }
}

bool is_test_against_constants(struct bytes sql)
{
    const struct token relation = token_take(&sql);

    if (token_is(relation, "BETWEEN") ? !take_constant(&sql) || !token_accept(&sql, "AND")
                                      : !token_is_one_of(relation, "< <= > >= = != <> "))
        return false;
    if (!take_constant(&sql))
        return false;

    const struct token next = token_peek(sql);

    return next.kind == TOKEN_END || token_is_one_of(next, "AND GROUP HAVING ORDER LIMIT UNION ) ");
}

static bool is_whole_number(struct bytes text)
{
    enum {
        MOST_DIGITS = 18 /* more may be read as a real */
    };

    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] < '0' || text.data[i] > '9')
            return false;
    return text.size <= MOST_DIGITS;
}

static bool take_origin(struct bytes *sql, struct bytes *origin)
{
    const struct token first = token_take(sql);

    if (!is_number(first) &&
        !(token_is(first, "trace_start") && token_accept(sql, "(") && token_accept(sql, ")")))
        return false;
    *origin = bytes_of(first.text.data, (size_t)(sql->data - first.text.data));
    return true;
}

static bool take_quotient(struct bytes *sql, const char *column, struct time_bucket *bucket)
{
    const bool has_origin = token_accept(sql, "(");
    const struct bytes first = token_peek(*sql).text;

    if (!column_take(sql, column, &bucket->table))
        return false;
    bucket->column = bytes_of(first.data, (size_t)(sql->data - first.data));
    bucket->origin = BYTES_LITERAL("0");
    if (has_origin &&
        !(token_accept(sql, "-") && take_origin(sql, &bucket->origin) && token_accept(sql, ")")))
        return false;
    if (!token_accept(sql, "/") || !is_number(token_peek(*sql)))
        return false;
    bucket->size = token_take(sql).text;
    return true;
}

bool time_bucket_find(struct token last, struct bytes sql, const char *column, struct time_bucket *bucket)
{
    if (token_accept(&sql, "CAST"))
        return token_accept(&sql, "(") && take_quotient(&sql, column, bucket) && token_accept(&sql, "AS") &&
               token_is_one_of(token_take(&sql), "INT INTEGER ");
    /* Nothing beside it may bind more tightly than the division, and a bracket must not be that of a call. */
    return (last.kind == TOKEN_END || token_is_one_of(last, "DISTINCT BY , ( ")) &&
           take_quotient(&sql, column, bucket) && is_whole_number(bucket->size) &&
           !token_is_one_of(token_peek(sql), ". || -> ");
}
