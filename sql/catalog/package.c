/* The catalogue as two tables. */
#include "sql/catalog/catalog.h"
#include "sql/table_function.h"

typedef void object_writer(struct table_call *call, const struct catalog_object *object);

static struct sql_value text(struct table_call *call, const char *given)
{
    return given ? call_copy_text(call, bytes_of_text(given)) : sql_null();
}

static bool add_rows(struct table_call *call, object_writer *add_object, struct error *err)
{
    struct catalog *built_in = call->state;
    struct catalog created = {0};

    if (!built_in->objects.count && !catalog_add_built_in(built_in, err)) {
        catalog_free(built_in);
        return false;
    }
    catalog_add_created(&created, built_in, call->database);
    for (size_t i = 0; i < built_in->objects.count; i++)
        add_object(call, &built_in->objects.items[i]);
    for (size_t i = 0; i < created.objects.count; i++)
        add_object(call, &created.objects.items[i]);
    catalog_free(&created);
    return true;
}

static void add_object_row(struct table_call *call, const struct catalog_object *object)
{
    CALL_ADD_ROW(call, text(call, object->name), text(call, object->kind), text(call, object->module),
                 text(call, object->description));
}

static void add_column_rows(struct table_call *call, const struct catalog_object *object)
{
    for (size_t i = 0; i < object->columns.count; i++) {
        const struct catalog_column *column = &object->columns.items[i];

        CALL_ADD_ROW(call, text(call, object->name), sql_integer((int64_t)i), text(call, column->name),
                     text(call, sql_type_name(column->type)), text(call, column->description),
                     sql_integer(column->is_argument));
    }
}

static bool run_objects(struct table_call *call, struct error *err)
{
    return add_rows(call, add_object_row, err);
}

static bool run_columns(struct table_call *call, struct error *err)
{
    return add_rows(call, add_column_rows, err);
}

static const struct table_function objects = {
    .name = "sql_object",
    .description = "Every table, view, function and macro that SQL can name, yours included",
    .columns = SQL_COLUMNS({"name", SQL_TEXT, "Its name"},
                           {"kind", SQL_TEXT, "table, view, function, aggregate, table function or macro"},
                           {"module", SQL_TEXT, "The module to include first; NULL if there is no need"},
                           {"description", SQL_TEXT, "What it is"}),
    .typical_rows = 200,
    .run = run_objects,
};

static const struct table_function columns = {
    .name = "sql_column",
    .description = "The columns and arguments of everything in sql_object",
    .columns = SQL_COLUMNS({"object", SQL_TEXT, "The name of what it belongs to"},
                           {"position", SQL_INTEGER, "Its place there, from 0; arguments come first"},
                           {"name", SQL_TEXT, "Its name"},
                           {"type", SQL_TEXT, "INTEGER, REAL or TEXT; empty if it is not declared"},
                           {"description", SQL_TEXT, "What it holds"},
                           {"is_argument", SQL_INTEGER, "1 for an argument, 0 for a column"}),
    .typical_rows = 1000,
    .run = run_columns,
};

static void *open_catalog(const struct trace *trace)
{
    (void)trace;
    return memory_zeroed(1, sizeof(struct catalog));
}

static void close_catalog(void *catalog)
{
    catalog_free(catalog);
    free(catalog);
}

const struct sql_package catalog_package = {
    .table_functions = (const struct table_function *const[]){&objects, &columns, NULL},
    .open = open_catalog,
    .close = close_catalog,
};
