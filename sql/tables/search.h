/* Finds the rows that meet a plan's conditions, by the cheapest way that is at hand.
 *
 * A join calls for a search once for each outer row, and nobody knows beforehand how often. So a search scans
 * until it has spent about what a shortcut would cost, and only then builds one: the rows that meet the fixed
 * conditions, an index of those, or the column's shared index. */
#pragma once

#include "sql/tables/index.h"
#include "sql/tables/plan.h"
#include "sql/tables/scan.h"

struct search {
    const struct database *database;
    const struct sql_table *table;
    const struct plan *plan;
    struct filter filters[PLAN_MAX_CONDITIONS];
    struct scan scan;

    uint64_t work;       /* rows looked at in all its runs */
    uint32_t last_found; /* in a sorted field */
    bool scans_for_key;
    enum {
        SUBSET_UNTRIED,
        SUBSET_USELESS,
        SUBSET_KEPT
    } subset_state;
    struct row_vector subset; /* the rows that meet the fixed conditions */
    struct row_index *subset_index;
    struct row_vector listed; /* the rows of an IN's values */
};

void search_init(struct search *search, const struct database *database, const struct sql_table *table,
                 const struct plan *plan);
/* Sets up `search->scan` for these values of the plan's conditions. */
void search_start(struct search *search, sqlite3_value **values);
/* Instead, for a plan whose key is the row's number: that row if it passes, or else ROW_NONE. */
uint32_t search_one_row(struct search *search, sqlite3_value **values);
void search_free(struct search *search);
