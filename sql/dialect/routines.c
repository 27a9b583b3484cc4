/* Functions written in SQL. */
#include "sql/dialect/state.h"
#include "sql/table_function.h"

struct sql_routine {
    struct dialect *dialect;
    const struct defined *defined;
    VECTOR(sqlite3_stmt *) idle; /* a function that calls itself needs several */
    int *argument_of;            /* for each of the query's parameters, from 0 */
    int *column_of;              /* the query's, for each declared column */
    struct table_function table_function;
    struct sql_context context;
};

void routine_finalize(struct sql_routine *routine)
{
    if (!routine)
        return;
    for (size_t i = 0; i < routine->idle.count; i++)
        sqlite3_finalize(routine->idle.items[i]);
    vector_free(&routine->idle);
}

static bool begin_call(struct sql_routine *routine, sqlite3_stmt **query, struct error *err)
{
    struct dialect *dialect = routine->dialect;

    if (dialect->depth == DIALECT_MAX_DEPTH)
        return fail_with(err, ERROR_SQL, "calls of %s are nested more than %d deep", routine->defined->name,
                         DIALECT_MAX_DEPTH);
    if (database_is_cancelled(dialect->database))
        return fail_with(err, ERROR_CANCELLED, "cancelled");
    if (routine->idle.count)
        *query = routine->idle.items[--routine->idle.count];
    else if (!dialect_prepare_body(dialect, &routine->defined->definition, query, err))
        return false;
    dialect->depth++;
    return true;
}

/* `status` is that of the last step. */
static bool end_call(struct sql_routine *routine, sqlite3_stmt *query, int status, struct error *err)
{
    if (status == SQLITE_ROW)
        error_set(err, ERROR_SQL, -1, "%s() gave more than one row", routine->defined->name);
    else if (status != SQLITE_DONE)
        database_fail(routine->dialect->database, err);
    sqlite3_reset(query);
    vector_push(&routine->idle, query);
    routine->dialect->depth--;
    return status == SQLITE_DONE;
}

static bool evaluate(struct sql_routine *routine, sqlite3_context *context, sqlite3_value **arguments,
                     struct error *err)
{
    sqlite3_stmt *query;

    if (!begin_call(routine, &query, err))
        return false;
    for (int i = 0, count = sqlite3_bind_parameter_count(query); i < count; i++)
        sqlite3_bind_value(query, i + 1, arguments[routine->argument_of[i]]);
    int status = sqlite3_step(query);

    if (status == SQLITE_ROW) {
        sqlite3_result_value(context, sqlite3_column_value(query, 0));
        status = sqlite3_step(query);
    }
    return end_call(routine, query, status, err);
}

static void call_scalar(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct error err;

    (void)count;
    if (evaluate(sqlite3_user_data(context), context, arguments, &err))
        return;
    sqlite3_result_error(context, err.message, -1);
    if (err.kind == ERROR_CANCELLED)
        sqlite3_result_error_code(context, SQLITE_INTERRUPT);
}

static bool run_table_function(struct table_call *call, struct error *err)
{
    struct sql_routine *routine = call->state;
    sqlite3_stmt *query;
    int status;

    if (!begin_call(routine, &query, err))
        return false;
    for (int i = 0; i < sqlite3_bind_parameter_count(query); i++)
        sql_bind(query, i + 1, call->arguments[routine->argument_of[i]]);
    while ((status = sqlite3_step(query)) == SQLITE_ROW)
        for (size_t i = 0; i < routine->defined->definition.columns.count; i++)
            call_add(call, sql_value_copy(&call->arena, sql_value_of_column(query, routine->column_of[i])));
    return end_call(routine, query, status, err);
}

static const struct sql_column *as_columns(struct dialect *dialect, const struct name_list *list,
                                           bool keeps_types)
{
    struct sql_column *columns = arena_zeroed(&dialect->arena, (list->count + 1) * sizeof *columns);

    for (size_t i = 0; i < list->count; i++)
        columns[i] = (struct sql_column){.name = dialect_copy_text(dialect, list->items[i].name),
                                         .type = keeps_types ? list->items[i].type : SQL_ANY};
    return columns;
}

static bool publish(struct sql_routine *routine, struct error *err)
{
    struct database *database = routine->dialect->database;
    const struct definition *definition = &routine->defined->definition;
    const char *name = routine->defined->name;

    if (definition->arguments.count >
        (definition->kind == DEFINES_FUNCTION ? INT8_MAX : TABLE_FUNCTION_MAX_ARGUMENTS))
        return fail_with(err, ERROR_SQL, "%s has too many arguments", name);
    if (definition->kind == DEFINES_FUNCTION)
        return sqlite3_create_function(database->handle, name, (int)definition->arguments.count, SQLITE_UTF8,
                                       routine, call_scalar, NULL, NULL) == SQLITE_OK ||
               fail_with(err, ERROR_SQL, "cannot define %s() now, or by that name", name);
    if (database_has_trace_table(name))
        return fail_with(err, ERROR_SQL, "%s is one of the trace's tables; choose another name", name);
    routine->context = (struct sql_context){database, database->trace, routine};
    routine->table_function = (struct table_function){
        .name = name,
        .arguments = as_columns(routine->dialect, &definition->arguments, false),
        .takes_null = true,
        .columns = as_columns(routine->dialect, &definition->columns, true),
        .run = run_table_function,
    };
    return table_function_register(&routine->table_function, &routine->context) == SQLITE_OK ||
           database_fail(database, err);
}

static void withdraw_scalar(const struct sql_routine *routine)
{
    sqlite3_create_function(routine->dialect->database->handle, routine->defined->name,
                            (int)routine->defined->definition.arguments.count, SQLITE_UTF8, NULL, NULL, NULL,
                            NULL);
}

static bool compile(struct sql_routine *routine, struct error *err)
{
    const struct definition *definition = &routine->defined->definition;
    struct arena *arena = &routine->dialect->arena;
    sqlite3_stmt *query;

    if (!dialect_prepare_body(routine->dialect, definition, &query, err))
        return false;
    const int parameters = sqlite3_bind_parameter_count(query);

    routine->argument_of = arena_allocate(arena, (size_t)parameters * sizeof(int));
    routine->column_of = arena_allocate(arena, definition->columns.count * sizeof(int));
    for (int i = 0; i < parameters; i++)
        routine->argument_of[i] = name_list_find(
            &definition->arguments, bytes_of_text(sqlite3_bind_parameter_name(query, i + 1) + 1));
    for (size_t i = 0; i < definition->columns.count; i++)
        routine->column_of[i] = statement_find_column(query, definition->columns.items[i].name);
    vector_push(&routine->idle, query);
    return true;
}

bool routine_define(struct dialect *dialect, struct defined *defined, bool is_new, struct error *err)
{
    struct sql_routine *routine = defined->routine = arena_zeroed(&dialect->arena, sizeof *routine);

    routine->dialect = dialect;
    routine->defined = defined;
    if (compile(routine, err))
        return publish(routine, err);
    /* A new scalar function that calls itself compiles only once it exists. */
    char *missing = memory_printf("no such function: %s", defined->name);
    const bool calls_itself =
        is_new && defined->definition.kind == DEFINES_FUNCTION && sqlite3_stricmp(err->message, missing) == 0;

    free(missing);
    if (!calls_itself || !publish(routine, err))
        return false;
    if (compile(routine, err))
        return true;
    withdraw_scalar(routine);
    return false;
}
