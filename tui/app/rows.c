#include "tui/app/rows.h"

#include <inttypes.h>
#include <stdio.h>

int rows_column(const struct rows *rows, const char *name)
{
    for (int column = 0; column < rows->column_count; column++) {
        if (strcasecmp(rows->names[column], name) == 0)
            return column;
    }
    return -1;
}

bool rows_is_null(const struct rows *rows, size_t row, int column)
{
    return rows_datum(rows, row, column).type == DATUM_NULL;
}

int64_t rows_integer(const struct rows *rows, size_t row, int column)
{
    const struct datum datum = rows_datum(rows, row, column);

    if (datum.type != DATUM_REAL)
        return datum.type == DATUM_INTEGER ? datum.integer : 0;
    if (datum.real > (double)INT64_MIN && datum.real < (double)INT64_MAX)
        return (int64_t)datum.real;
    return datum.real > 0 ? INT64_MAX : -INT64_MAX;
}

double rows_real(const struct rows *rows, size_t row, int column)
{
    const struct datum datum = rows_datum(rows, row, column);

    return datum.type == DATUM_REAL ? datum.real : (double)rows_integer(rows, row, column);
}

const char *rows_text(const struct rows *rows, size_t row, int column)
{
    const struct datum datum = rows_datum(rows, row, column);

    return datum.type == DATUM_TEXT ? datum.text : "";
}

/* With no more digits than it takes to read the same number back. */
static void print_real(struct buffer *out, double real)
{
    char text[32];

    snprintf(text, sizeof text, "%.15g", real);
    if (strtod(text, NULL) != real)
        snprintf(text, sizeof text, "%.17g", real);
    buffer_add_text(out, text);
}

void datum_print(struct buffer *out, struct datum datum)
{
    if (datum.type == DATUM_INTEGER)
        buffer_printf(out, "%" PRId64, datum.integer);
    if (datum.type == DATUM_REAL)
        print_real(out, datum.real);
    if (datum.type == DATUM_TEXT)
        buffer_add(out, bytes_of(datum.text, datum.size));
    for (uint32_t i = 0; datum.type == DATUM_BLOB && i < datum.size; i++)
        buffer_printf(out, "%02x", (uint8_t)datum.text[i]);
}

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

static long double number_of(struct datum datum)
{
    return datum.type == DATUM_REAL ? (long double)datum.real : (long double)datum.integer;
}

int datum_compare(struct datum a, struct datum b)
{
    const enum datum_type a_class = a.type == DATUM_REAL ? DATUM_INTEGER : a.type;
    const enum datum_type b_class = b.type == DATUM_REAL ? DATUM_INTEGER : b.type;

    if (a_class != b_class || a_class == DATUM_NULL)
        return ORDER_OF(a_class, b_class);
    if (a.type == DATUM_INTEGER && b.type == DATUM_INTEGER)
        return ORDER_OF(a.integer, b.integer);
    if (a_class == DATUM_INTEGER)
        return ORDER_OF(number_of(a), number_of(b));

    const int order = memcmp(a.text, b.text, MIN_OF(a.size, b.size));

    return order != 0 ? ORDER_OF(order, 0) : ORDER_OF(a.size, b.size);
}
