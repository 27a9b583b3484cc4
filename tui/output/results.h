/* Writes rows of values as text. No format lets a control byte from a value through. */
#pragma once

#include <stdio.h>

#include "sql/database.h"
#include "sql/value.h"

enum result_format {
    RESULT_TABLE, /* aligned columns, for people */
    RESULT_CSV,   /* text that a spreadsheet would run as a formula gets a leading apostrophe */
    RESULT_JSONL, /* an object a line, with exact values */
};

#define RESULT_FORMAT_NAMES "table|csv|jsonl"

/* False if `name` is not one of RESULT_FORMAT_NAMES. */
bool result_format_named(const char *name, enum result_format *format);

struct result_writer;

/* Copies the names. There must be at least one. */
struct result_writer *result_writer_new(FILE *out, enum result_format format, const char *const *names,
                                        size_t count);
/* One value for each column. False once writing has failed, so that the caller can stop early. */
bool result_writer_add(struct result_writer *writer, const struct sql_value *row);
/* Writes what is pending, flushes, and frees the writer. A closed pipe fails with an empty message. */
bool result_writer_finish(struct result_writer *writer, struct error *err);

/* Steps `statement` to its end and writes its rows; nothing if it has no columns. */
bool results_write(FILE *out, enum result_format format, struct database *database, sqlite3_stmt *statement,
                   struct error *err);
