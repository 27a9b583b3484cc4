/* How a table is declared. One declaration gives its storage, its virtual table, completion and the schema
 * reference. A table's columns are a macro that lists, in order:
 *
 *     COLUMN(name, KIND, flags, "description")      a struct column called `name`
 *     ALIAS(name, other, "description")             a second SQL name for the column `other`
 */
#pragma once

#include "model/column.h"

enum column_kind {
    COLUMN_ROW, /* the row's own number; nothing is stored */
    COLUMN_INTEGER,
    COLUMN_REAL, /* see cell_of_real() */
    COLUMN_TEXT, /* ids in the trace's string pool */
};

enum column_flag {
    COLUMN_HIDDEN = 1 << 0,   /* left out of SELECT * */
    COLUMN_START = 1 << 1,    /* a time that counts towards trace_bounds; usually, but not surely, sorted */
    COLUMN_DURATION = 1 << 2, /* the length of what began at the COLUMN_START */
    COLUMN_ALIAS = 1 << 3,
};

struct column_info {
    const char *name;
    enum column_kind kind; /* not set for an alias */
    unsigned flags;
    size_t offset; /* of the struct column, in its table's struct; an alias has its original's */
    const char *description;
};

struct table_info {
    const char *name;
    const char *description;
    const struct column_info *columns;
    size_t column_count;
    size_t offset; /* of the table's struct, which starts with its row count, in struct trace */
};

/* Adds a row, all NULL, to the table with this row count, and returns its number. */
static inline uint32_t row_add(uint32_t *rows)
{
    if (*rows == ROW_NONE - 1)
        memory_exhausted();
    return (*rows)++;
}
