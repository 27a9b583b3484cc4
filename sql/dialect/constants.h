/* Recognises the parts of a query that compare a column with constants, or cut time into buckets. */
#pragma once

#include "sql/dialect/tokens.h"

/* Whether `sql`, which follows a column, makes a whole condition of it that reads no other: "> 5 AND ...". */
bool is_test_against_constants(struct bytes sql);

/* "ts / 1000" or "(ts - trace_start()) / 1000", or either with any number in "CAST(... AS INT)". */
struct time_bucket {
    struct bytes column; /* with its table, if it has one */
    struct bytes table;
    struct bytes size, origin;
};

/* Whether `sql`, which follows the token `last`, starts with a bucket of `column`. */
bool time_bucket_find(struct token last, struct bytes sql, const char *column, struct time_bucket *bucket);
