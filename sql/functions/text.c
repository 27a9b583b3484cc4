/* Functions of text. */
#include "model/hash.h"
#include "sql/functions/functions.h"
#include "sql/functions/regex.h"

/* NULL data for NULL. */
static struct bytes as_text(sqlite3_value *value)
{
    const unsigned char *text = sqlite3_value_text(value);

    return bytes_of(text, (size_t)sqlite3_value_bytes(value));
}

static void free_regex(void *regex)
{
    regex_free(regex);
}

struct regex_call {
    int pattern, text, flags; /* places among the arguments; `flags` is 0 if there are none */
    bool gives_capture;
};

static void give_match(sqlite3_context *context, struct regex *regex, struct bytes text, bool gives_capture)
{
    const enum regex_outcome outcome = regex_match(regex, text);

    if (outcome == REGEX_TOO_COMPLEX)
        sqlite3_result_error(context, "the regular expression takes too long to match", -1);
    else if (!gives_capture)
        sqlite3_result_int(context, outcome == REGEX_MATCH);
    else if (outcome == REGEX_MATCH)
        sql_result(context, sql_text(regex_capture(regex, text)), SQLITE_TRANSIENT);
}

static void match(sqlite3_context *context, sqlite3_value **arguments, struct regex_call call)
{
    const struct bytes pattern = as_text(arguments[call.pattern]);
    const struct bytes text = as_text(arguments[call.text]);
    const char *flags = call.flags ? (const char *)sqlite3_value_text(arguments[call.flags]) : "";
    /* SQLite keeps what is attached to an argument for as long as the argument stays the same. */
    struct regex *kept = sqlite3_get_auxdata(context, call.pattern);
    const bool is_current = kept && (!call.flags || sqlite3_get_auxdata(context, call.flags));
    struct error err;

    if (!pattern.data || !text.data || !flags)
        return;
    struct regex *regex = is_current ? kept : regex_new(pattern, flags, &err);

    if (!regex) {
        sqlite3_result_error(context, err.message, -1);
        return;
    }
    give_match(context, regex, text, call.gives_capture);
    if (!is_current)
        sqlite3_set_auxdata(context, call.pattern, regex, free_regex);
    if (!is_current && call.flags)
        sqlite3_set_auxdata(context, call.flags, context, NULL);
}

static void regexp(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    match(context, arguments, (struct regex_call){.pattern = 0, .text = 1, .flags = count > 2 ? 2 : 0});
}

static void regexp_extract(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    match(context, arguments, (struct regex_call){.text = 0, .pattern = 1, .gives_capture = true});
}

static void str_split(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const struct bytes separator = as_text(arguments[1]);
    struct bytes text = as_text(arguments[0]);
    int64_t place = sqlite3_value_int64(arguments[2]);

    (void)count;
    if (!separator.size || sqlite3_value_type(arguments[2]) != SQLITE_INTEGER || place < 0) {
        sqlite3_result_error(context, "str_split() needs a separator and a place from 0 up", -1);
        return;
    }
    while (text.data) {
        const uint8_t *found = memmem(text.data, text.size, separator.data, separator.size);
        const size_t size = found ? (size_t)(found - text.data) : text.size;

        if (place-- == 0)
            sql_result(context, sql_text(bytes_take(text, size)), SQLITE_TRANSIENT);
        if (!found || place < 0)
            break;
        text = bytes_drop(text, size + separator.size);
    }
}

static void hash(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    uint64_t state[3] = {0};

    for (int i = 0; i < count; i++) {
        state[1] = (uint64_t)sqlite3_value_type(arguments[i]);
        state[2] = hash_bytes(as_text(arguments[i]));
        state[0] = hash_bytes(bytes_of(state, sizeof state));
    }
    sqlite3_result_int64(context, (int64_t)state[0]);
}

static void give_joined(sqlite3_context *context, struct bytes separator, int count, sqlite3_value **values)
{
    sqlite3_str *joined = sqlite3_str_new(sqlite3_context_db_handle(context));
    bool is_first = true;

    for (int i = 0; i < count; i++) {
        const struct bytes text = as_text(values[i]);

        if (sqlite3_value_type(values[i]) == SQLITE_NULL)
            continue;
        if (!is_first && separator.size)
            sqlite3_str_append(joined, (const char *)separator.data, (int)separator.size);
        if (text.size)
            sqlite3_str_append(joined, (const char *)text.data, (int)text.size);
        is_first = false;
    }
    const int size = sqlite3_str_length(joined);

    if (sqlite3_str_errcode(joined) == SQLITE_OK)
        sqlite3_result_text(context, size ? sqlite3_str_value(joined) : "", size, SQLITE_TRANSIENT);
    else
        sqlite3_result_error_toobig(context);
    sqlite3_free(sqlite3_str_finish(joined));
}

static void concat(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    give_joined(context, BYTES_LITERAL(""), count, arguments);
}

static void concat_ws(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    if (count && sqlite3_value_type(arguments[0]) != SQLITE_NULL)
        give_joined(context, as_text(arguments[0]), count - 1, arguments + 1);
}

#define PATTERN_ARGUMENT                                       \
    {                                                          \
        "pattern", SQL_TEXT, "A Perl-style regular expression" \
    }
#define TEXT_ARGUMENT                \
    {                                \
        "text", SQL_TEXT, "The text" \
    }

const struct sql_function regexp_function = {
    .name = "regexp",
    .description = "1 if the pattern matches anywhere in the text; also written text REGEXP pattern. A third "
                   "argument, 'i', ignores case",
    .arguments = SQL_COLUMNS(PATTERN_ARGUMENT, TEXT_ARGUMENT),
    .call = regexp,
};

const struct sql_function regexp_with_flags_function = {
    .name = "regexp",
    .arguments = SQL_COLUMNS(PATTERN_ARGUMENT, TEXT_ARGUMENT, {"flags", SQL_TEXT, "'i' or 'c'"}),
    .call = regexp,
};

const struct sql_function regexp_extract_function = {
    .name = "regexp_extract",
    .description = "What the pattern's first group matches, or with no group the whole pattern; else NULL",
    .arguments = SQL_COLUMNS(TEXT_ARGUMENT, PATTERN_ARGUMENT),
    .call = regexp_extract,
};

const struct sql_function str_split_function = {
    .name = "str_split",
    .description = "One of the parts between separators; NULL if there are too few",
    .arguments = SQL_COLUMNS(TEXT_ARGUMENT, {"separator", SQL_TEXT, "What lies between the parts"},
                             {"place", SQL_INTEGER, "Which part, from 0"}),
    .call = str_split,
};

const struct sql_function hash_function = {
    .name = "hash",
    .description = "A 64-bit number that stands for one or more values",
    .takes_any_count = true,
    .arguments = SQL_COLUMNS({"value", SQL_ANY, "A value; more may follow"}),
    .call = hash,
};

const struct sql_function concat_function = {
    .name = "concat",
    .description = "The values that are not NULL, as one text",
    .arguments = SQL_COLUMNS({"value", SQL_ANY, "A value; more may follow"}),
    .takes_any_count = true,
    .call = concat,
};

const struct sql_function concat_ws_function = {
    .name = "concat_ws",
    .description = "The values that are not NULL, as one text with a separator",
    .arguments = SQL_COLUMNS({"separator", SQL_TEXT, "What goes between them"},
                             {"value", SQL_ANY, "A value; more may follow"}),
    .takes_any_count = true,
    .call = concat_ws,
};
