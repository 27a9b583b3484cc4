#include "sql/tables/totals.h"

#include <math.h>

#include "sql/tables/profile.h"

enum {
    FIRST_SLOT_BITS = 4,
    SLOTS_PER_GROUP = 4,
    MOST_GROUPS = 1 << 18,
    MORE_BITS = 20 /* hold a number for each, and a batch more */
};

const char *const total_column_names[] = {"_rows",      "_values",      "_sum",          "_real_sum",
                                          "_min",       "_max",         "_arg_set_id",   "_arg_key",
                                          "_bucket_ts", "_bucket_size", "_bucket_origin"};

struct group {
    uint32_t rows, values;
    union {
        struct {
            /* The halves are added apart, so that neither can overflow. */
            int64_t high_sum;
            uint64_t low_sum;
            int64_t min, max;
        } integer;
        struct {
            double sum, min, max;
        } real;
    };
};

struct group_slot {
    uint64_t key;
    uint32_t group; /* plus 1; 0 if the slot is free */
};

/* NULL takes the code 0. */
static unsigned code_bits(struct field *field)
{
    const struct field_profile *profile = field_profile(field);

    return profile->low > profile->high ? 0 : bits_for((uint64_t)profile->high - (uint64_t)profile->low + 1);
}

bool totals_can_group_by(const struct sql_table *table, uint64_t fields, bool with_more)
{
    unsigned bits = with_more ? MORE_BITS : 0;

    for (; fields; fields &= fields - 1)
        bits += code_bits(&table->fields[__builtin_ctzll(fields)]);
    return bits <= 64;
}

static void make_keys(const struct sql_table *table, uint64_t fields, const uint32_t *rows, uint32_t count,
                      uint64_t *keys)
{
    int64_t cells[BLOCK_ROWS];

    memset(keys, 0, count * sizeof *keys);
    for (unsigned shift = 0; fields && shift < 64; fields &= fields - 1) {
        struct field *field = &table->fields[__builtin_ctzll(fields)];
        const uint64_t below_low = (uint64_t)field_profile(field)->low - 1;

        field_gather(field, rows, count, cells);
        for (uint32_t i = 0; i < count; i++)
            keys[i] |= (cells[i] == CELL_NULL ? 0 : (uint64_t)cells[i] - below_low) << shift;
        shift += code_bits(field);
    }
}

static string_id number_of_value(struct totals *totals, struct sql_value value, struct buffer *spelling)
{
    if (value.type == SQLITE_NULL)
        return STRING_NONE;
    spelling->size = 0;
    buffer_add_byte(spelling, (uint8_t)value.type);
    buffer_add(spelling,
               value.type == SQLITE_TEXT ? value.text : bytes_of(&value.integer, sizeof value.integer));
    return string_intern(&totals->arg_values, buffer_bytes(spelling));
}

static void add_arg_to_keys(struct totals *totals, const struct trace *trace, const struct field *sets,
                            const uint32_t *rows, uint32_t count, uint64_t *keys)
{
    struct buffer spelling = {0};
    int64_t ids[BLOCK_ROWS];

    field_gather(sets, rows, count, ids);
    for (uint32_t i = 0; i < count; i++) {
        const struct sql_value value =
            arg_reader_find(&totals->args, trace, ids[i], buffer_bytes(&totals->arg_key));
        keys[i] = keys[i] << MORE_BITS | number_of_value(totals, value, &spelling);
    }
    buffer_free(&spelling);
}

static struct sql_value number_or_null(sqlite3_value *value)
{
    const struct sql_value given = sql_value_of(value);

    return given.type == SQLITE_INTEGER || given.type == SQLITE_FLOAT ? given : sql_null();
}

void totals_set_grouping(struct totals *totals, const struct plan *plan, sqlite3_value **values)
{
    if (plan->groups_by_bucket) {
        totals->bucket_size = number_or_null(values[0]);
        totals->bucket_origin = number_or_null(values[1]);
    } else if (plan->groups_by_arg) {
        const unsigned char *key = sqlite3_value_text(values[0]);

        totals->arg_key.size = 0;
        buffer_add(&totals->arg_key, bytes_of(key, (size_t)sqlite3_value_bytes(values[0])));
    }
}

/* As SQLite works it out. Where that is not plain, each time is a bucket of its own. */
static int64_t bucket_of(const struct totals *totals, int64_t ts)
{
    const struct sql_value size = totals->bucket_size;
    const struct sql_value origin = totals->bucket_origin;

    if (ts == CELL_NULL || origin.type != SQLITE_INTEGER || !time_is_valid(origin.integer) ||
        !time_is_valid(ts))
        return ts;
    if (size.type == SQLITE_INTEGER && size.integer > 0)
        return (ts - origin.integer) / size.integer;
    return size.type == SQLITE_FLOAT && size.real >= 2 ? (int64_t)((double)(ts - origin.integer) / size.real)
                                                       : ts;
}

static void add_bucket_to_keys(struct totals *totals, const struct field *times, const uint32_t *rows,
                               uint32_t count, uint64_t *keys)
{
    int64_t cells[BLOCK_ROWS];

    field_gather(times, rows, count, cells);
    for (uint32_t i = 0; i < count; i++) {
        const int64_t bucket = bucket_of(totals, cells[i]);

        totals->bucket_run += bucket != totals->bucket;
        totals->bucket = bucket;
        keys[i] = keys[i] << MORE_BITS | totals->bucket_run;
    }
}

static inline struct group_slot *probe(struct group_slot *slots, unsigned bits, uint64_t key)
{
    size_t place = key * 0x9E3779B97F4A7C15U >> (64 - bits);

    while (slots[place].key != key && slots[place].group)
        place = (place + 1) & (((size_t)1 << bits) - 1);
    return &slots[place];
}

static void make_slots(struct totals *totals, unsigned bits)
{
    struct group_slot *slots = memory_zeroed((size_t)1 << bits, sizeof *slots);

    for (size_t i = 0; totals->groups.count && i < (size_t)1 << totals->slot_bits; i++)
        if (totals->slots[i].group)
            *probe(slots, bits, totals->slots[i].key) = totals->slots[i];
    free(totals->slots);
    totals->slots = slots;
    totals->slot_bits = bits;
}

static __attribute__((noinline)) uint32_t add_group(struct totals *totals, bool is_real, uint64_t key,
                                                    uint32_t row)
{
    const struct group of_integers = {.integer = {.min = INT64_MAX, .max = INT64_MIN}};
    const struct group of_reals = {.real = {.min = INFINITY, .max = -INFINITY}};

    if (totals->groups.count * SLOTS_PER_GROUP >> totals->slot_bits)
        make_slots(totals, totals->slot_bits + 1);
    vector_push(&totals->rows, row);
    vector_push(&totals->groups, is_real ? of_reals : of_integers);
    *probe(totals->slots, totals->slot_bits, key) = (struct group_slot){key, (uint32_t)totals->groups.count};
    return (uint32_t)totals->groups.count;
}

static inline void add_integer(struct group *group, int64_t cell)
{
    group->integer.high_sum += cell >> 32;
    group->integer.low_sum += (uint32_t)cell;
    group->integer.min = MIN_OF(group->integer.min, cell);
    group->integer.max = MAX_OF(group->integer.max, cell);
}

static inline void add_real(struct group *group, double real)
{
    group->real.sum += real;
    group->real.min = MIN_OF(group->real.min, real);
    group->real.max = MAX_OF(group->real.max, real);
}

/* `measure` is NULL if only rows are counted. */
static void add_batch(struct totals *totals, const struct field *measure, const uint32_t *rows,
                      const uint64_t *keys, uint32_t count)
{
    const bool is_real = measure && measure->kind == COLUMN_REAL;
    int64_t cells[BLOCK_ROWS];

    if (measure)
        field_gather(measure, rows, count, cells);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = probe(totals->slots, totals->slot_bits, keys[i])->group;

        if (!number)
            number = add_group(totals, is_real, keys[i], rows[i]);
        struct group *group = &totals->groups.items[number - 1];

        group->rows++;
        if (!measure || cells[i] == CELL_NULL)
            continue;
        group->values++;
        if (is_real)
            add_real(group, cell_to_real(cells[i]));
        else
            add_integer(group, cells[i]);
    }
}

void totals_compute(struct totals *totals, const struct sql_table *table, const struct plan *plan,
                    struct scan *scan)
{
    uint32_t rows[BLOCK_ROWS];
    uint64_t keys[BLOCK_ROWS];

    totals->rows.count = totals->groups.count = 0;
    if (scan->first == scan->end)
        return;
    make_slots(totals, FIRST_SLOT_BITS);
    string_pool_free(&totals->arg_values);
    totals->bucket_run = 0;
    scan->batch_size = BLOCK_ROWS;
    for (uint32_t count; totals->groups.count < MOST_GROUPS && (count = scan_next(scan, rows));) {
        make_keys(table, plan->group_fields, rows, count, keys);
        if (plan->groups_by_arg)
            add_arg_to_keys(totals, database_trace(scan->database), table->arg_set_id, rows, count, keys);
        if (plan->groups_by_bucket)
            add_bucket_to_keys(totals, table->start_time, rows, count, keys);
        add_batch(totals, plan->totals_measure ? table->measure : NULL, rows, keys, count);
    }
}

static void integer_result(const struct group *group, enum total_column column, sqlite3_context *context)
{
    const int64_t high = group->integer.high_sum + (int64_t)(group->integer.low_sum >> 32);
    const uint32_t low = (uint32_t)group->integer.low_sum;

    if (column == TOTAL_MIN || column == TOTAL_MAX)
        sqlite3_result_int64(context, column == TOTAL_MIN ? group->integer.min : group->integer.max);
    else if (column == TOTAL_REAL_SUM)
        sqlite3_result_double(context, (double)high * 0x1p32 + low);
    else if (high < INT32_MIN || high > INT32_MAX)
        sqlite3_result_error(context, "integer overflow", -1);
    else
        sqlite3_result_int64(context, (int64_t)((uint64_t)high << 32 | low));
}

void totals_result(const struct totals *totals, const struct sql_table *table, size_t number,
                   enum total_column column, sqlite3_context *context)
{
    const struct group *group = &totals->groups.items[number];

    if (column == TOTAL_ARG_KEY)
        sql_result(context, sql_text(buffer_bytes(&totals->arg_key)), SQLITE_TRANSIENT);
    else if (column == TOTAL_ARG_SET_ID)
        field_result(table->arg_set_id, field_get(table->arg_set_id, totals->rows.items[number]), context);
    else if (column == TOTAL_BUCKET_TS)
        field_result(table->start_time, field_get(table->start_time, totals->rows.items[number]), context);
    else if (column == TOTAL_BUCKET_SIZE || column == TOTAL_BUCKET_ORIGIN)
        sql_result(context, column == TOTAL_BUCKET_SIZE ? totals->bucket_size : totals->bucket_origin,
                   SQLITE_STATIC);
    else if (column == TOTAL_ROWS || column == TOTAL_VALUES)
        sqlite3_result_int64(context, column == TOTAL_ROWS ? group->rows : group->values);
    else if (group->values && table->measure->kind == COLUMN_INTEGER)
        integer_result(group, column, context);
    else if (group->values)
        sqlite3_result_double(context, column == TOTAL_MIN   ? group->real.min
                                       : column == TOTAL_MAX ? group->real.max
                                                             : group->real.sum);
}

void totals_free(struct totals *totals)
{
    vector_free(&totals->rows);
    vector_free(&totals->groups);
    free(totals->slots);
    buffer_free(&totals->arg_key);
    arg_reader_free(&totals->args);
    string_pool_free(&totals->arg_values);
}
