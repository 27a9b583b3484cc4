/* Chooses which of the things that a SELECT reads should add up its own rows: see tables/totals.h. */
#pragma once

#include "model/buffer.h"
#include "sql/connection.h"
#include "sql/dialect/select_cursor.h"

/* A table, or a view that passes on the rows of one. */
struct summed {
    struct bytes name, alias; /* in the SELECT; they are one token if there is no alias */
    uint32_t rows;
    /* The names of the columns that have totals, and that hold times, threads and args; each may be NULL. */
    const char *measure, *start_time, *thread, *arg_set_id;
    bool finds_distinct; /* as quickly without totals */
    /* Of a view, what must replace `name`: its query, with the table's hidden columns added. */
    char *subquery;
};

/* False if there is none, or the SELECT must be left alone. `statement` is all that the SELECT is a part of.
 * A statement that is kept must not `use_views`, which may be replaced. Free `subquery` either way. */
bool summed_choose(const struct database *database, struct bytes statement, struct select_cursor select,
                   bool use_views, struct summed *summed);
