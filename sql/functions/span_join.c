#include "sql/functions/span_join.h"

#include "model/hash.h"
#include "sql/dialect/state.h"
#include "sql/functions/span_source.h"
#include "sql/virtual_table.h"

enum {
    TS,
    DUR,
    PARTITION
};
enum {
    FIRST_ARGUMENT = 3
}; /* after the names of the module, the database and the table */

/* A whole join is costly, so it should be the outermost loop. */
#define COST_OF_ALL 1e8
#define COST_OF_PARTITION 1e6

struct join_table {
    sqlite3_vtab base;
    struct database *database;
    struct span_table sides[SPAN_SIDES];
    bool keeps_gaps[SPAN_SIDES];
    const char *partition; /* or NULL */
    size_t first_column_of[SPAN_SIDES];
    struct arena names;
};

struct join_cursor {
    sqlite3_vtab_cursor base;
    struct span_reader readers[SPAN_SIDES];
    struct span_list spans[SPAN_SIDES];
    struct sql_value partition;
    struct arena partition_text;
    struct piece_list pieces; /* of this partition */
    size_t place;
};

static void free_parts(struct join_table *table)
{
    vector_free(&table->sides[SPAN_LEFT].columns);
    vector_free(&table->sides[SPAN_RIGHT].columns);
    arena_free(&table->names);
}

static bool describe(struct join_table *table, int count, const char *const *arguments, struct error *err)
{
    struct span_table *left = &table->sides[SPAN_LEFT];
    struct span_table *right = &table->sides[SPAN_RIGHT];

    if (count != FIRST_ARGUMENT + SPAN_SIDES)
        return fail_with(err, ERROR_SQL, "it takes two tables");
    if (!span_table_describe(left, table->database, arguments[FIRST_ARGUMENT], &table->names, err) ||
        !span_table_describe(right, table->database, arguments[FIRST_ARGUMENT + 1], &table->names, err))
        return false;
    if (left->partition && right->partition && sqlite3_stricmp(left->partition, right->partition) != 0)
        return fail_with(err, ERROR_SQL, "%s and %s must be partitioned by the same column", left->name,
                         right->name);
    table->partition = left->partition ? left->partition : right->partition;
    table->keeps_gaps[SPAN_LEFT] = sqlite3_stricmp(arguments[0], "span_join") != 0;
    table->keeps_gaps[SPAN_RIGHT] = sqlite3_stricmp(arguments[0], "span_outer_join") == 0;
    table->first_column_of[SPAN_LEFT] = table->partition ? PARTITION + 1 : PARTITION;
    table->first_column_of[SPAN_RIGHT] = table->first_column_of[SPAN_LEFT] + left->columns.count;
    return left->has_dur || right->has_dur ||
           fail_with(err, ERROR_SQL, "neither %s nor %s has a column dur", left->name, right->name);
}

static void list_columns(const struct join_table *table, struct buffer *list)
{
    virtual_table_list_columns(list, SQL_COLUMNS({.name = "ts"}, {.name = "dur"}));
    if (table->partition)
        virtual_table_list_column(list, bytes_of_text(table->partition),
                                  table->sides[!table->sides[SPAN_LEFT].partition].partition_type, false);
    for (size_t side = 0; side < SPAN_SIDES; side++) {
        for (size_t i = 0; i < table->sides[side].columns.count; i++) {
            const struct sql_column *column = &table->sides[side].columns.items[i];
            virtual_table_list_column(list, bytes_of_text(column->name), column->type, false);
        }
    }
}

static int connect_table(sqlite3 *handle, void *database, int count, const char *const *arguments,
                         sqlite3_vtab **connected, char **message)
{
    struct join_table table = {.database = database};
    struct buffer columns = {0};
    struct error err;
    int status = SQLITE_ERROR;

    if (describe(&table, count, arguments, &err)) {
        list_columns(&table, &columns);
        status = virtual_table_declare(handle, &columns, &table, sizeof table, connected, message);
    } else {
        *message = sqlite3_mprintf("%s: %s", arguments[0], err.message);
    }
    if (status != SQLITE_OK)
        free_parts(&table);
    return status;
}

/* Being another function than xConnect keeps the module's own name from being a table. */
static int create_table(sqlite3 *handle, void *database, int count, const char *const *arguments,
                        sqlite3_vtab **connected, char **message)
{
    return connect_table(handle, database, count, arguments, connected, message);
}

static int disconnect_table(sqlite3_vtab *base)
{
    free_parts((struct join_table *)base);
    return virtual_table_free(base);
}

static bool is_in_our_order(const struct join_table *table, const sqlite3_index_info *info)
{
    for (int i = 0; i < info->nOrderBy; i++)
        if (info->aOrderBy[i].desc ||
            info->aOrderBy[i].iColumn != (table->partition && i == 0 ? PARTITION : TS))
            return false;
    return true;
}

/* The plan's text is which columns are used. xFilter's one value, if any, is the partition. */
static int best_index(sqlite3_vtab *base, sqlite3_index_info *info)
{
    const struct join_table *table = (const struct join_table *)base;
    const int equality = table->partition ? virtual_table_find_equality(info, PARTITION, NULL) : -1;

    if (equality >= 0)
        info->aConstraintUsage[equality].argvIndex = 1;
    info->orderByConsumed = is_in_our_order(table, info);
    info->estimatedCost = equality >= 0 ? COST_OF_PARTITION : COST_OF_ALL;
    info->estimatedRows = (sqlite3_int64)(info->estimatedCost / 1000);
    info->idxStr = memory_checked(sqlite3_mprintf("%llx", info->colUsed));
    info->needToFreeIdxStr = true;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **opened)
{
    (void)base;
    *opened = memory_zeroed(1, sizeof(struct join_cursor));
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct join_cursor *cursor = (struct join_cursor *)base;

    for (size_t side = 0; side < SPAN_SIDES; side++) {
        span_reader_close(&cursor->readers[side]);
        vector_free(&cursor->spans[side]);
    }
    vector_free(&cursor->pieces);
    arena_free(&cursor->partition_text);
    free(cursor);
    return SQLITE_OK;
}

/* Moves to the lowest partition that either side has left. False if there is none. */
static bool choose_partition(struct join_cursor *cursor)
{
    struct sql_value lowest = sql_null();

    for (size_t side = 0; side < SPAN_SIDES; side++) {
        const struct span_reader *reader = &cursor->readers[side];

        if (reader->table->partition && reader->has_row &&
            (lowest.type == SQLITE_NULL || sql_value_compare(span_reader_peek(reader), lowest) < 0))
            lowest = span_reader_peek(reader);
    }
    arena_reset(&cursor->partition_text);
    cursor->partition = sql_value_copy(&cursor->partition_text, lowest);
    return lowest.type != SQLITE_NULL;
}

static bool load_sides(struct join_cursor *cursor, bool partitioned, struct error *err)
{
    const struct join_table *table = (const struct join_table *)cursor->base.pVtab;

    for (size_t side = 0; side < SPAN_SIDES; side++)
        if ((table->sides[side].partition != NULL) == partitioned &&
            !span_reader_load(&cursor->readers[side], cursor->partition, &cursor->spans[side],
                              table->database, err))
            return false;
    return true;
}

static bool join_next_partition(struct join_cursor *cursor, struct error *err)
{
    const struct join_table *table = (const struct join_table *)cursor->base.pVtab;

    while (cursor->place >= cursor->pieces.count && choose_partition(cursor)) {
        if (!load_sides(cursor, true, err))
            return false;
        spans_join(cursor->spans, table->keeps_gaps, &cursor->pieces, table->database);
        cursor->place = 0;
    }
    return true;
}

static bool start(struct join_cursor *cursor, uint64_t used_columns, sqlite3_value *partition,
                  struct error *err)
{
    const struct join_table *table = (const struct join_table *)cursor->base.pVtab;

    cursor->place = cursor->pieces.count = 0;
    for (size_t side = 0; side < SPAN_SIDES; side++) {
        /* The shift is signed, as the top bit stands for every later column. */
        const struct span_request request = {
            (uint64_t)((int64_t)used_columns >> MIN_OF(table->first_column_of[side], 63)), partition};

        span_reader_close(&cursor->readers[side]);
        if (!span_reader_open(&cursor->readers[side], &table->sides[side], table->database, request, err))
            return false;
    }
    if (!load_sides(cursor, false, err))
        return false;
    if (!table->partition)
        spans_join(cursor->spans, table->keeps_gaps, &cursor->pieces, table->database);
    return join_next_partition(cursor, err);
}

static int status_of(sqlite3_vtab *base, bool succeeded, const struct error *err)
{
    if (database_is_cancelled(((const struct join_table *)base)->database))
        return SQLITE_INTERRUPT;
    return succeeded ? SQLITE_OK : virtual_table_fail(base, "%s", err->message);
}

static int filter(sqlite3_vtab_cursor *base, int plan, const char *plan_text, int count,
                  sqlite3_value **values)
{
    struct dialect *dialect = ((const struct join_table *)base->pVtab)->database->dialect;
    struct error err;

    (void)plan;
    /* A view can be replaced by one that reads the join that reads it. */
    if (dialect->depth == DIALECT_MAX_DEPTH)
        return virtual_table_fail(base->pVtab, "span joins are nested more than %d deep", DIALECT_MAX_DEPTH);
    dialect->depth++;
    const bool succeeded =
        start((struct join_cursor *)base, strtoull(plan_text, NULL, 16), count ? values[0] : NULL, &err);

    dialect->depth--;
    return status_of(base->pVtab, succeeded, &err);
}

static int next(sqlite3_vtab_cursor *base)
{
    struct join_cursor *cursor = (struct join_cursor *)base;
    struct error err;

    if (++cursor->place < cursor->pieces.count)
        return SQLITE_OK;
    return status_of(base->pVtab, join_next_partition(cursor, &err), &err);
}

static int at_end(sqlite3_vtab_cursor *base)
{
    const struct join_cursor *cursor = (const struct join_cursor *)base;

    return cursor->place >= cursor->pieces.count;
}

static struct sql_value column_value(const struct join_cursor *cursor, size_t number)
{
    const struct join_table *table = (const struct join_table *)cursor->base.pVtab;
    const struct span_piece *piece = &cursor->pieces.items[cursor->place];
    const enum span_side side = number < table->first_column_of[SPAN_RIGHT] ? SPAN_LEFT : SPAN_RIGHT;
    const struct span_reader *reader = &cursor->readers[side];

    if (number < table->first_column_of[SPAN_LEFT])
        return number == PARTITION ? cursor->partition : sql_integer(number == TS ? piece->ts : piece->dur);
    if (piece->of[side] == SPAN_NONE)
        return sql_null();
    return reader->values.items[piece->of[side] * reader->width +
                                (size_t)reader->place_of[number - table->first_column_of[side]]];
}

static int column(sqlite3_vtab_cursor *base, sqlite3_context *context, int number)
{
    sql_result(context, column_value((const struct join_cursor *)base, (size_t)number), SQLITE_TRANSIENT);
    return SQLITE_OK;
}

/* SQLite may run each branch of an OR alone and merge them by this, so it must not depend on the plan. */
static int rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    const struct join_cursor *cursor = (const struct join_cursor *)base;
    const struct sql_value partition = cursor->partition;
    const bool has_bytes = partition.type == SQLITE_TEXT || partition.type == SQLITE_BLOB;

    *id = (int64_t)(hash_bytes(has_bytes ? partition.text : bytes_of(&partition.integer, sizeof(int64_t))) +
                    cursor->place);
    return SQLITE_OK;
}

int span_join_register(struct database *database)
{
    static const char *const names[] = {"span_join", "span_left_join", "span_outer_join"};
    static const sqlite3_module module = {
        .xCreate = create_table,
        .xConnect = connect_table,
        .xBestIndex = best_index,
        .xDisconnect = disconnect_table,
        .xDestroy = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = filter,
        .xNext = next,
        .xEof = at_end,
        .xColumn = column,
        .xRowid = rowid,
    };
    int status = SQLITE_OK;

    for (size_t i = 0; i < COUNT_OF(names) && status == SQLITE_OK; i++)
        status = sqlite3_create_module(database->handle, names[i], &module, database);
    return status;
}
