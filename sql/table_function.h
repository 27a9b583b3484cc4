/* Table-valued functions written in C. One declaration gives the virtual table and its documentation:
 *
 *     static bool run_squares(struct table_call *call, struct error *err)
 *     {
 *         for (int64_t i = 0; i < call->arguments[0].integer && !call_is_cancelled(call); i++)
 *             CALL_ADD_ROW(call, sql_integer(i), sql_integer(i * i));
 *         return true;
 *     }
 *
 *     const struct table_function squares = {
 *         .name = "squares",
 *         .description = "The first square numbers",
 *         .arguments = SQL_COLUMNS({"count", SQL_INTEGER, "How many"}),
 *         .columns = SQL_COLUMNS({"n", SQL_INTEGER, "A number"}, {"square", SQL_INTEGER, "Its square"}),
 *         .run = run_squares,
 *     };
 */
#pragma once

#include "sql/package.h"

enum {
    TABLE_FUNCTION_MAX_ARGUMENTS = 16
};

struct value_span {
    const struct sql_value *items;
    size_t count;
};

/* One run of a function. */
struct table_call {
    const struct table_function *function;
    struct database *database;
    const struct trace *trace;
    void *state; /* from the package's `open` */
    /* Each has its declared type, or is NULL where that is allowed. A NULL's `integer` is 0. */
    struct sql_value arguments[TABLE_FUNCTION_MAX_ARGUMENTS];
    uint32_t used_columns; /* a bit for each of the first few */
    struct arena arena;    /* for texts and scratch space; lives as long as the rows */
    VECTOR(struct sql_value) values;
    /* What SQLite reads: `values`, unless the run sets it to rows that last until the database closes. */
    struct value_span result;
};

struct table_function {
    const char *name;
    const char *description;
    const struct sql_column *arguments; /* NULL if it has none */
    /* How many of the last arguments may be left out or NULL. A NULL in any other gives no rows. */
    size_t optional_arguments;
    bool takes_null; /* it is run even so */
    const struct sql_column *columns;
    /* Instead of `columns`: the name of a table. The function then gives one value a row, an id in that
     * table. */
    const char *rows_of;
    uint32_t typical_rows; /* for the planner; 0 stands for a few dozen */
    /* Adds all the rows. Once cancelled it may stop and return anything. */
    bool (*run)(struct table_call *call, struct error *err);
};

/* Values fill each row's columns in order. Text is borrowed: from the trace, a constant, or call_copy_text().
 */
static inline void call_add(struct table_call *call, struct sql_value value)
{
    vector_push(&call->values, value);
}

void call_add_values(struct table_call *call, const struct sql_value *values, size_t count);

#define CALL_ADD_ROW(call, ...)                        \
    do {                                               \
        const struct sql_value row_[] = {__VA_ARGS__}; \
        call_add_values(call, row_, COUNT_OF(row_));   \
    } while (0)

static inline struct sql_value call_copy_text(struct table_call *call, struct bytes text)
{
    return sql_value_copy(&call->arena, sql_text(text));
}

/* Whether the statement reads any of the columns numbered from `first` up to `end`. Others may hold anything.
 */
bool call_uses_columns(const struct table_call *call, unsigned first, unsigned end);

/* Long loops ask this now and then. */
static inline bool call_is_cancelled(const struct table_call *call)
{
    return database_is_cancelled(call->database);
}

/* The value of an integer cell, which may be CELL_NULL, and of a row number, which may be ROW_NONE. */
static inline struct sql_value sql_cell(int64_t cell)
{
    return cell == CELL_NULL ? sql_null() : sql_integer(cell);
}

static inline struct sql_value sql_row(uint32_t row)
{
    return row == ROW_NONE ? sql_null() : sql_integer(row);
}

/* Packages need not call this. `function` and `context` must outlive the database. Returns SQLite's status.
 */
int table_function_register(const struct table_function *function, const struct sql_context *context);
