/* Adding up rows before SQLite sees them, which is many times quicker than having it add them one by one.
 *
 * Every table has the hidden columns below. A query that reads any of them gets one row for each combination
 * of the other columns that it reads, with the totals of the rows that have it; a combination may come more
 * than once, so that memory stays small. Sums and extremes are of the table's measure: its dur, or else its
 * real-valued column. dialect/aggregates.c rewrites queries to use these columns. */
#pragma once

#include "sql/tables/arg_reader.h"
#include "sql/tables/plan.h"
#include "sql/tables/scan.h"

/* They follow the table's fields. */
enum total_column {
    TOTAL_ROWS,
    TOTAL_VALUES, /* rows whose measure is not NULL */
    TOTAL_SUM,
    TOTAL_REAL_SUM,
    TOTAL_MIN,
    TOTAL_MAX,
    TOTAL_ARG_SET_ID,  /* of a row of the group; all its rows have the same value for one arg */
    TOTAL_ARG_KEY,     /* a condition on this column says which arg */
    TOTAL_BUCKET_TS,   /* of a row of the group; (ts - origin) / size has the same whole part for all its rows
                        */
    TOTAL_BUCKET_SIZE, /* conditions on these two give their values */
    TOTAL_BUCKET_ORIGIN,
    TOTAL_COLUMNS,
};

extern const char *const total_column_names[TOTAL_COLUMNS];

/* All zeros is ready for totals_compute(). */
struct totals {
    struct row_vector rows; /* the first of each group */
    VECTOR(struct group) groups;
    struct group_slot *slots;
    unsigned slot_bits;
    struct buffer arg_key;
    struct sql_value bucket_size, bucket_origin;
    /* Rows come nearly in time order, so each run of them in one bucket is given a number. */
    int64_t bucket;
    uint32_t bucket_run;
    struct arg_reader args;
    struct string_pool arg_values; /* numbers them */
};

/* Whether the cells of these fields, a bit for each, fit in one 64-bit key, with an arg or a bucket if need
 * be. */
bool totals_can_group_by(const struct sql_table *table, uint64_t fields, bool with_more);

/* Takes the key or the bucket, if the plan groups by one, from the values that follow those of its
 * conditions. */
void totals_set_grouping(struct totals *totals, const struct plan *plan, sqlite3_value **values);

/* Replaces the groups with those of the next rows of `scan`. None are left once it has ended. */
void totals_compute(struct totals *totals, const struct sql_table *table, const struct plan *plan,
                    struct scan *scan);
void totals_result(const struct totals *totals, const struct sql_table *table, size_t number,
                   enum total_column column, sqlite3_context *context);
void totals_free(struct totals *totals);
