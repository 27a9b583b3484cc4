#include "sql/virtual_table.h"

#include <stdarg.h>
#include <stdio.h>

void sql_add_identifier(struct buffer *sql, struct bytes name)
{
    buffer_add_byte(sql, '"');
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] == '"')
            buffer_add_byte(sql, '"');
        buffer_add_byte(sql, name.data[i]);
    }
    buffer_add_byte(sql, '"');
}

void virtual_table_list_column(struct buffer *list, struct bytes name, enum sql_type type, bool hidden)
{
    if (list->size)
        buffer_add_byte(list, ',');
    sql_add_identifier(list, name);
    buffer_printf(list, " %s%s", sql_type_name(type), hidden ? " HIDDEN" : "");
}

void virtual_table_list_columns(struct buffer *list, const struct sql_column *columns)
{
    for (; columns->name; columns++)
        virtual_table_list_column(list, bytes_of_text(columns->name), columns->type, false);
}

int virtual_table_declare(sqlite3 *handle, struct buffer *list, const void *table, size_t size,
                          sqlite3_vtab **connected, char **message)
{
    char *declaration = memory_printf("CREATE TABLE x(%s)", buffer_text(list));
    const int status = sqlite3_declare_vtab(handle, declaration);

    free(declaration);
    buffer_free(list);
    if (status == SQLITE_OK)
        *connected = memcpy(memory_allocate(1, size), table, size);
    else
        *message = sqlite3_mprintf("%s", sqlite3_errmsg(handle));
    return status;
}

int virtual_table_free(sqlite3_vtab *table)
{
    free(table);
    return SQLITE_OK;
}

int virtual_table_fail(sqlite3_vtab *table, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *message = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    sqlite3_free(table->zErrMsg);
    table->zErrMsg = message;
    return SQLITE_ERROR;
}

int virtual_table_find_equality(sqlite3_index_info *info, int column, bool *mentioned)
{
    bool seen = false;
    int found = -1;

    for (int i = 0; i < info->nConstraint && found < 0; i++) {
        const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];

        if (constraint->iColumn != column || constraint->op != SQLITE_INDEX_CONSTRAINT_EQ)
            continue;
        seen = true;
        if (constraint->usable && sqlite3_stricmp(sqlite3_vtab_collation(info, i), "BINARY") == 0)
            found = i;
    }
    if (mentioned)
        *mentioned = seen;
    return found;
}
