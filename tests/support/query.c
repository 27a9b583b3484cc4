#include "tests/support/query.h"

#include <inttypes.h>

#include "importers/load.h"
#include "sql/database.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

enum {
    LARGEST_SEED = 32768
};

static const struct load_options default_options;

void save_as_seed(const char *kind, struct bytes input)
{
    const char *folder = getenv("SAVE_INPUTS_IN");

    if (!folder || !input.size || input.size > LARGEST_SEED)
        return;
    char *path = memory_printf("%s/%s/%016" PRIx64, folder, kind, hash_bytes(input));

    test_write_file(path, input);
    free(path);
}

static struct trace *loaded(struct trace *trace, const struct error *err)
{
    if (!trace)
        fail_msg("loading failed: %s", err->message);
    return trace;
}

struct trace *test_load(struct bytes stored)
{
    struct error err = {0};

    save_as_seed("traces", stored);
    return loaded(load_bytes(stored, &default_options, &err), &err);
}

struct trace *test_load_file(const char *path)
{
    struct error err = {0};
    return loaded(load_file(path, &default_options, &err), &err);
}

void assert_load_fails(struct bytes stored, const char *expected)
{
    struct error err = {0};

    save_as_seed("traces", stored);
    assert_null(load_bytes(stored, &default_options, &err));
    assert_contains(err.message, expected);
}

static void add_rows(struct buffer *rows, sqlite3_stmt *statement)
{
    int status;

    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int i = 0; i < sqlite3_column_count(statement); i++) {
            const unsigned char *text = sqlite3_column_text(statement, i);
            buffer_printf(rows, "%s%s", i ? "|" : "", text ? (const char *)text : "NULL");
        }
        buffer_add_byte(rows, '\n');
    }
    if (status != SQLITE_DONE)
        fail_msg("%s: %s", sqlite3_sql(statement), sqlite3_errmsg(sqlite3_db_handle(statement)));
}

char *test_query(const struct trace *trace, const char *sql)
{
    struct error err = {0};
    struct buffer rows = {0};
    struct database *database = database_open(trace, &err);
    sqlite3_stmt *statement = NULL;

    save_as_seed("sql", bytes_of_text(sql));
    while (database && database_prepare(database, &sql, &statement, &err) && statement) {
        add_rows(&rows, statement);
        sqlite3_finalize(statement);
    }
    if (err.kind)
        fail_msg("%s", err.message);
    database_close(database);
    rows.size -= rows.size > 0;
    buffer_text(&rows);
    return (char *)rows.data;
}
