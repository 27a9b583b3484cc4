/* Rows in aligned columns. The first rows set the widths; a longer value after them is never cut. */
#pragma once

#include <stdio.h>

#include "sql/value.h"

struct aligned_table;

struct aligned_table *aligned_table_new(FILE *out, const char *const *names, size_t count);
void aligned_table_add(struct aligned_table *table, const struct sql_value *row);
/* Writes what is pending and frees the table. */
void aligned_table_finish(struct aligned_table *table);
