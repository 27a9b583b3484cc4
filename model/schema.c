/* The table declarations as data. */
#include <strings.h>

#include "model/trace.h"

/* A column's macro is not told its table, so each table's list is made in a function where `table` is a type.
 */
#define AS_COLUMN_INFO(name, kind, flags, description) \
    {#name, COLUMN_##kind, flags, offsetof(table, name), description},
#define AS_ALIAS_INFO(name, other, description) \
    {#name, COLUMN_ROW, COLUMN_ALIAS, offsetof(table, other), description},
#define AS_TABLE_FUNCTION(name, COLUMNS, description)                                          \
    static const struct table_info *name##_info(void)                                          \
    {                                                                                          \
        typedef struct name##_table table;                                                     \
        static const struct column_info columns[] = {COLUMNS(AS_COLUMN_INFO, AS_ALIAS_INFO)};  \
        static const struct table_info info = {#name, description, columns, COUNT_OF(columns), \
                                               offsetof(struct trace, name)};                  \
        return &info;                                                                          \
    }
#define AS_FUNCTION_NAME(name, COLUMNS, description) name##_info,

TRACE_TABLES(AS_TABLE_FUNCTION)

const struct table_info *table_at(size_t index)
{
    static const struct table_info *(*const tables[])(void) = {TRACE_TABLES(AS_FUNCTION_NAME)};

    return index < COUNT_OF(tables) ? tables[index]() : NULL;
}

const struct table_info *table_find(const char *name)
{
    const struct table_info *table;

    for (size_t i = 0; (table = table_at(i)); i++)
        if (strcasecmp(table->name, name) == 0)
            break;
    return table;
}

const struct column_info *column_original(const struct table_info *table, const struct column_info *column)
{
    const struct column_info *original = table->columns;

    while (original->offset != column->offset || (original->flags & COLUMN_ALIAS))
        original++;
    return original;
}

const struct column_info *table_find_column(const struct table_info *table, const char *name)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (strcasecmp(table->columns[i].name, name) == 0)
            return column_original(table, &table->columns[i]);
    return NULL;
}

const struct column *table_column_with(const struct trace *trace, const struct table_info *table,
                                       enum column_flag flag)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].flags & flag)
            return table_column(trace, table, &table->columns[i]);
    return NULL;
}
