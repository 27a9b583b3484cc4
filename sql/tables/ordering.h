/* Gives a scan's rows in a plan's order, doing no more sorting than the rows read so far need. */
#pragma once

#include "sql/tables/plan.h"
#include "sql/tables/scan.h"

/* All zeros is ready for ordering_start(). */
struct ordering {
    struct sort_key keys[SORT_MAX_KEYS];
    size_t key_count;
    const struct sql_table *table;
    const struct plan *plan;
    struct row_vector sorted; /* the first rows in order; all of them if `is_complete` */
    bool is_complete;
    struct filter bar; /* stops rows that can no longer be among the first */
    size_t given;      /* how many of `sorted` */
};

/* False if there is nothing to sort: then `scan`, which may have been turned backwards, is in order itself.
 */
bool ordering_start(struct ordering *ordering, const struct sql_table *table, const struct plan *plan,
                    struct scan *scan);
/* Points `*rows` at the next rows, at most BLOCK_ROWS, and returns how many; 0 at the end or if cancelled. */
uint32_t ordering_next(struct ordering *ordering, struct scan *scan, const uint32_t **rows);
void ordering_free(struct ordering *ordering);
