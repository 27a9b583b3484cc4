/* What xBestIndex decides and xFilter carries out: which conditions and which order a table takes over. */
#pragma once

#include "sql/tables/sort.h"

/* SQLite lets a table take over no more than these. */
enum {
    PLAN_MAX_CONDITIONS = 16,
    PLAN_NO_KEY = 0xFF
};

enum plan_order {
    ORDER_ROWS,     /* ORDER BY: perhaps only the first rows will be read */
    ORDER_GROUPS,   /* GROUP BY or DISTINCT: all will be */
    ORDER_DISTINCT, /* DISTINCT, where one row of each group is enough */
};

/* It has no padding, so that equal plans compare equal as memory, and may lie at any address. */
struct __attribute__((packed)) plan {
    uint64_t group_fields; /* for totals and ORDER_DISTINCT: a bit for each field that tells groups apart */
    bool has_totals, totals_measure;
    bool groups_by_arg, groups_by_bucket; /* xFilter's last values are then the key, or the size and origin */
    uint8_t condition_count, order_count;
    uint8_t order_kind;
    uint8_t key;     /* the condition that is most worth an index */
    bool is_one_row; /* the key is that the row's number equals a value */
    /* In the order of xFilter's values, the one that passes the fewest rows first. */
    struct condition {
        uint8_t field, op;
        bool is_constant; /* its value is the same in every call of xFilter */
    } conditions[PLAN_MAX_CONDITIONS];
    struct order_term {
        uint8_t field;
        bool descending;
    } order[SORT_MAX_KEYS];
};

enum plan_outcome {
    PLAN_GOOD,
    PLAN_FUTILE,     /* it has totals, which leave nearly as many rows as they take */
    PLAN_IMPOSSIBLE, /* totals are asked for, by too many columns or without a setting that they need */
};

/* Fills `plan`, and all the outputs of `info` but idxNum. Its idxStr describes the plan for EXPLAIN. */
enum plan_outcome plan_choose(const struct sql_table *table, sqlite3_index_info *info, struct plan *plan);
