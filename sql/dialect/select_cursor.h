/* Walks the tokens of one SELECT, and knows which of its clauses each is in. */
#pragma once

#include "sql/dialect/tokens.h"

enum clause {
    CLAUSE_RESULTS,
    CLAUSE_FROM,
    CLAUSE_WHERE,
    CLAUSE_REST
};

/* Start with `rest` just after the word SELECT, and zeros elsewhere. */
struct select_cursor {
    struct bytes rest;
    struct token token, last;
    enum clause clause;
    int depth; /* of brackets, counting `token` */
    /* `token` is the first of a condition that all rows must meet. Once the clause has had a CASE, none is.
     */
    bool starts_conjunct;
    bool is_after_separator, has_case;
    unsigned open_betweens;
};

/* False at the end of this SELECT, which is then left in `rest`. */
bool select_advance(struct select_cursor *cursor);

static inline bool select_is_at_aggregate(const struct select_cursor *cursor)
{
    return token_is_one_of(cursor->token, "count sum total avg min max ") &&
           token_is(token_peek(cursor->rest), "(");
}

/* The text from the start of `token` on. */
static inline struct bytes select_here(const struct select_cursor *cursor)
{
    return bytes_spanning(cursor->token.text, cursor->rest);
}
