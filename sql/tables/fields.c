#include "sql/tables/fields.h"

#include <assert.h>

#include "sql/tables/index.h"

enum field_order {
    ORDER_UNKNOWN,
    ORDER_SORTED,
    ORDER_UNSORTED
};
enum {
    COMPUTED_FIELDS = 5
};

static struct field *add_field(struct sql_table *table, const struct trace *trace, const char *name,
                               const char *description)
{
    struct field *field = &table->fields[table->field_count++];

    field->name = name;
    field->description = description;
    field->kind = COLUMN_INTEGER;
    field->rows = table->rows;
    field->strings = &trace->strings;
    field->original = field;
    return field;
}

static const struct column *column_with_flag(const struct trace *trace, const struct table_info *info,
                                             enum column_flag flag)
{
    for (size_t i = 0; i < info->column_count; i++)
        if (info->columns[i].flags & flag)
            return table_column(trace, info, &info->columns[i]);
    return NULL;
}

static void add_end_field(struct sql_table *table, const struct trace *trace, const char *name, bool hidden)
{
    const struct column *start = column_with_flag(trace, table->info, COLUMN_START);
    const struct column *duration = column_with_flag(trace, table->info, COLUMN_DURATION);

    if (!start || !duration)
        return;
    struct field *field = add_field(table, trace, name, "ts + dur");
    field->cells = start;
    field->addend = duration;
    field->hidden = hidden;
}

static void add_filtered_field(struct sql_table *table, const struct trace *trace, const char *name,
                               struct field *original)
{
    if (!original)
        return;
    struct field *field = add_field(table, trace, name, original->description);

    field->kind = original->kind;
    field->cells = original->cells;
    field->original = original->original;
    field->hidden = field->is_for_conditions = true;
}

/* A trace holds one machine, so importers do not write its id. It is 0, as NULL would join nothing. */
static struct column *machine_ids_new(uint32_t rows)
{
    struct column *ids = memory_zeroed(1, sizeof *ids);

    for (uint32_t row = 0; row < rows; row++)
        column_set(ids, row, 0);
    column_freeze(ids);
    return ids;
}

static bool has_hidden_column(const struct table_info *info)
{
    for (size_t i = 0; i < info->column_count; i++)
        if (info->columns[i].flags & COLUMN_HIDDEN)
            return true;
    return false;
}

static struct field *find_field(const struct sql_table *table, const char *name)
{
    for (size_t i = 0; i < table->field_count; i++)
        if (strcmp(table->fields[i].name, name) == 0)
            return &table->fields[i];
    return NULL;
}

static struct sql_table describe_table(const struct trace *trace, const struct table_info *info, bool is_full)
{
    struct sql_table table = {.name = memory_printf("%s%s", is_full ? FULL_TABLE_PREFIX : "", info->name),
                              .info = info,
                              .rows = table_rows(trace, info)};

    assert(info->column_count + COMPUTED_FIELDS <= TABLE_MAX_FIELDS);
    table.fields = memory_zeroed(info->column_count + COMPUTED_FIELDS, sizeof *table.fields);
    for (size_t i = 0; i < info->column_count; i++) {
        const struct column_info *column = &info->columns[i];
        const struct column_info *original = column_original(info, column);

        if (column->flags & COLUMN_HIDDEN && !is_full)
            continue;
        struct field *field = add_field(&table, trace, column->name, column->description);

        field->kind = original->kind;
        field->hidden = column->flags & COLUMN_HIDDEN;
        field->is_start_time = original->flags & COLUMN_START;
        field->cells = original->kind == COLUMN_ROW ? NULL : table_column(trace, info, original);
        field->original = find_field(&table, original->name);
        if (column->flags & COLUMN_DURATION || (!table.measure && column->kind == COLUMN_REAL))
            table.measure = field;
        if (column->flags & COLUMN_START)
            table.start_time = field;
        if (strcmp(column->name, "machine_id") == 0)
            field->cells = table.machine_id = machine_ids_new(table.rows);
    }
    table.thread = table.start_time ? find_field(&table, "utid") : NULL;
    table.arg_set_id = find_field(&table, "arg_set_id");
    add_filtered_field(&table, trace, FILTERED_COLUMN, table.measure);
    add_filtered_field(&table, trace, FILTERED_TIME_COLUMN, table.start_time);
    add_filtered_field(&table, trace, FILTERED_THREAD_COLUMN, table.thread);
    if (strcmp(info->name, "sched") == 0) /* the one table where Perfetto shows the end */
        add_end_field(&table, trace, "ts_end", false);
    add_end_field(&table, trace, END_COLUMN, true);
    return table;
}

struct sql_tables *sql_tables_new(const struct trace *trace)
{
    struct sql_tables *tables = memory_zeroed(1, sizeof *tables);
    const struct table_info *info;

    for (size_t i = 0; (info = table_at(i)); i++) {
        vector_push(&tables->all, describe_table(trace, info, false));
        if (has_hidden_column(info))
            vector_push(&tables->all, describe_table(trace, info, true));
    }
    return tables;
}

void sql_tables_free(struct sql_tables *tables)
{
    for (size_t i = 0; i < tables->all.count; i++) {
        struct sql_table *table = &tables->all.items[i];

        for (size_t field = 0; field < table->field_count; field++) {
            free(table->fields[field].profile);
            row_index_free(table->fields[field].index);
        }
        if (table->machine_id)
            column_free(table->machine_id);
        free(table->machine_id);
        free(table->fields);
        free(table->name);
    }
    vector_free(&tables->all);
    free(tables);
}

const struct sql_table *sql_tables_find(const struct sql_tables *tables, const char *name)
{
    for (size_t i = 0; i < tables->all.count; i++)
        if (sqlite3_stricmp(tables->all.items[i].name, name) == 0)
            return &tables->all.items[i];
    return NULL;
}

enum sql_type field_type(const struct field *field)
{
    if (field->addend) /* as the expression ts + dur has none */
        return SQL_ANY;
    return field->kind == COLUMN_TEXT ? SQL_TEXT : field->kind == COLUMN_REAL ? SQL_REAL : SQL_INTEGER;
}

static bool share_block(const uint32_t *rows, uint32_t count)
{
    uint32_t differences = rows[0] ^ rows[count - 1];

    for (uint32_t i = 1; i < count && differences < BLOCK_ROWS; i++)
        differences |= rows[0] ^ rows[i];
    return differences < BLOCK_ROWS;
}

static void gather(const struct column *column, const uint32_t *rows, uint32_t count, int64_t *restrict cells)
{
    const struct column_block *blocks = column->blocks.items;
    const size_t block_total = column->blocks.count; /* the column is frozen, so what lies beyond is NULL */

    if (count && rows[0] >> BLOCK_SHIFT < block_total && share_block(rows, count)) {
        const struct column_block block = blocks[rows[0] >> BLOCK_SHIFT];

        for (uint32_t i = 0; i < count; i++)
            cells[i] = column_block_get(&block, rows[i] % BLOCK_ROWS);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t block = rows[i] >> BLOCK_SHIFT;
        cells[i] = block < block_total ? column_block_get(&blocks[block], rows[i] % BLOCK_ROWS) : CELL_NULL;
    }
}

void field_gather(const struct field *field, const uint32_t *rows, uint32_t count, int64_t *cells)
{
    int64_t added[BLOCK_ROWS];

    if (!field->cells) {
        for (uint32_t i = 0; i < count; i++)
            cells[i] = rows[i];
        return;
    }
    gather(field->cells, rows, count, cells);
    if (!field->addend)
        return;
    gather(field->addend, rows, count, added);
    for (uint32_t i = 0; i < count; i++)
        cells[i] = cell_sum(cells[i], added[i]);
}

void field_read_block(const struct field *field, uint32_t block, int64_t cells[BLOCK_ROWS])
{
    if (field->cells && !field->addend) {
        column_read_block(field->cells, block, cells);
        return;
    }
    for (uint32_t i = 0; i < BLOCK_ROWS; i++)
        cells[i] = field_get(field, block * BLOCK_ROWS + i);
}

struct cell_range field_block_range(const struct field *field, uint32_t block)
{
    if (!field->cells)
        return (struct cell_range){(int64_t)block * BLOCK_ROWS, ((int64_t)block + 1) * BLOCK_ROWS - 1, false};
    const struct cell_range range = column_block_range(field->cells, block);

    if (!field->addend || range.low > range.high)
        return range;
    const struct cell_range added = column_block_range(field->addend, block);

    if (added.low > added.high)
        return added;
    return (struct cell_range){time_add(range.low, added.low), time_add(range.high, added.high),
                               range.has_null || added.has_null};
}

static bool cells_ascend(const struct field *field)
{
    int64_t cells[BLOCK_ROWS];
    int64_t previous = CELL_NULL;
    bool descends = false;

    for (uint32_t block = 0; block < block_count(field->rows) && !descends; block++) {
        const uint32_t count = rows_in_block(field->rows, block);

        field_read_block(field, block, cells);
        for (uint32_t i = 0; i < count; previous = cells[i++])
            descends |= cells[i] < previous;
    }
    return !descends;
}

bool field_is_sorted(struct field *field)
{
    if (field->kind != COLUMN_INTEGER)
        return field->kind == COLUMN_ROW;
    if (field->order == ORDER_UNKNOWN)
        field->order = cells_ascend(field) ? ORDER_SORTED : ORDER_UNSORTED;
    return field->order == ORDER_SORTED;
}

uint32_t field_lower_bound(const struct field *field, uint32_t first, uint32_t end, int64_t cell)
{
    if (!field->cells)
        return cell <= first ? first : cell >= end ? end : (uint32_t)cell;
    while (first < end) {
        const uint32_t middle = first + (end - first) / 2;

        if (field_get(field, middle) < cell)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}
