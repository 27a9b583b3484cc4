#include "sql/dialect/tokens.h"

#include <sqlite3.h>

#include "model/buffer.h"

static bool is_blank(uint8_t byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool is_in_word(uint8_t byte)
{
    return (unsigned)((byte | 0x20) - 'a') < 26 || (unsigned)(byte - '0') < 10 || byte == '_' ||
           byte == '$' || byte >= 0x80;
}

/* The size of `sql` up to and with the first `end` after `skipped` bytes; all of it if there is none. */
static size_t size_through(struct bytes sql, size_t skipped, const char *end)
{
    const uint8_t *found = memmem(sql.data + skipped, sql.size - skipped, end, strlen(end));

    return found ? (size_t)(found - sql.data) + strlen(end) : sql.size;
}

static size_t blank_size(struct bytes sql)
{
    if (sql.size && is_blank(sql.data[0]))
        return 1;
    if (bytes_start_with(sql, BYTES_LITERAL("--")))
        return size_through(sql, 2, "\n");
    return bytes_start_with(sql, BYTES_LITERAL("/*")) ? size_through(sql, 2, "*/") : 0;
}

static size_t quoted_size(struct bytes sql)
{
    const char quote[] = {(char)(sql.data[0] == '[' ? ']' : sql.data[0]), '\0'};
    size_t size = size_through(sql, 1, quote);

    while (quote[0] != ']' && size < sql.size && sql.data[size] == sql.data[0])
        size = size_through(sql, size + 1, quote);
    return size;
}

static size_t symbol_size(struct bytes sql)
{
    static const char pairs[][2] = {"!=", "<=", ">=", "<>", "==", "||", "<<", ">>", "->"};

    for (size_t i = 0; i < COUNT_OF(pairs) && sql.size > 1; i++)
        if (memcmp(sql.data, pairs[i], 2) == 0)
            return 2;
    return 1;
}

struct token token_take(struct bytes *sql)
{
    struct token token = {.before = bytes_take(*sql, 0)};
    size_t size;

    for (; (size = blank_size(*sql)); *sql = bytes_drop(*sql, size))
        token.before.size += size;
    const uint8_t first = sql->size ? sql->data[0] : 0;

    if (!sql->size) {
        token.kind = TOKEN_END;
    } else if (is_in_word(first)) {
        token.kind = first == '$' ? TOKEN_VARIABLE : TOKEN_WORD;
        while (size < sql->size && is_in_word(sql->data[size]))
            size++;
    } else if (first == '\'' || first == '"' || first == '`' || first == '[') {
        token.kind = first == '\'' ? TOKEN_STRING : TOKEN_QUOTED;
        size = quoted_size(*sql);
    } else {
        token.kind = TOKEN_SYMBOL;
        size = symbol_size(*sql);
    }
    token.text = bytes_take(*sql, size);
    *sql = bytes_drop(*sql, size);
    return token;
}

bool names_equal(struct bytes a, struct bytes b)
{
    return a.size == b.size &&
           (!a.size || !sqlite3_strnicmp((const char *)a.data, (const char *)b.data, (int)a.size));
}

bool token_is(struct token token, const char *spelling)
{
    return names_equal(token.text, bytes_of_text(spelling));
}

bool token_is_one_of(struct token token, const char *spellings)
{
    for (const char *space; (space = strchr(spellings, ' ')); spellings = space + 1)
        if (names_equal(token.text, bytes_of(spellings, (size_t)(space - spellings))))
            return true;
    return false;
}

bool token_accept(struct bytes *sql, const char *spelling)
{
    struct bytes rest = *sql;

    if (!token_is(token_take(&rest), spelling))
        return false;
    *sql = rest;
    return true;
}

struct bytes token_name(struct token token)
{
    if (token.kind == TOKEN_VARIABLE)
        return bytes_drop(token.text, 1);
    if (token.kind == TOKEN_QUOTED || token.kind == TOKEN_STRING)
        return bytes_drop(bytes_take(token.text, token.text.size - 1), 1);
    return token.text;
}

bool column_take(struct bytes *sql, const char *column, struct bytes *table)
{
    struct token token = token_take(sql);

    *table = bytes_take(token.text, 0);
    if (token.kind == TOKEN_WORD && token_accept(sql, ".")) {
        *table = token.text;
        token = token_take(sql);
    }
    return token_is(token, column);
}

static bool is_trigger(struct bytes sql)
{
    if (!token_accept(&sql, "CREATE"))
        return false;
    if (token_is_one_of(token_peek(sql), "TEMP TEMPORARY "))
        token_take(&sql);
    return token_accept(&sql, "TRIGGER");
}

struct bytes statement_take(struct bytes *sql)
{
    const struct bytes start = bytes_take(*sql, 0);
    bool is_in_trigger = is_trigger(*sql); /* whose body holds statements, up to "; END" */
    struct bytes last = start;

    for (struct token token; (token = token_take(sql)).kind != TOKEN_END; last = token.text) {
        if (token.text.data[0] != ';')
            continue;
        if (!is_in_trigger)
            break;
        is_in_trigger = !token_is(token_peek(*sql), "END");
    }
    return bytes_spanning(start, last);
}

static struct bytes trimmed(struct bytes text)
{
    while (text.size && is_blank(text.data[0]))
        text = bytes_drop(text, 1);
    while (text.size && is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

struct bytes comment_text(struct arena *arena, struct bytes before)
{
    struct buffer text = {0};

    while (before.size) {
        const struct bytes line = bytes_take(before, size_through(before, 0, "\n"));

        before = bytes_drop(before, line.size);
        if (bytes_start_with(trimmed(line), BYTES_LITERAL("--"))) {
            buffer_add_text(&text, text.size ? " " : "");
            buffer_add(&text, trimmed(bytes_drop(trimmed(line), 2)));
        } else if (bytes_end_with(line, BYTES_LITERAL("\n"))) {
            text.size = 0;
        }
    }
    const struct bytes copy = arena_copy(arena, buffer_bytes(&text));

    buffer_free(&text);
    return copy;
}
