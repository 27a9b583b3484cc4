/* A quick look at a field, from its blocks' ranges and a sample of its rows: enough to plan with. */
#pragma once

#include "sql/tables/fields.h"

enum {
    SAMPLE_ROWS = 512
};

struct field_profile {
    int64_t low, high; /* no cell but NULL lies outside; low > high if all are NULL */
    double values;     /* about how many different ones */
    double rows_per_value;
};

/* Made on first use. */
const struct field_profile *field_profile(struct field *field);

/* Up to SAMPLE_ROWS rows, spread over a table of `total`, in order and always the same. Returns how many. */
uint32_t sample_rows(uint32_t total, uint32_t rows[SAMPLE_ROWS]);

/* About how many combinations the cells of these fields, a bit for each, have. */
double estimate_groups(const struct sql_table *table, uint64_t fields);
