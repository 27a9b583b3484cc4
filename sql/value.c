#include "sql/value.h"

/* SQLite gives no pointer for an empty blob, and takes a missing pointer for NULL. */
static struct bytes present(const void *data, size_t size)
{
    return data ? bytes_of(data, size) : BYTES_LITERAL("");
}

static struct sql_value with_bytes(int type, const void *data, size_t size)
{
    return (struct sql_value){.type = type, .text = present(data, size)};
}

struct sql_value sql_value_of(sqlite3_value *value)
{
    const int type = sqlite3_value_type(value);

    if (type == SQLITE_INTEGER)
        return sql_integer(sqlite3_value_int64(value));
    if (type == SQLITE_FLOAT)
        return sql_real(sqlite3_value_double(value));
    if (type == SQLITE_NULL)
        return sql_null();
    const void *data = type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
    return with_bytes(type, data, (size_t)sqlite3_value_bytes(value));
}

struct sql_value sql_value_of_column(sqlite3_stmt *statement, int column)
{
    /* The value is "unprotected", which matters only to a connection that threads use at once. */
    return sql_value_of(sqlite3_column_value(statement, column));
}

struct sql_value sql_value_of_arg(const struct arg *arg)
{
    switch (arg->kind) {
    case ARG_NULL:
        return sql_null();
    case ARG_REAL:
        return __builtin_isnan(arg->real) ? sql_null() : sql_real(arg->real);
    case ARG_STRING:
    case ARG_JSON:
        return with_bytes(SQLITE_TEXT, arg->text.data, arg->text.size);
    default:
        return sql_integer(arg->integer);
    }
}

struct sql_value sql_value_copy(struct arena *arena, struct sql_value value)
{
    if (value.type == SQLITE_TEXT || value.type == SQLITE_BLOB)
        value.text = arena_copy(arena, value.text);
    return value;
}

struct sql_value sql_value_as_number(sqlite3_value *value)
{
    const struct sql_value given = sql_value_of(value);

    if (given.type != SQLITE_TEXT)
        return given;
    sqlite3_value *copy = memory_checked(sqlite3_value_dup(value));
    const struct sql_value number =
        sqlite3_value_numeric_type(copy) == SQLITE_TEXT ? given : sql_value_of(copy);

    sqlite3_value_free(copy);
    return number;
}

int sql_text_compare(struct bytes a, struct bytes b)
{
    const size_t shared = MIN_OF(a.size, b.size);
    const int order = shared ? memcmp(a.data, b.data, shared) : 0;

    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static int type_rank(int type)
{
    return type == SQLITE_NULL ? 0 : type == SQLITE_FLOAT ? SQLITE_INTEGER : type;
}

int sql_value_compare(struct sql_value a, struct sql_value b)
{
    if (type_rank(a.type) != type_rank(b.type) || a.type == SQLITE_NULL)
        return type_rank(a.type) - type_rank(b.type);
    if (a.type == SQLITE_TEXT || a.type == SQLITE_BLOB)
        return sql_text_compare(a.text, b.text);
    if (a.type == SQLITE_INTEGER && b.type == SQLITE_INTEGER)
        return (a.integer > b.integer) - (a.integer < b.integer);
    const long double x = a.type == SQLITE_INTEGER ? (long double)a.integer : a.real;
    const long double y = b.type == SQLITE_INTEGER ? (long double)b.integer : b.real;

    return (x > y) - (x < y);
}

void sql_result(sqlite3_context *context, struct sql_value value, sqlite3_destructor_type lifetime)
{
    if (value.type == SQLITE_INTEGER)
        sqlite3_result_int64(context, value.integer);
    else if (value.type == SQLITE_FLOAT)
        sqlite3_result_double(context, value.real);
    else if (value.type == SQLITE_TEXT)
        sqlite3_result_text64(context, (const char *)value.text.data, value.text.size, lifetime, SQLITE_UTF8);
    else if (value.type == SQLITE_BLOB)
        sqlite3_result_blob64(context, value.text.data, value.text.size, lifetime);
}

int sql_bind(sqlite3_stmt *statement, int parameter, struct sql_value value)
{
    switch (value.type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, parameter, value.integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, parameter, value.real);
    case SQLITE_TEXT:
        return sqlite3_bind_text64(statement, parameter, (const char *)value.text.data, value.text.size,
                                   SQLITE_TRANSIENT, SQLITE_UTF8);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, parameter, value.text.data, value.text.size, SQLITE_TRANSIENT);
    default:
        return sqlite3_bind_null(statement, parameter);
    }
}
