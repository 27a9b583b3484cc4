/* What one folder adds to SQL: functions written in C, and views and functions written in SQL.
 * Their descriptions feed completion, the schema browser and docs/schema.md. packages.c lists the packages.
 */
#pragma once

#include "sql/database.h"
#include "sql/value.h"

enum sql_type {
    SQL_INTEGER,
    SQL_REAL,
    SQL_TEXT,
    SQL_ANY
};

/* A column or an argument. A list of them ends with a NULL name. */
struct sql_column {
    const char *name;
    enum sql_type type;
    const char *description;
};

#define SQL_COLUMNS(...) ((const struct sql_column[]){__VA_ARGS__, {0}})

/* What sqlite3_user_data() gives a function. */
struct sql_context {
    struct database *database;
    const struct trace *trace;
    void *state; /* from the package's `open` */
};

/* A scalar function has `call`; an aggregate has `step` and `final`, and for windows `value` and `inverse`.
 * Equal arguments must give equal results. */
struct sql_function {
    const char *name;
    const char *description;
    const struct sql_column *arguments; /* NULL if it has none */
    bool takes_any_count;               /* of arguments */
    void (*call)(sqlite3_context *context, int count, sqlite3_value **arguments);
    void (*step)(sqlite3_context *context, int count, sqlite3_value **arguments);
    void (*inverse)(sqlite3_context *context, int count, sqlite3_value **arguments);
    void (*value)(sqlite3_context *context);
    void (*final)(sqlite3_context *context);
};

struct table_function;

/* Each list ends with NULL, and may be NULL itself. Names that start with "_" stay out of the catalogue. */
struct sql_package {
    const struct sql_function *const *functions;
    const struct table_function *const *table_functions;
    /* Texts of CREATE statements, each run when SQL first mentions its name. A comment describes the
     * statement, or the listed column, after it. */
    const char *const *definitions;
    /* Optional state, one for each connection and so for one thread. Opening must be cheap: build on first
     * use. */
    void *(*open)(const struct trace *trace);
    void (*close)(void *state);
    bool is_shared; /* siblings use the first connection's state instead, which must then guard itself */
};

/* The packages in turn; NULL after the last. */
const struct sql_package *sql_package_at(size_t index);

size_t sql_column_count(const struct sql_column *columns);
/* As CREATE TABLE spells it; empty for SQL_ANY. */
const char *sql_type_name(enum sql_type type);
/* The type of a column that is declared so; `declared` may be NULL. */
enum sql_type sql_type_named(const char *declared);
