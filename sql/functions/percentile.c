/* Percentiles, interpolated between the two nearest values. They work over windows too. */
#include <math.h>

#include "sql/functions/functions.h"

struct sample {
    VECTOR(double) values;
    double fraction;
    bool has_fraction;
};

static bool is_number(sqlite3_value *value)
{
    const int type = sqlite3_value_numeric_type(value);

    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

static void add_value(sqlite3_context *context, sqlite3_value *value, double fraction)
{
    struct sample *sample = memory_checked(sqlite3_aggregate_context(context, sizeof *sample));

    if (!(fraction >= 0 && fraction <= 1)) {
        sqlite3_result_error(context,
                             "percentile() takes a number from 0 to 100, percentile_cont() from 0 to 1", -1);
    } else if (sample->has_fraction && sample->fraction != fraction) {
        sqlite3_result_error(context, "a percentile must be the same for all rows", -1);
    } else if (is_number(value)) {
        sample->fraction = fraction;
        sample->has_fraction = true;
        vector_push(&sample->values, sqlite3_value_double(value));
    } else if (sqlite3_value_type(value) != SQLITE_NULL) {
        sqlite3_result_error(context, "only numbers have percentiles", -1);
    }
}

static double number_of(sqlite3_value *value)
{
    return is_number(value) ? sqlite3_value_double(value) : NAN;
}

static void step_percent(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    add_value(context, arguments[0], count > 1 ? number_of(arguments[1]) / 100 : 0.5);
}

static void step_fraction(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    add_value(context, arguments[0], number_of(arguments[1]));
}

static void remove_value(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct sample *sample = memory_checked(sqlite3_aggregate_context(context, sizeof *sample));
    const double value = number_of(arguments[0]);

    (void)count;
    for (size_t i = 0; i < sample->values.count; i++) {
        if (sample->values.items[i] == value) {
            sample->values.items[i] = sample->values.items[--sample->values.count];
            break;
        }
    }
}

/* Quickselect: afterwards no value before `place` is greater than the one there, and none after it is less.
 */
static void select_place(double *values, size_t count, size_t place)
{
    ptrdiff_t low = 0;
    ptrdiff_t high = (ptrdiff_t)count - 1;

    for (uint64_t round = 1; low < high; round++) {
        const double pivot =
            values[low + (ptrdiff_t)((round * 0x9E3779B97F4A7C15U >> 16) % (uint64_t)(high - low + 1))];
        ptrdiff_t left = low;
        ptrdiff_t right = high;

        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left <= right) {
                const double moved = values[left];
                values[left++] = values[right];
                values[right--] = moved;
            }
        }
        if (right < (ptrdiff_t)place)
            low = left;
        if (left > (ptrdiff_t)place)
            high = right;
    }
}

static void give_value(sqlite3_context *context)
{
    struct sample *sample = sqlite3_aggregate_context(context, 0);

    if (!sample || !sample->values.count)
        return;
    double *values = sample->values.items;
    const double position = sample->fraction * (double)(sample->values.count - 1);
    const size_t below = (size_t)position;
    double above = INFINITY;

    select_place(values, sample->values.count, below);
    for (size_t i = below + 1; i < sample->values.count; i++)
        above = MIN_OF(above, values[i]);
    const double share = position - (double)below;

    sqlite3_result_double(context,
                          share > 0 ? values[below] + (above - values[below]) * share : values[below]);
}

static void give_final(sqlite3_context *context)
{
    struct sample *sample = sqlite3_aggregate_context(context, 0);

    give_value(context);
    if (sample)
        vector_free(&sample->values);
}

#define VALUE_ARGUMENT                                 \
    {                                                  \
        "value", SQL_REAL, "A number; NULL is ignored" \
    }
#define PERCENTILE_METHODS .inverse = remove_value, .value = give_value, .final = give_final

const struct sql_function percentile_function = {
    .name = "percentile",
    .description = "The value below which this share of the values lies",
    .arguments = SQL_COLUMNS(VALUE_ARGUMENT, {"percent", SQL_REAL, "From 0 to 100"}),
    .step = step_percent,
    PERCENTILE_METHODS,
};

const struct sql_function percentile_cont_function = {
    .name = "percentile_cont",
    .description = "As percentile(), with the share as a fraction",
    .arguments = SQL_COLUMNS(VALUE_ARGUMENT, {"fraction", SQL_REAL, "From 0 to 1"}),
    .step = step_fraction,
    PERCENTILE_METHODS,
};

const struct sql_function median_function = {
    .name = "median",
    .description = "The middle value",
    .arguments = SQL_COLUMNS(VALUE_ARGUMENT),
    .step = step_percent,
    PERCENTILE_METHODS,
};
