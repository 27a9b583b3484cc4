/* What all our virtual tables share. */
#pragma once

#include "model/buffer.h"
#include "sql/package.h"

/* Adds `name` in double quotes. */
void sql_add_identifier(struct buffer *sql, struct bytes name);

/* These add to a list of columns for virtual_table_declare(). */
void virtual_table_list_column(struct buffer *list, struct bytes name, enum sql_type type, bool hidden);
void virtual_table_list_columns(struct buffer *list, const struct sql_column *columns);

/* Ends xConnect: declares the columns, frees their list, and on success makes `*connected` a copy of `table`.
 */
int virtual_table_declare(sqlite3 *handle, struct buffer *list, const void *table, size_t size,
                          sqlite3_vtab **connected, char **message);
/* An xDisconnect for a table that owns nothing. */
int virtual_table_free(sqlite3_vtab *table);

/* Sets the table's message and returns SQLITE_ERROR. */
__attribute__((format(printf, 2, 3))) int virtual_table_fail(sqlite3_vtab *table, const char *format, ...);

/* The place of a usable `column = value` among the constraints, or -1. `*mentioned`, unless NULL, tells
 * whether there is one at all, usable or not. */
int virtual_table_find_equality(sqlite3_index_info *info, int column, bool *mentioned);
