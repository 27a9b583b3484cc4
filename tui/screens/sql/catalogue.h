/* The tables, columns, functions and keywords that a query can name. */
#pragma once

#include "tui/app/query.h"

/* As in the catalogue statement of sql/editor/help.sql. */
enum catalogue_column {
    CATALOGUE_NAME,
    CATALOGUE_KIND,
    CATALOGUE_OWNER, /* the table or function that a column or argument belongs to */
    CATALOGUE_TYPE,
    CATALOGUE_DESCRIPTION,
    CATALOGUE_MODULE,
};

enum entry_kind {
    ENTRY_COLUMN,
    ENTRY_ARGUMENT,
    ENTRY_TABLE, /* or a view */
    ENTRY_TABLE_FUNCTION,
    ENTRY_FUNCTION, /* or an aggregate or a macro */
    ENTRY_BUILT_IN,
    ENTRY_KEYWORD,
};

/* Asks, unless the rows are there or on their way. `query` is in LANE_USER, to see the user's own tables. */
const struct rows *catalogue_rows(struct query *query);

enum entry_kind catalogue_kind(const struct rows *catalogue, size_t row);
/* The row after the last column or argument of the object in `row`. */
size_t catalogue_object_end(const struct rows *catalogue, size_t row);
/* The name, with a function's arguments in brackets. */
void catalogue_print_signature(const struct rows *catalogue, size_t row, struct buffer *out);
