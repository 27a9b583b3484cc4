#include "sql/catalog/catalog.h"

#include "sql/dialect/state.h"
#include "sql/table_function.h"
#include "sql/tables/args_table.h"

static const char *copy(struct catalog *catalog, struct bytes text)
{
    return (const char *)arena_copy(&catalog->texts, text).data;
}

static const char *copy_comment(struct catalog *catalog, struct bytes before)
{
    return (const char *)comment_text(&catalog->texts, before).data;
}

/* NULL for a name that is not for users. */
static struct catalog_object *add_object(struct catalog *catalog, const char *name, const char *kind,
                                         const char *description)
{
    if (name[0] == '_' || !description)
        return NULL;
    vector_push(&catalog->objects, (struct catalog_object){.name = copy(catalog, bytes_of_text(name)),
                                                           .kind = kind,
                                                           .description = description});
    return vector_last(&catalog->objects);
}

static void add_columns(struct catalog_object *object, const struct sql_column *columns, bool are_arguments)
{
    for (; object && columns && columns->name; columns++)
        vector_push(&object->columns, (struct catalog_column){columns->name, columns->type,
                                                              columns->description, are_arguments});
}

static void add_fields(struct catalog_object *object, const struct sql_table *table)
{
    for (const struct field *field = table->fields; object && field < table->fields + table->field_count;
         field++)
        if (!field->hidden)
            vector_push(&object->columns,
                        (struct catalog_column){field->name, field_type(field), field->description, false});
}

static void add_package(struct catalog *catalog, const struct sql_package *package,
                        const struct sql_tables *tables)
{
    for (size_t i = 0; package->functions && package->functions[i]; i++) {
        const struct sql_function *function = package->functions[i];
        const char *kind = function->call ? "function" : "aggregate";

        add_columns(add_object(catalog, function->name, kind, function->description), function->arguments,
                    true);
    }
    for (size_t i = 0; package->table_functions && package->table_functions[i]; i++) {
        const struct table_function *function = package->table_functions[i];
        const char *kind = function->arguments ? "table function" : "table";
        struct catalog_object *object = add_object(catalog, function->name, kind, function->description);

        add_columns(object, function->arguments, true);
        add_columns(object, function->columns, false);
        if (function->rows_of)
            add_fields(object, sql_tables_find(tables, function->rows_of));
    }
}

static const struct catalog_object *find_object(const struct catalog *catalog, const char *name)
{
    for (size_t i = 0; i < catalog->objects.count; i++)
        if (sqlite3_stricmp(catalog->objects.items[i].name, name) == 0)
            return &catalog->objects.items[i];
    return NULL;
}

static const char *description_of(const struct catalog *known, const char *table, const char *name)
{
    const struct table_info *declared = table_find(table);
    const struct catalog_object *object = find_object(known, table);

    for (size_t i = 0; object && i < object->columns.count; i++)
        if (!object->columns.items[i].is_argument && strcmp(object->columns.items[i].name, name) == 0)
            return object->columns.items[i].description;
    const struct column_info *hidden = declared ? table_find_column(declared, name) : NULL;

    return hidden ? hidden->description : "";
}

static const char *without_full_prefix(const char *table)
{
    const size_t size = strlen(FULL_TABLE_PREFIX);

    return table && strncmp(table, FULL_TABLE_PREFIX, size) == 0 ? table + size : table;
}

/* That of the column that this one comes straight from, if any. */
static const char *inherited_description(struct catalog *catalog, const struct catalog *known,
                                         sqlite3_stmt *query, int place)
{
    const char *table = without_full_prefix(sqlite3_column_table_name(query, place));
    const char *name = sqlite3_column_origin_name(query, place);
    const char *original = table ? description_of(known, table, name) : "";

    if (!original[0] || strcmp(name, sqlite3_column_name(query, place)) == 0)
        return original;
    char *text = memory_printf("%s.%s: %s", table, name, original);
    const char *description = copy(catalog, bytes_of_text(text));

    free(text);
    return description;
}

/* `declared` gives descriptions and types, where it has them. */
static bool add_result_columns(struct catalog *catalog, const struct catalog *known,
                               struct database *database, const struct name_list *declared, struct error *err)
{
    struct catalog_object *object = vector_last(&catalog->objects);
    char *sql = memory_checked(sqlite3_mprintf("SELECT * FROM \"%w\"", object->name));
    const char *rest = sql;
    sqlite3_stmt *query;
    const bool succeeded = database_prepare(database, &rest, &query, err);

    for (int i = 0; i < sqlite3_column_count(query); i++) {
        const struct bytes name = bytes_of_text(memory_checked((void *)sqlite3_column_name(query, i)));
        const int place = name_list_find(declared, name);
        struct catalog_column column = {
            copy(catalog, name), sql_type_named(sqlite3_column_decltype(query, i)),
            place < 0 ? "" : copy_comment(catalog, declared->items[place].before), false};

        if (place >= 0 && declared->items[place].type != SQL_ANY)
            column.type = declared->items[place].type;
        if (!column.description[0])
            column.description = inherited_description(catalog, known, query, i);
        vector_push(&object->columns, column);
    }
    sqlite3_finalize(query);
    sqlite3_free(sql);
    return succeeded;
}

static void add_declared(struct catalog *catalog, const struct name_list *declared, bool are_arguments)
{
    struct catalog_object *object = vector_last(&catalog->objects);

    for (size_t i = 0; i < declared->count; i++) {
        const struct declared_name *item = &declared->items[i];
        vector_push(&object->columns,
                    (struct catalog_column){copy(catalog, item->name), item->type,
                                            copy_comment(catalog, item->before), are_arguments});
    }
}

static bool add_defined(struct catalog *catalog, const struct catalog *known, struct database *database,
                        const struct defined *defined, struct error *err)
{
    static const char *const kinds[] = {[DEFINES_TABLE] = "table",
                                        [DEFINES_VIEW] = "view",
                                        [DEFINES_FUNCTION] = "function",
                                        [DEFINES_TABLE_FUNCTION] = "table function",
                                        [DEFINES_MACRO] = "macro"};
    const struct definition *definition = &defined->definition;

    if (!defined->is_current || definition->kind >= COUNT_OF(kinds) || find_object(known, defined->name) ||
        find_object(catalog, defined->name))
        return true;
    struct catalog_object *object =
        add_object(catalog, defined->name, kinds[definition->kind],
                   copy_comment(catalog, token_peek(definition->statement).before));
    if (!object)
        return true;
    object->module = defined->module ? copy(catalog, bytes_of_text(defined->module)) : NULL;
    add_declared(catalog, &definition->arguments, true);
    if (definition->kind > DEFINES_VIEW) {
        add_declared(catalog, &definition->columns, false);
        return true;
    }
    if (add_result_columns(catalog, known, database, &definition->columns, err))
        return true;
    catalog->objects.count--;
    return false;
}

static bool describe_all(struct catalog *catalog, struct database *database, struct error *err)
{
    const struct sql_tables *tables = database->tables;
    const struct sql_package *package;

    for (const struct sql_table *table = tables->all.items; table < tables->all.items + tables->all.count;
         table++)
        add_fields(add_object(catalog, table->name, "table", table->info->description), table);
    add_columns(
        add_object(catalog, "args", "table", "The named values that come with slices, events and other rows"),
        args_columns, false);
    for (size_t i = 0; (package = sql_package_at(i)); i++)
        add_package(catalog, package, tables);
    if (!builtins_define_all(database->dialect, err) ||
        !modules_include(database->dialect, BYTES_LITERAL("*"), err))
        return false;
    for (size_t i = 0; i < database->dialect->defined.count; i++)
        if (!add_defined(catalog, catalog, database, database->dialect->defined.items[i], err))
            return false;
    return true;
}

/* On an empty trace, including every module costs next to nothing. */
bool catalog_add_built_in(struct catalog *catalog, struct error *err)
{
    struct trace *empty = trace_new();

    trace_freeze(empty);
    struct database *database = database_open(empty, err);
    const bool succeeded = database && describe_all(catalog, database, err);

    database_close(database);
    trace_free(empty);
    return succeeded;
}

void catalog_add_created(struct catalog *catalog, const struct catalog *known, struct database *database)
{
    struct error ignored; /* what has been dropped, or reads something that has, is left out */

    for (size_t i = 0; i < database->dialect->defined.count; i++)
        add_defined(catalog, known, database, database->dialect->defined.items[i], &ignored);
}

void catalog_free(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->objects.count; i++)
        vector_free(&catalog->objects.items[i].columns);
    vector_free(&catalog->objects);
    arena_free(&catalog->texts);
}
