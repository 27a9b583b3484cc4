#include "sql/tables/module.h"

#include "sql/connection.h"
#include "sql/tables/ordering.h"
#include "sql/tables/search.h"
#include "sql/virtual_table.h"

/* Smaller batches are read cell by cell. */
enum {
    FEWEST_TO_GATHER = 8
};

struct model_table {
    sqlite3_vtab base;
    const struct database *database;
    const struct sql_table *table;
    struct string_pool plans; /* each one's bytes; its id is the idxNum */
};

struct model_cursor {
    sqlite3_vtab_cursor base;
    const struct field *fields;
    const uint32_t *rows; /* the batch */
    uint32_t place, count;
    uint64_t gathered;                /* a bit for each field whose `cells` are this batch's */
    int64_t *cells[TABLE_MAX_FIELDS]; /* allocated on first use */
    const char *plan_text; /* its address tells one use of a plan from another, with other literals */
    enum {
        ONE_ROW,
        SCANNED,
        SORTED
    } source;
    struct search search;
    struct ordering ordering;
    uint32_t scanned[BLOCK_ROWS];
};

static int connect_table(sqlite3 *handle, void *context, int count, const char *const *arguments,
                         sqlite3_vtab **connected, char **message)
{
    const struct database *database = context;
    const struct model_table table = {.database = database,
                                      .table = sql_tables_find(database->tables, arguments[0])};
    struct buffer columns = {0};

    (void)count;
    for (size_t i = 0; i < table.table->field_count; i++) {
        const struct field *field = &table.table->fields[i];
        virtual_table_list_column(&columns, bytes_of_text(field->name), field_type(field), field->hidden);
    }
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

    plan_choose(table->table, info, &plan);
    info->idxNum = (int)string_intern(&table->plans, bytes_of(&plan, sizeof plan));
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **opened)
{
    struct model_cursor *cursor = memory_allocate(1, sizeof *cursor);

    memset(cursor, 0, offsetof(struct model_cursor, scanned));
    cursor->fields = ((const struct model_table *)base)->table->fields;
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

static void adopt_plan(struct model_cursor *cursor, int number, const char *text)
{
    const struct model_table *table = (const struct model_table *)cursor->base.pVtab;
    const struct plan *plan = (const struct plan *)string_get(&table->plans, (string_id)number).data;

    search_free(&cursor->search);
    search_init(&cursor->search, table->database, table->table, plan);
    cursor->plan_text = text;
    cursor->rows = cursor->scanned;
    cursor->gathered = 0;
    cursor->source = plan->is_one_row ? ONE_ROW : SCANNED;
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
    cursor->source =
        ordering_start(&cursor->ordering, search->table, search->plan, &search->scan) ? SORTED : SCANNED;
    return load_batch(cursor);
}

static int next(sqlite3_vtab_cursor *base)
{
    struct model_cursor *cursor = (struct model_cursor *)base;

    return ++cursor->place < cursor->count || cursor->source == ONE_ROW ? SQLITE_OK : load_batch(cursor);
}

static int at_end(sqlite3_vtab_cursor *base)
{
    const struct model_cursor *cursor = (const struct model_cursor *)base;

    return cursor->place >= cursor->count;
}

static __attribute__((noinline)) int64_t read_cell(struct model_cursor *cursor, int number)
{
    const struct field *field = &cursor->fields[number];

    if (cursor->count < FEWEST_TO_GATHER)
        return field_get(field, cursor->rows[cursor->place]);
    if (!cursor->cells[number])
        cursor->cells[number] = memory_allocate(BLOCK_ROWS, sizeof(int64_t));
    field_gather(field, cursor->rows, cursor->count, cursor->cells[number]);
    cursor->gathered |= (uint64_t)1 << number;
    return cursor->cells[number][cursor->place];
}

static int column(sqlite3_vtab_cursor *base, sqlite3_context *context, int number)
{
    struct model_cursor *cursor = (struct model_cursor *)base;
    const int64_t cell =
        cursor->gathered >> number & 1 ? cursor->cells[number][cursor->place] : read_cell(cursor, number);

    field_result(&cursor->fields[number], cell, context);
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
        status = sqlite3_create_module(database->handle, database->tables->all.items[i].info->name, &module,
                                       database);
    return status;
}
