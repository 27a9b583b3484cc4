/* Splits SQL into tokens by SQLite's rules, as far as finding statements, names and brackets needs. */
#pragma once

#include "model/arena.h"
#include "model/memory.h"

enum token_kind {
    TOKEN_END,
    TOKEN_WORD,     /* a keyword, a name or a number */
    TOKEN_QUOTED,   /* a name in "", `` or [] */
    TOKEN_STRING,   /* in '' */
    TOKEN_VARIABLE, /* $name */
    TOKEN_SYMBOL,
};

struct token {
    enum token_kind kind;
    struct bytes text;
    struct bytes before; /* the blanks and comments in front of it */
};

/* Takes one token off the front of `sql`. */
struct token token_take(struct bytes *sql);

static inline struct token token_peek(struct bytes sql)
{
    return token_take(&sql);
}

/* Whether it is this word, in any case, or this symbol. */
bool token_is(struct token token, const char *spelling);
/* `spellings` has a space after each. */
bool token_is_one_of(struct token token, const char *spellings);
/* Takes the next token if token_is() holds for it. */
bool token_accept(struct bytes *sql, const char *spelling);
/* Its text without quotes. */
struct bytes token_name(struct token token);

/* Takes a name, and tells whether it is "column" or "table.column". */
bool column_take(struct bytes *sql, const char *column, struct bytes *table);

bool names_equal(struct bytes a, struct bytes b);

/* From the start of `first` to the end of `last`, which lie in one text. */
static inline struct bytes bytes_spanning(struct bytes first, struct bytes last)
{
    return bytes_of(first.data, (size_t)(last.data + last.size - first.data));
}

/* Takes one statement off the front of `sql`, with the comments before it and its semicolon, and returns it
 * without the semicolon. */
struct bytes statement_take(struct bytes *sql);

/* The run of "--" lines that ends `before`, as one line without the dashes. */
struct bytes comment_text(struct arena *arena, struct bytes before);
