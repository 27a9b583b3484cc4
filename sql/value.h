/* One SQL value, apart from any statement. */
#pragma once

#include <sqlite3.h>

#include "model/arena.h"
#include "model/arg_list.h"

struct sql_value {
    int type; /* SQLITE_NULL, SQLITE_INTEGER, SQLITE_FLOAT, SQLITE_TEXT or SQLITE_BLOB */
    union {
        int64_t integer;
        double real;
        struct bytes text; /* borrowed; a blob's bytes too */
    };
};

static inline struct sql_value sql_null(void)
{
    return (struct sql_value){.type = SQLITE_NULL};
}

static inline struct sql_value sql_integer(int64_t integer)
{
    return (struct sql_value){.type = SQLITE_INTEGER, .integer = integer};
}

static inline struct sql_value sql_real(double real)
{
    return (struct sql_value){.type = SQLITE_FLOAT, .real = real};
}

/* NULL data, as string_get() gives for STRING_NONE, is NULL. */
static inline struct sql_value sql_text(struct bytes text)
{
    return text.data ? (struct sql_value){.type = SQLITE_TEXT, .text = text} : sql_null();
}

/* Text in these lives only as long as its source: until the call returns, or the statement is stepped. */
struct sql_value sql_value_of(sqlite3_value *value);
struct sql_value sql_value_of_column(sqlite3_stmt *statement, int column);
struct sql_value sql_value_of_arg(const struct arg *arg);

/* The same value with its text, if any, in `arena`. */
struct sql_value sql_value_copy(struct arena *arena, struct sql_value value);

/* What a column of numbers would make of `value`: text that spells a number becomes that number. */
struct sql_value sql_value_as_number(sqlite3_value *value);

/* Negative, zero or positive, in the order of ORDER BY. */
int sql_value_compare(struct sql_value a, struct sql_value b);
int sql_text_compare(struct bytes a, struct bytes b);

/* `lifetime` is SQLITE_STATIC, SQLITE_TRANSIENT, or what frees the text. */
void sql_result(sqlite3_context *context, struct sql_value value, sqlite3_destructor_type lifetime);
/* Copies any text. Returns SQLite's status. */
int sql_bind(sqlite3_stmt *statement, int parameter, struct sql_value value);
