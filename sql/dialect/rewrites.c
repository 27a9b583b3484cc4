#include "sql/dialect/rewrites.h"

#include "sql/dialect/tokens.h"

#define ARITHMETIC "+ - * / % "
#define AFTER_CONDITION "AND ) WHERE JOIN LEFT INNER CROSS GROUP ORDER LIMIT UNION "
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

static bool is_digit(uint8_t byte)
{
    return byte >= '0' && byte <= '9';
}

/* Returns how many underscores it left out. */
static size_t add_number(struct buffer *out, struct bytes word)
{
    size_t dropped = 0;

    for (size_t i = 0; i < word.size; i++) {
        if (word.data[i] == '_' && i + 1 < word.size && is_digit(word.data[i - 1]) &&
            is_digit(word.data[i + 1]))
            dropped++;
        else
            buffer_add_byte(out, word.data[i]);
    }
    return dropped;
}

bool rewrite_digit_groups(struct bytes sql, struct buffer *rewritten)
{
    bool has_changed = false;
    size_t blanks = 0;
    struct token token;

    rewritten->size = 0;
    do {
        token = token_take(&sql);
        const bool is_number = token.kind == TOKEN_WORD && is_digit(token.text.data[0]);

        /* A real is several tokens, which must stay together. */
        if (token.before.size || !(is_number || token_is(token, ".")))
            for (; blanks; blanks--)
                buffer_add_byte(rewritten, ' ');
        buffer_add(rewritten, token.before);
        if (is_number)
            blanks += add_number(rewritten, token.text);
        else
            buffer_add(rewritten, token.text);
        has_changed |= blanks > 0;
    } while (token.kind != TOKEN_END);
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

/* What SQLite does to the two sides of a comparison depends on the side that is not the sum. A hidden column
 * is never turned into text, as the sum is when it meets a column of type TEXT. */
enum side_kind {
    SIDE_UNKNOWN,
    SIDE_END_TIME,
    SIDE_COLUMN,  /* which may be of type TEXT */
    SIDE_UNTYPED, /* a number, a parameter, a call or arithmetic */
};

struct side {
    enum side_kind kind;
    struct bytes text, table;
};

/* Takes all up to the bracket that closes one which has been taken. */
static void skip_brackets(struct bytes *sql)
{
    struct token token;

    for (size_t depth = 1; depth && (token = token_take(sql)).kind != TOKEN_END;)
        depth = depth + token_is(token, "(") - token_is(token, ")");
}

static enum side_kind take_term(struct bytes *sql)
{
    const bool has_sign = token_accept(sql, "-") || token_accept(sql, ":");
    const struct token first = token_take(sql);

    if (token_is(first, "(") || (first.kind == TOKEN_WORD && token_accept(sql, "("))) {
        skip_brackets(sql);
        return token_is_one_of(first, "( CAST likely unlikely likelihood ") ? SIDE_UNKNOWN : SIDE_UNTYPED;
    }
    if (token_accept(sql, "."))
        token_take(sql);
    if (first.kind != TOKEN_WORD)
        return first.kind == TOKEN_VARIABLE ? SIDE_UNTYPED : SIDE_UNKNOWN;
    return has_sign || first.text.data[0] <= '9' ? SIDE_UNTYPED : SIDE_COLUMN;
}

static struct side take_side(struct bytes *sql)
{
    const struct bytes start = *sql;
    struct side side = {.kind = SIDE_END_TIME};

    if (!take_end_time(sql, &side.table) || token_is_one_of(token_peek(*sql), ARITHMETIC)) {
        *sql = start;
        for (side.kind = take_term(sql); token_is_one_of(token_peek(*sql), ARITHMETIC); take_term(sql)) {
            token_take(sql);
            side.kind = SIDE_UNTYPED;
        }
    }
    side.text = bytes_take(start, start.size - sql->size);
    return side;
}

/* "ts + dur" compared with `other`, in either order. */
struct end_test {
    struct side end, other;
    struct token relation;
    bool is_end_first;
};

/* Only a whole condition is taken, so that precedence cannot matter. */
static bool take_end_test(struct bytes *sql, struct end_test *test)
{
    if (token_is_one_of(token_peek(*sql), "NOT CASE "))
        return false;
    const struct side left = take_side(sql);
    const struct token relation = token_take(sql);
    const struct side right = take_side(sql);
    const struct token after = token_peek(*sql);
    const bool is_end_first = left.kind == SIDE_END_TIME;

    *test =
        (struct end_test){is_end_first ? left : right, is_end_first ? right : left, relation, is_end_first};
    return test->end.kind == SIDE_END_TIME && test->other.kind != SIDE_UNKNOWN &&
           token_is_one_of(relation, "< <= > >= = == ") &&
           (after.kind == TOKEN_END || token_is_one_of(after, AFTER_CONDITION));
}

/* Against a column, this is only a first sieve, which lets through all that a comparison of texts might. */
static void add_sieve(struct buffer *out, const struct end_test *test)
{
    const uint8_t sign = test->relation.text.data[0];
    const bool is_lower_bound = (sign == '>') == test->is_end_first;
    const char *direction = sign == '=' ? "" : is_lower_bound ? ">" : "<";
    const bool admits_equal = sign == '=' || test->relation.text.size > 1;
    const struct bytes other = test->other.text;

    buffer_printf(out, "%.*s%s" END_COLUMN " %s%s ", BYTES_PRINTF(test->end.table),
                  test->end.table.size ? "." : "", direction, admits_equal ? "=" : "");
    if (test->other.kind != SIDE_COLUMN)
        buffer_add(out, other);
    else if (sign == '=')
        buffer_printf(out, "%.*s + 0", BYTES_PRINTF(other));
    else
        buffer_printf(out, "iif(typeof(%.*s) = 'text', %s9e999, %.*s)", BYTES_PRINTF(other),
                      is_lower_bound ? "-" : "", BYTES_PRINTF(other));
}

static void add_end_test(struct buffer *out, const struct end_test *test, struct bytes original)
{
    buffer_add_text(out, " (");
    add_sieve(out, test);
    if (test->other.kind == SIDE_COLUMN) {
        buffer_add_text(out, " AND ");
        buffer_add(out, original);
    }
    buffer_add_byte(out, ')');
}

/* Whether the token starts a condition, which the AND of a BETWEEN does not. */
static bool starts_condition(struct token token, size_t *open_betweens)
{
    *open_betweens += token_is(token, "BETWEEN");
    if (!*open_betweens)
        return token_is_one_of(token, "WHERE ON AND ");
    *open_betweens -= token_is(token, "AND");
    return false;
}

bool rewrite_end_time(struct bytes sql, size_t *position, struct buffer *rewritten)
{
    struct bytes rest = bytes_drop(sql, *position);
    size_t open_betweens = 0;

    if (!memchr(sql.data, '+', sql.size))
        return false;
    for (struct token before; (before = token_take(&rest)).kind != TOKEN_END;) {
        struct bytes after = rest;
        struct end_test test;

        if (!starts_condition(before, &open_betweens) || !take_end_test(&after, &test) ||
            !names_one_table(sql, test.end.table))
            continue;
        rewritten->size = 0;
        buffer_add(rewritten, bytes_take(sql, sql.size - rest.size));
        add_end_test(rewritten, &test, bytes_take(rest, rest.size - after.size));
        *position = rewritten->size;
        buffer_add(rewritten, after);
        return true;
    }
    return false;
}
