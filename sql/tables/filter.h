/* One condition of a WHERE clause, as a test of a field's cells.
 *
 * On integers a filter is exact, and on text when it is given text, so SQLite need not check those rows
 * again. Otherwise it may let too many rows through, never too few. */
#pragma once

#include "sql/tables/fields.h"

/* An operator beside SQLITE_INDEX_CONSTRAINT_*: the value is a whole list. */
enum {
    OPERATOR_IN = 1
};

/* What a cell within the filter's range must also pass. */
enum filter_test {
    TEST_NONE,
    TEST_EXCEPT,
    TEST_SET,
    TEST_REAL,
    TEST_TEXT
};

struct filter {
    struct field *field;
    int64_t low, high; /* both included; NULL is the least cell, and low > high passes nothing */
    enum filter_test test;
    union {
        int64_t except;
        struct {
            double low, high;
        } real;
        struct cell_set *set;
        struct text_test *text;
    };
};

struct cell_set {
    VECTOR(int64_t) cells; /* ascending, without repeats */
    uint8_t *members;      /* by cell - low, if the cells lie close together */
};

bool filter_supports(const struct field *field, int op);
/* `value` is NULL for IS NULL and IS NOT NULL. */
void filter_init(struct filter *filter, struct field *field, int op, sqlite3_value *value);
void filter_free(struct filter *filter);

static inline bool filter_is_equality(const struct filter *filter)
{
    return filter->low == filter->high && filter->low != CELL_NULL && filter->test == TEST_NONE;
}

enum verdict {
    NONE_PASS,
    SOME_PASS,
    ALL_PASS
};

/* What the block's range alone tells. */
enum verdict filter_judge_block(const struct filter *filter, uint32_t block);
bool filter_passes(const struct filter *filter, uint32_t row);
/* Writes the rows from `first` up to `end` that pass, in one block judged SOME_PASS. Returns how many. */
uint32_t filter_select(const struct filter *filter, uint32_t first, uint32_t end, uint32_t rows[BLOCK_ROWS]);
/* Drops those of at most BLOCK_ROWS rows that do not pass. Returns how many are left. */
uint32_t filter_keep(const struct filter *filter, uint32_t *rows, uint32_t count);
