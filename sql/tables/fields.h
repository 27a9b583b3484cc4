/* The model's tables as SQL sees them. A field is one SQL column: where its cells come from, and what has
 * been learnt about them so far. Connections on several threads may share them. */
#pragma once

#include <stdatomic.h>

#include "model/buffer.h"
#include "sql/package.h"

/* The hidden column that holds ts + dur, in tables that have both. */
#define END_COLUMN "_ts_end"

/* Hidden aliases of a table's measure, time and thread, for conditions that must not split the groups of
 * totals.h. */
#define FILTERED_COLUMN "_filtered"
#define FILTERED_TIME_COLUMN "_filtered_ts"
#define FILTERED_THREAD_COLUMN "_filtered_utid"

/* A table with COLUMN_HIDDEN columns has a twin of this name and its own, and only the twin has them. Even a
 * hidden column would make a name ambiguous, or change a USING, in a query written for Perfetto. */
#define FULL_TABLE_PREFIX "_full_"

/* With the columns of totals.h, each must have its own bit in sqlite3_index_info's colUsed. */
enum {
    TABLE_MAX_FIELDS = 52
};

struct field {
    const char *name;
    const char *description;
    enum column_kind kind;
    bool hidden;
    bool is_start_time;
    bool is_for_conditions; /* it is one of the aliases above */
    uint32_t rows;
    const struct column *cells;  /* NULL for COLUMN_ROW */
    const struct column *addend; /* if not NULL, the field is the sum of the two columns */
    const struct string_pool *strings;
    struct field *original; /* itself, unless it is an alias; only an original has what follows */

    _Atomic(struct field_profile *) profile;
    _Atomic(struct row_index *) index;
    atomic_int order;                /* an enum field_order */
    atomic_uint range_scans;         /* made without knowing the order */
    atomic_uint_least64_t scan_work; /* rows looked at for want of an index */
};

struct sql_table {
    char *name;
    const struct table_info *info;
    struct column *machine_id; /* NULL if it has none */
    uint32_t rows;
    struct field *fields;
    size_t field_count;
    struct field *measure, *start_time, *thread, *arg_set_id; /* see totals.h; each may be NULL */
};

struct sql_tables {
    VECTOR(struct sql_table) all;
};

struct sql_tables *sql_tables_new(const struct trace *trace);
void sql_tables_free(struct sql_tables *tables);
/* NULL if there is none. */
const struct sql_table *sql_tables_find(const struct sql_tables *tables, const char *name);

enum sql_type field_type(const struct field *field);

static inline unsigned bits_for(uint64_t largest)
{
    return largest ? 64 - (unsigned)__builtin_clzll(largest) : 0;
}

static inline int64_t cell_sum(int64_t a, int64_t b)
{
    return a == CELL_NULL || b == CELL_NULL ? CELL_NULL : time_add(a, b);
}

static inline int64_t field_get(const struct field *field, uint32_t row)
{
    if (!field->cells)
        return row;
    const int64_t cell = column_get(field->cells, row);
    return field->addend ? cell_sum(cell, column_get(field->addend, row)) : cell;
}

/* The cells of up to BLOCK_ROWS rows. One tight loop lets the processor wait for many of them at once. */
void field_gather(const struct field *field, const uint32_t *rows, uint32_t count, int64_t *cells);
void field_read_block(const struct field *field, uint32_t block, int64_t cells[BLOCK_ROWS]);
struct cell_range field_block_range(const struct field *field, uint32_t block);

/* Whether no cell is less than the one before it. The first call may read the whole column. */
bool field_is_sorted(struct field *field);
/* In a sorted field, the first row from `first` up to `end` whose cell is at least `cell`; else `end`. */
uint32_t field_lower_bound(const struct field *field, uint32_t first, uint32_t end, int64_t cell);

static inline void field_result(const struct field *field, int64_t cell, sqlite3_context *context)
{
    if (cell == CELL_NULL)
        return;
    if (field->kind == COLUMN_TEXT) {
        const struct bytes text = string_get(field->strings, cell_to_string(cell));
        sqlite3_result_text(context, (const char *)text.data, (int)text.size, SQLITE_STATIC);
    } else if (field->kind == COLUMN_REAL) {
        sqlite3_result_double(context, cell_to_real(cell));
    } else {
        sqlite3_result_int64(context, cell);
    }
}
