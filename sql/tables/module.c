#include "sql/tables/module.h"

#include "sql/connection.h"
#include "sql/tables/ordering.h"
#include "sql/tables/search.h"
#include "sql/tables/totals.h"
#include "sql/virtual_table.h"

/* Smaller batches are read cell by cell. */
enum {
    FEWEST_TO_GATHER = 8
};

struct model_table {
    sqlite3_vtab base;
    struct database *database;
    const struct sql_table *table;
    struct string_pool plans; /* each one's bytes; its id is the idxNum */
};

struct model_cursor {
    sqlite3_vtab_cursor base;
    const struct field *fields;
    size_t field_count;
    const uint32_t *rows; /* the batch */
    uint32_t place, count;
    uint64_t gathered;                /* a bit for each field whose `cells` are this batch's */
    int64_t *cells[TABLE_MAX_FIELDS]; /* allocated on first use */
    const char *plan_text; /* its address tells one use of a plan from another, with other literals */
    enum {
        ONE_ROW,
        SCANNED,
        SORTED,
        ADDED_UP
    } source;
    struct search search;
    struct ordering ordering;
    struct totals totals;
    uint32_t scanned[BLOCK_ROWS];
};

static int connect_table(sqlite3 *handle, void *context, int count, const char *const *arguments,
                         sqlite3_vtab **connected, char **message)
{
    struct database *database = context;
    const struct model_table table = {.database = database,
                                      .table = sql_tables_find(database->tables, arguments[0])};
    struct buffer columns = {0};

    (void)count;
    for (size_t i = 0; i < table.table->field_count; i++) {
        const struct field *field = &table.table->fields[i];
        virtual_table_list_column(&columns, bytes_of_text(field->name), field_type(field), field->hidden);
    }
    for (size_t i = 0; i < TOTAL_COLUMNS; i++)
        virtual_table_list_column(&columns, bytes_of_text(total_column_names[i]), SQL_ANY, true);
    return virtual_table_declare(handle, &columns, &table, sizeof table, connected, message);
}

static int disconnect_table(sqlite3_vtab *base)
{
    string_pool_free(&((struct model_table *)base)->plans);
    return virtual_table_free(base);
}

static int best_index(sqlite3_vtab *base, sqlite3_index_info *info)
{
    struct model_table *table = (struct model_table *)base;
    struct plan plan;
    const enum plan_outcome outcome = plan_choose(table->table, info, &plan);

    if (outcome == PLAN_IMPOSSIBLE)
        return virtual_table_fail(base, "rows cannot be added up by those columns");
    table->database->futile_totals += outcome == PLAN_FUTILE;
    info->idxNum = (int)string_intern(&table->plans, bytes_of(&plan, sizeof plan));
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **opened)
{
    struct model_cursor *cursor = memory_allocate(1, sizeof *cursor);

    memset(cursor, 0, offsetof(struct model_cursor, scanned));
    cursor->fields = ((const struct model_table *)base)->table->fields;
    cursor->field_count = ((const struct model_table *)base)->table->field_count;
    *opened = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct model_cursor *cursor = (struct model_cursor *)base;

    for (size_t i = 0; i < TABLE_MAX_FIELDS; i++)
        if (cursor->cells[i])
            free(cursor->cells[i]);
    search_free(&cursor->search);
    ordering_free(&cursor->ordering);
    totals_free(&cursor->totals);
    free(cursor);
    return SQLITE_OK;
}

static int load_batch(struct model_cursor *cursor)
{
    cursor->place = 0;
    cursor->gathered = 0;
    cursor->rows = cursor->scanned;
    if (cursor->source == SORTED)
        cursor->count = ordering_next(&cursor->ordering, &cursor->search.scan, &cursor->rows);
    else
        cursor->count = scan_next(&cursor->search.scan, cursor->scanned);
    return !cursor->count && database_is_cancelled(cursor->search.database) ? SQLITE_INTERRUPT : SQLITE_OK;
}

static int load_totals(struct model_cursor *cursor)
{
    struct search *search = &cursor->search;

    totals_compute(&cursor->totals, search->table, search->plan, &search->scan);
    cursor->rows = cursor->totals.rows.items;
    cursor->count = (uint32_t)cursor->totals.rows.count;
    cursor->place = 0;
    return database_is_cancelled(search->database) ? SQLITE_INTERRUPT : SQLITE_OK;
}

static void adopt_plan(struct model_cursor *cursor, int number, const char *text)
{
    const struct model_table *table = (const struct model_table *)cursor->base.pVtab;
    const struct plan *plan = (const struct plan *)table->plans.texts.items[number - 1].data;

    search_free(&cursor->search);
    search_init(&cursor->search, table->database, table->table, plan);
    cursor->plan_text = text;
    cursor->rows = cursor->scanned;
    cursor->gathered = 0;
    cursor->source = plan->has_totals ? ADDED_UP : plan->is_one_row ? ONE_ROW : SCANNED;
}

static int filter(sqlite3_vtab_cursor *base, int plan_number, const char *plan_text, int count,
                  sqlite3_value **values)
{
    struct model_cursor *cursor = (struct model_cursor *)base;
    struct search *search = &cursor->search;

    (void)count;
    if (plan_text != cursor->plan_text)
        adopt_plan(cursor, plan_number, plan_text);
    if (cursor->source == ONE_ROW) {
        cursor->scanned[0] = search_one_row(search, values);
        cursor->place = 0;
        cursor->count = cursor->scanned[0] != ROW_NONE;
        return SQLITE_OK;
    }
    search_start(search, values);
    if (cursor->source == ADDED_UP) {
        totals_set_grouping(&cursor->totals, search->plan, values + search->plan->condition_count);
        return load_totals(cursor);
    }
    cursor->source =
        ordering_start(&cursor->ordering, search->table, search->plan, &search->scan) ? SORTED : SCANNED;
    return load_batch(cursor);
}

static int next(sqlite3_vtab_cursor *base)
{
    struct model_cursor *cursor = (struct model_cursor *)base;

    if (++cursor->place < cursor->count || cursor->source == ONE_ROW)
        return SQLITE_OK;
    return cursor->source == ADDED_UP ? load_totals(cursor) : load_batch(cursor);
}

static int at_end(sqlite3_vtab_cursor *base)
{
    const struct model_cursor *cursor = (const struct model_cursor *)base;

    return cursor->place >= cursor->count;
}

static __attribute__((noinline)) void give_ungathered(struct model_cursor *cursor, sqlite3_context *context,
                                                      size_t number)
{
    if (number >= cursor->field_count) {
        totals_result(&cursor->totals, cursor->search.table, cursor->place,
                      (enum total_column)(number - cursor->field_count), context);
        return;
    }
    const struct field *field = &cursor->fields[number];

    if (cursor->count < FEWEST_TO_GATHER || cursor->source == ADDED_UP) {
        field_result(field, field_get(field, cursor->rows[cursor->place]), context);
        return;
    }
    if (!cursor->cells[number])
        cursor->cells[number] = memory_allocate(BLOCK_ROWS, sizeof(int64_t));
    field_gather(field, cursor->rows, cursor->count, cursor->cells[number]);
    cursor->gathered |= (uint64_t)1 << number;
    field_result(field, cursor->cells[number][cursor->place], context);
}

static int column(sqlite3_vtab_cursor *base, sqlite3_context *context, int number)
{
    struct model_cursor *cursor = (struct model_cursor *)base;

    if (cursor->gathered >> number & 1)
        field_result(&cursor->fields[number], cursor->cells[number][cursor->place], context);
    else
        give_ungathered(cursor, context, (size_t)number);
    return SQLITE_OK;
}

static int rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    const struct model_cursor *cursor = (const struct model_cursor *)base;

    *id = cursor->rows[cursor->place];
    return SQLITE_OK;
}

int table_modules_register(struct database *database)
{
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = best_index,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = filter,
        .xNext = next,
        .xEof = at_end,
        .xColumn = column,
        .xRowid = rowid,
    };
    int status = SQLITE_OK;

    for (size_t i = 0; i < database->tables->all.count && status == SQLITE_OK; i++)
        status =
            sqlite3_create_module(database->handle, database->tables->all.items[i].name, &module, database);
    return status;
}
