/* name!(arguments) becomes the macro's body, with each $argument replaced by its text. */
#include "sql/dialect/state.h"

enum {
    MOST_CALLS = 100000,
    LARGEST_EXPANSION = 16 << 20
};

struct expansion {
    struct dialect *dialect;
    struct buffer *expanded;
    size_t calls, work; /* bytes made on the way, which a few macros that call each other twice make huge */
    unsigned depth;
    struct error *err;
};

struct argument_list {
    struct bytes *items;
    size_t count, capacity;
};

/* Takes "!(" if that follows a word. */
static bool take_call_start(struct token token, struct bytes *sql)
{
    struct bytes rest = *sql;

    if (token.kind != TOKEN_WORD || !token_accept(&rest, "!") || !token_accept(&rest, "("))
        return false;
    *sql = rest;
    return true;
}

int64_t macros_find_call(struct bytes sql)
{
    const uint8_t *start = sql.data;

    if (!memchr(sql.data, '!', sql.size))
        return -1;
    for (struct token token; (token = token_take(&sql)).kind != TOKEN_END;)
        if (take_call_start(token, &sql))
            return token.text.data - start;
    return -1;
}

/* Takes everything up to and with the call's closing bracket. False if there is none. */
static bool take_arguments(struct bytes *sql, struct argument_list *arguments)
{
    struct bytes argument = {0};
    size_t depth = 0;

    for (struct token token; (token = token_take(sql)).kind != TOKEN_END;) {
        const bool closes = token_is(token, ")");

        if (depth || !(closes || token_is(token, ","))) {
            depth = depth + token_is(token, "(") - closes;
            argument = bytes_spanning(argument.data ? argument : token.text, token.text);
            continue;
        }
        if (argument.data || arguments->count || !closes)
            vector_push(arguments, argument);
        if (closes)
            return true;
        argument = (struct bytes){0};
    }
    return false;
}

static void substitute(const struct definition *macro, const struct argument_list *arguments,
                       struct buffer *text)
{
    struct bytes body = macro->body;

    for (struct token token;
         text->size <= LARGEST_EXPANSION && (token = token_take(&body)).kind != TOKEN_END;) {
        const int place =
            token.kind == TOKEN_VARIABLE ? name_list_find(&macro->arguments, token_name(token)) : -1;

        buffer_add(text, token.before);
        buffer_add(text, place >= 0 && arguments->items ? arguments->items[place] : token.text);
    }
}

static bool expand(struct expansion *expansion, struct bytes sql);

static bool expand_call(struct expansion *expansion, struct bytes name, const struct argument_list *arguments)
{
    struct error *err = expansion->err;
    struct buffer text = {0};

    if (!builtins_define_mentioned(expansion->dialect, name, BYTES_LITERAL(""), err))
        return false;
    const struct defined *macro = dialect_find(expansion->dialect, DEFINES_MACRO, name);

    if (!macro)
        return fail_with(err, ERROR_SQL, "no such macro: %.*s", BYTES_PRINTF(name));
    if (arguments->count != macro->definition.arguments.count)
        return fail_with(err, ERROR_SQL, "%s! takes %zu arguments, not %zu", macro->name,
                         macro->definition.arguments.count, arguments->count);
    substitute(&macro->definition, arguments, &text);
    expansion->work += text.size;
    expansion->depth++;
    const bool fits = expansion->depth <= DIALECT_MAX_DEPTH && ++expansion->calls <= MOST_CALLS &&
                      expansion->work <= LARGEST_EXPANSION;
    const bool succeeded = fits ? expand(expansion, buffer_bytes(&text))
                                : fail_with(err, ERROR_SQL, "the macro %s expands without end", macro->name);

    expansion->depth--;
    buffer_free(&text);
    return succeeded;
}

static bool expand(struct expansion *expansion, struct bytes sql)
{
    struct argument_list arguments = {0};
    bool succeeded = true;

    for (struct token token; succeeded && (token = token_take(&sql)).kind != TOKEN_END;) {
        buffer_add(expansion->expanded, token.before);
        arguments.count = 0;
        if (!take_call_start(token, &sql))
            buffer_add(expansion->expanded, token.text);
        else if (take_arguments(&sql, &arguments))
            succeeded = expand_call(expansion, token.text, &arguments);
        else
            succeeded = fail_with(expansion->err, ERROR_SQL, "the call of %.*s! is not closed",
                                  BYTES_PRINTF(token.text));
    }
    vector_free(&arguments);
    return succeeded;
}

bool macros_expand(struct dialect *dialect, struct bytes sql, struct buffer *expanded, struct error *err)
{
    struct expansion expansion = {.dialect = dialect, .expanded = expanded, .err = err};

    return expand(&expansion, sql);
}
