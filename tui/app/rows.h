/* The answer to a statement, copied out of SQLite so that the drawing thread can read it. */
#pragma once

#include "model/buffer.h"

enum datum_type {
    DATUM_NULL,
    DATUM_INTEGER,
    DATUM_REAL,
    DATUM_TEXT,
    DATUM_BLOB
};

struct datum {
    enum datum_type type;
    uint32_t size; /* of text or a blob; a NUL follows either */
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

struct rows {
    size_t count;
    int column_count;
    const char *const *names;
    const struct datum *data; /* row after row */
};

/* -1 if there is no column of that name. */
int rows_column(const struct rows *rows, const char *name);

/* A row or column that does not exist, column -1 included, reads as NULL. */
static inline struct datum rows_datum(const struct rows *rows, size_t row, int column)
{
    if (row >= rows->count || column < 0 || column >= rows->column_count)
        return (struct datum){.type = DATUM_NULL};
    return rows->data[row * (size_t)rows->column_count + (size_t)column];
}

bool rows_is_null(const struct rows *rows, size_t row, int column);
/* These give 0 or "" for NULL and for a value of the wrong kind. Numbers convert. */
int64_t rows_integer(const struct rows *rows, size_t row, int column);
double rows_real(const struct rows *rows, size_t row, int column);
const char *rows_text(const struct rows *rows, size_t row, int column);

/* Adds the exact value as text, not cleaned. NULL adds nothing, and a blob is written in hexadecimal. */
void datum_print(struct buffer *out, struct datum datum);

/* Orders as SQLite does: NULL, numbers, text, blobs. */
int datum_compare(struct datum a, struct datum b);
