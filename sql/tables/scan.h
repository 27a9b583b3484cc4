/* Walks candidate rows, and gives those that pass every filter, a batch at a time. */
#pragma once

#include "sql/tables/filter.h"

enum {
    SCAN_MAX_FILTERS = 17
};

struct scan {
    const struct database *database;
    const uint32_t *list; /* the candidates, ascending; NULL for all rows */
    uint32_t first, end;  /* what is left: places in the list, or rows */
    bool backwards;
    uint32_t batch_size; /* it grows, so that a query that stops at its first row pays for few */
    uint64_t work;       /* about how many rows have been looked at */
    size_t filter_count;
    const struct filter *filters[SCAN_MAX_FILTERS];
};

/* All of a table, with no filters yet. */
void scan_init(struct scan *scan, const struct database *database, uint32_t rows);
/* How many rows it wrote; 0 at the end, or once the database is cancelled. */
uint32_t scan_next(struct scan *scan, uint32_t rows[BLOCK_ROWS]);

struct row_vector;
/* Adds the next batch to `rows`. False if there was none. */
bool scan_append(struct scan *scan, struct row_vector *rows);
