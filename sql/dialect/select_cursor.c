#include "sql/dialect/select_cursor.h"

static void follow_conditions(struct select_cursor *cursor)
{
    const struct token token = cursor->token;
    const bool is_outermost = cursor->clause == CLAUSE_WHERE && !cursor->depth;

    cursor->starts_conjunct = cursor->is_after_separator && !cursor->has_case;
    cursor->is_after_separator =
        is_outermost && !cursor->open_betweens && token_is_one_of(token, "WHERE AND ");
    if (!is_outermost)
        return;
    cursor->has_case |= token_is(token, "CASE");
    cursor->open_betweens += token_is(token, "BETWEEN");
    cursor->open_betweens -= cursor->open_betweens && token_is(token, "AND");
}

bool select_advance(struct select_cursor *cursor)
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
        cursor->clause = CLAUSE_FROM;
    if (!cursor->depth && token_is_one_of(token, "WHERE GROUP HAVING ORDER LIMIT "))
        cursor->clause = token_is(token, "WHERE") ? CLAUSE_WHERE : CLAUSE_REST;
    follow_conditions(cursor);
    return true;
}
