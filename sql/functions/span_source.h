/* One side of a span join: a table or view, read a partition at a time. */
#pragma once

#include "sql/functions/spans.h"
#include "sql/package.h"

/* What "name [PARTITIONED column]" stands for. */
struct span_table {
    const char *name;
    const char *partition; /* or NULL */
    bool has_dur;
    enum sql_type partition_type;
    VECTOR(struct sql_column) columns; /* all but ts, dur and the partition */
};

/* Names go into `arena`. Free `table->columns` whether or not it succeeds. */
bool span_table_describe(struct span_table *table, struct database *database, const char *argument,
                         struct arena *arena, struct error *err);

/* All zeros is a closed reader. */
struct span_reader {
    const struct span_table *table;
    sqlite3_stmt *statement;
    bool has_row;  /* the statement stands at the next partition's first row */
    size_t width;  /* how many values each span has */
    int *place_of; /* for each of the table's columns, among those values */
    VECTOR(struct sql_value) values;
    struct arena texts;
};

struct span_request {
    uint64_t
        used_columns; /* a bit for each of the table's columns; those from the last bit on are all used */
    sqlite3_value *partition; /* the only one wanted, or NULL */
};

bool span_reader_open(struct span_reader *reader, const struct span_table *table, struct database *database,
                      struct span_request request, struct error *err);
/* The partition that comes next. It must have a row, and be partitioned. */
struct sql_value span_reader_peek(const struct span_reader *reader);
/* Replaces `spans` and the values with those of `partition`, passing over any before it. A table that is not
 * partitioned gives all its rows. */
bool span_reader_load(struct span_reader *reader, struct sql_value partition, struct span_list *spans,
                      struct database *database, struct error *err);
void span_reader_close(struct span_reader *reader);
