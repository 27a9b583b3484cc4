#include "sql/functions/span_source.h"

#include "sql/dialect/tokens.h"
#include "sql/virtual_table.h"

enum {
    TS,
    DUR,
    PARTITION,
    FIRST_VALUE
};
enum {
    LAST_USED_BIT = 63
};

static bool parse_argument(struct span_table *table, const char *argument, struct arena *arena,
                           struct error *err)
{
    struct bytes rest = bytes_of_text(argument);

    table->name = (const char *)arena_copy(arena, token_name(token_take(&rest))).data;
    if (token_accept(&rest, "PARTITIONED"))
        table->partition = (const char *)arena_copy(arena, token_name(token_take(&rest))).data;
    return token_peek(rest).kind == TOKEN_END ||
           fail_with(err, ERROR_SQL, "expected \"table\" or \"table PARTITIONED column\", not \"%s\"",
                     argument);
}

static bool prepare(struct database *database, struct buffer *sql, sqlite3_stmt **statement,
                    struct error *err)
{
    const char *text = buffer_text(sql);
    const bool succeeded = database_prepare(database, &text, statement, err);

    buffer_free(sql);
    return succeeded;
}

static bool sort_out_columns(struct span_table *table, sqlite3_stmt *statement, struct arena *arena,
                             struct error *err)
{
    bool has_ts = false;
    bool has_partition = !table->partition;

    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        const char *name = memory_checked((void *)sqlite3_column_name(statement, i));
        const enum sql_type type = sql_type_named(sqlite3_column_decltype(statement, i));

        if (sqlite3_stricmp(name, "ts") == 0) {
            has_ts = true;
        } else if (sqlite3_stricmp(name, "dur") == 0) {
            table->has_dur = true;
        } else if (sqlite3_stricmp(name, table->partition) == 0) {
            has_partition = true;
            table->partition_type = type;
        } else {
            const char *copy = (const char *)arena_copy(arena, bytes_of_text(name)).data;
            vector_push(&table->columns, (struct sql_column){.name = copy, .type = type});
        }
    }
    if (!has_partition)
        return fail_with(err, ERROR_SQL, "%s has no column %s to be partitioned by", table->name,
                         table->partition);
    return has_ts || fail_with(err, ERROR_SQL, "%s has no column ts", table->name);
}

bool span_table_describe(struct span_table *table, struct database *database, const char *argument,
                         struct arena *arena, struct error *err)
{
    struct buffer sql = {0};
    sqlite3_stmt *statement;

    if (!parse_argument(table, argument, arena, err))
        return false;
    buffer_add_text(&sql, "SELECT * FROM ");
    sql_add_identifier(&sql, bytes_of_text(table->name));
    if (!prepare(database, &sql, &statement, err))
        return false;
    const bool succeeded = sort_out_columns(table, statement, arena, err);

    sqlite3_finalize(statement);
    return succeeded;
}

static void write_query(struct span_reader *reader, struct span_request request, struct buffer *sql)
{
    const struct span_table *table = reader->table;
    struct buffer partition = {0};

    if (table->partition)
        sql_add_identifier(&partition, bytes_of_text(table->partition));
    buffer_printf(sql, "SELECT ts, %s, %s", table->has_dur ? "dur" : "0",
                  table->partition ? buffer_text(&partition) : "0");
    for (size_t i = 0; i < table->columns.count; i++) {
        if (!(request.used_columns >> MIN_OF(i, LAST_USED_BIT) & 1))
            continue;
        reader->place_of[i] = (int)reader->width++;
        buffer_add_text(sql, ", span.");
        sql_add_identifier(sql, bytes_of_text(table->columns.items[i].name));
    }
    buffer_add_text(sql, " FROM ");
    sql_add_identifier(sql, bytes_of_text(table->name));
    buffer_add_text(sql, " AS span WHERE ts IS NOT NULL");
    if (table->partition)
        buffer_printf(sql, " AND %s %s ORDER BY 3%s, 1", buffer_text(&partition),
                      request.partition ? "= ?" : "IS NOT NULL",
                      table->partition_type == SQL_INTEGER ? "" : " COLLATE BINARY");
    else
        buffer_add_text(sql, " ORDER BY 1");
    buffer_free(&partition);
}

static bool step(struct span_reader *reader, struct database *database, struct error *err)
{
    const int status = sqlite3_step(reader->statement);

    reader->has_row = status == SQLITE_ROW;
    return reader->has_row || status == SQLITE_DONE || database_fail(database, err);
}

bool span_reader_open(struct span_reader *reader, const struct span_table *table, struct database *database,
                      struct span_request request, struct error *err)
{
    struct buffer sql = {0};

    *reader =
        (struct span_reader){.table = table, .place_of = memory_zeroed(table->columns.count, sizeof(int))};
    write_query(reader, request, &sql);
    if (!prepare(database, &sql, &reader->statement, err))
        return false;
    if (table->partition && request.partition)
        sqlite3_bind_value(reader->statement, 1, request.partition);
    return step(reader, database, err);
}

struct sql_value span_reader_peek(const struct span_reader *reader)
{
    return sql_value_of_column(reader->statement, PARTITION);
}

bool span_reader_load(struct span_reader *reader, struct sql_value partition, struct span_list *spans,
                      struct database *database, struct error *err)
{
    sqlite3_stmt *statement = reader->statement;

    spans->count = reader->values.count = 0;
    arena_reset(&reader->texts);
    while (reader->has_row) {
        const int order =
            reader->table->partition ? sql_value_compare(span_reader_peek(reader), partition) : 0;

        if (order > 0)
            break;
        if (order == 0) {
            span_list_add(spans, sqlite3_column_int64(statement, TS), sqlite3_column_int64(statement, DUR));
            for (size_t i = 0; i < reader->width; i++)
                vector_push(
                    &reader->values,
                    sql_value_copy(&reader->texts, sql_value_of_column(statement, FIRST_VALUE + (int)i)));
        }
        if (!step(reader, database, err))
            return false;
    }
    return true;
}

void span_reader_close(struct span_reader *reader)
{
    sqlite3_finalize(reader->statement);
    free(reader->place_of);
    vector_free(&reader->values);
    arena_free(&reader->texts);
    *reader = (struct span_reader){0};
}
