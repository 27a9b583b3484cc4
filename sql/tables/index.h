/* The rows of a table by the value in one column. */
#pragma once

#include "sql/database.h"

struct field;
struct row_index;

struct row_list {
    const uint32_t *rows; /* ascending */
    uint32_t count;
};

/* The index on a stored column of the trace, such as &trace->sched.utid. It is built on first use, shared
 * with SQL and with sibling connections, and lives as long as the database. NULL if building it was
 * cancelled. */
const struct row_index *database_index(struct database *database, const struct column *column);

/* The rows whose cell is `key`. CELL_NULL has none. */
struct row_list row_index_find(const struct row_index *index, int64_t key);

/* `list`, which row_index_find() gave, less most of its first rows that end before `time`. `end` is the
 * table's ts + dur. Without this, each search for what overlaps a time would read all that came before. */
struct row_list row_index_skip_ended(const struct row_index *index, struct row_list list,
                                     const struct field *end, int64_t time);

/* How many rows of `list` are less than `row`. */
uint32_t row_list_count_below(struct row_list list, uint32_t row);

/* As database_index(). */
const struct row_index *field_index(struct field *field, const struct database *database);
/* An index of only the rows in `subset`, or of all if that is NULL, for the caller to free. NULL if
 * cancelled. */
struct row_index *row_index_new(struct field *field, const struct row_list *subset,
                                const struct database *database);
void row_index_free(struct row_index *index);
