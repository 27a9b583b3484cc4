/* From an operator and a value to a filter. SQLite hands over values as they are, so this is where its rules
 * for comparing different types are followed. select.c applies the filters. */
#include "sql/tables/filter.h"

#include <math.h>

#include "sql/tables/text_test.h"

#define LEAST_CELL (CELL_NULL + 1)

enum {
    SET_MAX_SPAN = 1 << 22,
    SET_SPAN_PER_ROW = 16
};

static bool is_upper_bound(int op)
{
    return op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE;
}

static bool is_lower_bound(int op)
{
    return op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE;
}

bool filter_supports(const struct field *field, int op)
{
    switch (op) {
    case SQLITE_INDEX_CONSTRAINT_LIKE:
    case SQLITE_INDEX_CONSTRAINT_GLOB:
    case SQLITE_INDEX_CONSTRAINT_REGEXP:
        return field->kind == COLUMN_TEXT;
    case SQLITE_INDEX_CONSTRAINT_EQ:
    case SQLITE_INDEX_CONSTRAINT_NE:
    case SQLITE_INDEX_CONSTRAINT_IS:
    case SQLITE_INDEX_CONSTRAINT_ISNULL:
    case SQLITE_INDEX_CONSTRAINT_ISNOTNULL:
    case OPERATOR_IN:
        return true;
    default:
        return is_upper_bound(op) || is_lower_bound(op);
    }
}

static void pass_nothing(struct filter *filter)
{
    filter->low = INT64_MAX;
    filter->high = LEAST_CELL;
}

static struct sql_value value_for(const struct field *field, sqlite3_value *value)
{
    const enum sql_type type = field_type(field);

    return type == SQL_INTEGER || type == SQL_REAL ? sql_value_as_number(value) : sql_value_of(value);
}

/* A number may equal several texts, or none, depending on where it came from; SQLite must decide. */
static bool is_left_to_sqlite(const struct field *field, struct sql_value value)
{
    return field->kind == COLUMN_TEXT && value.type != SQLITE_TEXT && value.type != SQLITE_NULL;
}

static bool is_number(struct sql_value value)
{
    return value.type == SQLITE_INTEGER || value.type == SQLITE_FLOAT;
}

static bool fits_cell(double real)
{
    return real > (double)INT64_MIN && real < -(double)INT64_MIN;
}

/* The one cell that equals `value`; CELL_NULL if none does. */
static int64_t cell_equal_to(const struct field *field, struct sql_value value)
{
    if (field->kind == COLUMN_TEXT) {
        const string_id id =
            value.type == SQLITE_TEXT ? string_find(field->strings, value.text) : STRING_NONE;
        return id == STRING_NONE ? CELL_NULL : (int64_t)id;
    }
    if (!is_number(value))
        return CELL_NULL;
    if (field->kind == COLUMN_REAL) {
        const double real = value.type == SQLITE_FLOAT ? value.real : (double)value.integer;
        return sql_value_compare(sql_real(real), value) == 0 ? cell_of_real(real) : CELL_NULL;
    }
    if (value.type == SQLITE_INTEGER)
        return value.integer;
    return fits_cell(value.real) && value.real == floor(value.real) ? (int64_t)value.real : CELL_NULL;
}

static void bound_integers(struct filter *filter, int op, struct sql_value value)
{
    const bool upper = is_upper_bound(op);
    bool strict = op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_GT;
    int64_t bound = value.integer;

    if (value.type == SQLITE_FLOAT && !fits_cell(value.real)) {
        if (upper == (value.real < 0))
            pass_nothing(filter);
        return;
    }
    if (value.type == SQLITE_FLOAT) {
        bound = (int64_t)(upper ? floor(value.real) : ceil(value.real));
        strict &= (double)bound == value.real;
    }
    if (strict && bound == (upper ? INT64_MIN : INT64_MAX))
        pass_nothing(filter);
    else if (upper)
        filter->high = bound - strict;
    else
        filter->low = MAX_OF(bound + strict, LEAST_CELL);
}

static void bound_reals(struct filter *filter, int op, struct sql_value value)
{
    const double bound = value.type == SQLITE_FLOAT ? value.real : (double)value.integer;

    filter->test = TEST_REAL;
    filter->real.low = is_upper_bound(op) ? -INFINITY : bound;
    filter->real.high = is_upper_bound(op) ? bound : INFINITY;
}

static void compare_with(struct filter *filter, int op, struct sql_value value)
{
    const struct field *field = filter->field;

    if (op == SQLITE_INDEX_CONSTRAINT_EQ || op == SQLITE_INDEX_CONSTRAINT_IS) {
        filter->low = filter->high = cell_equal_to(field, value);
        if (filter->low == CELL_NULL)
            pass_nothing(filter);
    } else if (op == SQLITE_INDEX_CONSTRAINT_NE) {
        filter->test = TEST_EXCEPT;
        filter->except = cell_equal_to(field, value);
    } else if (field->kind == COLUMN_TEXT) {
        filter->test = TEST_TEXT;
        filter->text = text_test_new(field, op, value.text);
    } else if (!is_number(value)) { /* every number is less than any text or blob */
        if (is_lower_bound(op))
            pass_nothing(filter);
    } else if (field->kind == COLUMN_REAL) {
        bound_reals(filter, op, value);
    } else {
        bound_integers(filter, op, value);
    }
}

static int compare_cells(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static void finish_set(struct filter *filter)
{
    struct cell_set *set = filter->set;
    size_t kept = 1;

    qsort(set->cells.items, set->cells.count, sizeof *set->cells.items, compare_cells);
    for (size_t i = 1; i < set->cells.count; i++)
        if (set->cells.items[i] != set->cells.items[kept - 1])
            set->cells.items[kept++] = set->cells.items[i];
    set->cells.count = kept;
    filter->low = set->cells.items[0];
    filter->high = set->cells.items[kept - 1];
    const uint64_t span = (uint64_t)filter->high - (uint64_t)filter->low;

    if (span >= SET_MAX_SPAN || span / SET_SPAN_PER_ROW > filter->field->rows ||
        filter->field->kind == COLUMN_ROW)
        return;
    set->members = memory_zeroed(span + 1, sizeof *set->members);
    for (size_t i = 0; i < kept; i++)
        set->members[set->cells.items[i] - filter->low] = true;
}

static void compare_with_list(struct filter *filter, sqlite3_value *list)
{
    struct cell_set *set = memory_zeroed(1, sizeof *set);
    sqlite3_value *item;

    filter->test = TEST_SET;
    filter->set = set;
    for (sqlite3_vtab_in_first(list, &item); item; sqlite3_vtab_in_next(list, &item)) {
        const struct sql_value value = value_for(filter->field, item);
        const int64_t cell = cell_equal_to(filter->field, value);

        if (is_left_to_sqlite(filter->field, value)) {
            filter_free(filter);
            return;
        }
        if (cell != CELL_NULL)
            vector_push(&set->cells, cell);
    }
    if (set->cells.count)
        finish_set(filter);
    else
        pass_nothing(filter);
}

void filter_init(struct filter *filter, struct field *field, int op, sqlite3_value *value)
{
    *filter = (struct filter){.field = field, .low = LEAST_CELL, .high = INT64_MAX};
    if (op == SQLITE_INDEX_CONSTRAINT_ISNOTNULL)
        return;
    if (op == OPERATOR_IN) {
        compare_with_list(filter, value);
        return;
    }
    const struct sql_value operand =
        op == SQLITE_INDEX_CONSTRAINT_ISNULL ? sql_null() : value_for(field, value);

    if (operand.type != SQLITE_NULL) {
        if (!is_left_to_sqlite(field, operand))
            compare_with(filter, op, operand);
    } else if (op == SQLITE_INDEX_CONSTRAINT_ISNULL || op == SQLITE_INDEX_CONSTRAINT_IS) {
        filter->low = filter->high = CELL_NULL;
    } else {
        pass_nothing(filter);
    }
}

void filter_free(struct filter *filter)
{
    if (filter->test == TEST_TEXT)
        text_test_free(filter->text);
    if (filter->test == TEST_SET) {
        vector_free(&filter->set->cells);
        free(filter->set->members);
        free(filter->set);
    }
    filter->test = TEST_NONE;
}
