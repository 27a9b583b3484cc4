#include "sql/table_function.h"

#include "sql/connection.h"
#include "sql/virtual_table.h"

enum {
    USUAL_ROWS = 25,
    CALL_COST = 20,
    ROW_COST = 3,
    COLUMNS_IN_PLAN = 31 - TABLE_FUNCTION_MAX_ARGUMENTS
};

struct registration {
    const struct table_function *function;
    const struct sql_context *context;
};

struct function_table {
    sqlite3_vtab base;
    struct registration registered;
    const struct field *fields[TABLE_MAX_FIELDS]; /* of each column, if it gives the rows of a table */
    size_t column_count, argument_count;          /* the arguments are hidden columns, after the others */
};

struct function_cursor {
    sqlite3_vtab_cursor base;
    struct table_call call;
    size_t row_start; /* in call.result */
    size_t row_size;
};

void call_add_values(struct table_call *call, const struct sql_value *values, size_t count)
{
    vector_reserve(&call->values, call->values.count + count);
    memcpy(call->values.items + call->values.count, values, count * sizeof *values);
    call->values.count += count;
}

bool call_uses_columns(const struct table_call *call, unsigned first, unsigned end)
{
    return end > COLUMNS_IN_PLAN || (call->used_columns & ((1U << end) - 1)) >> first;
}

/* Hidden fields are left out, as SQLite would take them for arguments. */
static void list_fields(struct function_table *table, const struct sql_table *rows_of, struct buffer *columns)
{
    for (const struct field *field = rows_of->fields; field < rows_of->fields + rows_of->field_count;
         field++) {
        if (!field->hidden) {
            table->fields[table->column_count++] = field;
            virtual_table_list_column(columns, bytes_of_text(field->name), field_type(field), false);
        }
    }
}

static int connect_table(sqlite3 *handle, void *registration, int count, const char *const *arguments,
                         sqlite3_vtab **connected, char **message)
{
    struct function_table table = {.registered = *(const struct registration *)registration};
    const struct table_function *function = table.registered.function;
    struct buffer columns = {0};

    (void)count, (void)arguments;
    table.column_count = sql_column_count(function->columns);
    table.argument_count = sql_column_count(function->arguments);
    if (function->rows_of)
        list_fields(&table, sql_tables_find(table.registered.context->database->tables, function->rows_of),
                    &columns);
    else
        virtual_table_list_columns(&columns, function->columns);
    for (size_t i = 0; i < table.argument_count; i++) {
        char *name = memory_printf("$%s", function->arguments[i].name);
        virtual_table_list_column(&columns, bytes_of_text(name), SQL_ANY, true);
        free(name);
    }
    return virtual_table_declare(handle, &columns, &table, sizeof table, connected, message);
}

static int fail_for_missing_argument(struct function_table *table, size_t argument)
{
    const struct table_function *function = table->registered.function;

    return virtual_table_fail(&table->base, "%s() needs its argument %s", function->name,
                              function->arguments[argument].name);
}

/* The plan's number has a bit for each argument that is given, which xFilter gets in order, and above those
 * one for each column that is read. */
static int best_index(sqlite3_vtab *base, sqlite3_index_info *info)
{
    struct function_table *table = (struct function_table *)base;
    const struct table_function *function = table->registered.function;
    int given = 0;

    for (size_t argument = 0; argument < table->argument_count; argument++) {
        bool mentioned;
        const int found =
            virtual_table_find_equality(info, (int)(table->column_count + argument), &mentioned);

        if (found >= 0) {
            info->aConstraintUsage[found].argvIndex = ++given;
            info->aConstraintUsage[found].omit = true;
            info->idxNum |= 1 << argument;
        } else if (mentioned) {
            return SQLITE_CONSTRAINT;
        }
    }
    info->idxNum |= (int)(info->colUsed & ((1U << COLUMNS_IN_PLAN) - 1)) << TABLE_FUNCTION_MAX_ARGUMENTS;
    info->estimatedRows = function->typical_rows ? function->typical_rows : USUAL_ROWS;
    info->estimatedCost = CALL_COST + ROW_COST * (double)info->estimatedRows;
    /* The planner also asks about each branch of an OR alone, without the arguments: that must never win. */
    if ((size_t)given < table->argument_count)
        info->estimatedCost *= 1e3 * (double)(table->argument_count - (size_t)given);
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **opened)
{
    const struct function_table *table = (const struct function_table *)base;
    const struct sql_context *context = table->registered.context;
    struct function_cursor *cursor = memory_zeroed(1, sizeof *cursor);

    cursor->call = (struct table_call){.function = table->registered.function,
                                       .database = context->database,
                                       .trace = context->trace,
                                       .state = context->state};
    cursor->row_size = table->registered.function->rows_of ? 1 : table->column_count;
    *opened = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct function_cursor *cursor = (struct function_cursor *)base;

    vector_free(&cursor->call.values);
    arena_free(&cursor->call.arena);
    free(cursor);
    return SQLITE_OK;
}

/* False if `given` cannot be read as `type`. */
static bool convert(sqlite3_value *given, enum sql_type type, struct sql_value *value)
{
    *value = type == SQL_INTEGER || type == SQL_REAL ? sql_value_as_number(given) : sql_value_of(given);
    if (value->type == SQLITE_NULL || type == SQL_ANY)
        return true;
    if (type == SQL_TEXT) {
        const unsigned char *text = sqlite3_value_text(given);
        *value = sql_text(bytes_of(text, (size_t)sqlite3_value_bytes(given)));
    } else if (type == SQL_REAL && value->type == SQLITE_INTEGER) {
        *value = sql_real((double)value->integer);
    } else if (type == SQL_INTEGER && value->type == SQLITE_FLOAT) {
        *value = sql_integer(sqlite3_value_int64(given));
    }
    return type == SQL_TEXT || value->type == SQLITE_INTEGER || value->type == SQLITE_FLOAT;
}

static int filter(sqlite3_vtab_cursor *base, int given, const char *plan, int count, sqlite3_value **values)
{
    struct function_cursor *cursor = (struct function_cursor *)base;
    struct function_table *table = (struct function_table *)base->pVtab;
    struct table_call *call = &cursor->call;
    const struct table_function *function = call->function;
    bool has_rows = true;
    struct error err;

    (void)plan, (void)count;
    cursor->row_start = call->values.count = 0;
    call->result = (struct value_span){0};
    call->used_columns = (uint32_t)given >> TABLE_FUNCTION_MAX_ARGUMENTS;
    arena_reset(&call->arena);
    for (size_t i = 0; i < table->argument_count; i++) {
        const bool required = i + function->optional_arguments < table->argument_count;
        struct sql_value value = sql_null();

        if (!(given >> i & 1) && required)
            return fail_for_missing_argument(table, i);
        if (given >> i & 1 && !convert(*values++, function->arguments[i].type, &value))
            return virtual_table_fail(&table->base, "the argument %s of %s() must be a number",
                                      function->arguments[i].name, function->name);
        has_rows &= value.type != SQLITE_NULL || !required || function->takes_null;
        call->arguments[i] = sql_value_copy(&call->arena, value);
    }
    const bool succeeded = !has_rows || function->run(call, &err);

    if (!call->result.items)
        call->result = (struct value_span){call->values.items, call->values.count};
    if (call_is_cancelled(call))
        return SQLITE_INTERRUPT;
    return succeeded ? SQLITE_OK : virtual_table_fail(&table->base, "%s", err.message);
}

static int next(sqlite3_vtab_cursor *base)
{
    struct function_cursor *cursor = (struct function_cursor *)base;

    cursor->row_start += cursor->row_size;
    return SQLITE_OK;
}

static int at_end(sqlite3_vtab_cursor *base)
{
    const struct function_cursor *cursor = (const struct function_cursor *)base;

    return cursor->row_start + cursor->row_size > cursor->call.result.count;
}

static int column(sqlite3_vtab_cursor *base, sqlite3_context *context, int number)
{
    const struct function_cursor *cursor = (const struct function_cursor *)base;
    const struct function_table *table = (const struct function_table *)base->pVtab;
    const struct sql_value *row = cursor->call.result.items + cursor->row_start;

    if ((size_t)number >= table->column_count) {
        sql_result(context, cursor->call.arguments[(size_t)number - table->column_count], SQLITE_TRANSIENT);
    } else if (cursor->call.function->rows_of) {
        const struct field *field = table->fields[number];
        field_result(field, field_get(field, (uint32_t)row->integer), context);
    } else {
        sql_result(context, row[number], SQLITE_TRANSIENT);
    }
    return SQLITE_OK;
}

static int rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    const struct function_cursor *cursor = (const struct function_cursor *)base;

    *id = (sqlite3_int64)(cursor->row_start / cursor->row_size);
    return SQLITE_OK;
}

int table_function_register(const struct table_function *function, const struct sql_context *context)
{
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = best_index,
        .xDisconnect = virtual_table_free,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = filter,
        .xNext = next,
        .xEof = at_end,
        .xColumn = column,
        .xRowid = rowid,
    };
    struct registration *registration = memory_allocate(1, sizeof *registration);

    *registration = (struct registration){function, context};
    return sqlite3_create_module_v2(context->database->handle, function->name, &module, registration, free);
}
