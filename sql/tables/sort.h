/* Puts row numbers in the order of their cells. */
#pragma once

#include "sql/tables/fields.h"

enum {
    SORT_MAX_KEYS = 8
};

struct row_vector {
    uint32_t *items;
    size_t count, capacity;
};

struct sort_key {
    struct field *field;
    bool descending;
    bool by_cell; /* the stored cell itself, rather than the text or real that it stands for */
};

/* NULL is least, as in SQL. Rows that tie must come in ascending, and stay so. If the database is cancelled,
 * the order is left unfinished. */
void rows_sort(struct row_vector *rows, const struct sort_key *keys, size_t key_count,
               const struct database *database);
