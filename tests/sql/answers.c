#include "tests/sql/answers.h"

#include "tests/support/query.h"

static bool add_rows(struct buffer *rows, sqlite3_stmt *statement)
{
    int status;

    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int i = 0; i < sqlite3_column_count(statement); i++) {
            const char *text = (const char *)sqlite3_column_text(statement, i);

            buffer_add_text(rows, text ? text : "NULL");
            buffer_add_byte(rows, i + 1 < sqlite3_column_count(statement) ? '|' : '\n');
        }
    }
    return status == SQLITE_DONE;
}

char *answer_of(struct database *database, const char *sql)
{
    struct buffer rows = {0};
    struct error err = {0};
    sqlite3_stmt *statement;
    char *answer = NULL;

    save_as_seed("sql", bytes_of_text(sql));
    for (const char *rest = sql; !answer; sqlite3_finalize(statement)) {
        if (!database_prepare(database, &rest, &statement, &err))
            answer = memory_printf("error at %d: %s", (int)(rest - sql + err.offset), err.message);
        else if (!statement)
            answer = memory_copy_text(bytes_take(buffer_bytes(&rows), rows.size - 1));
        else if (!add_rows(&rows, statement) && !database_fail(database, &err))
            answer = memory_printf("error: %s", err.message);
    }
    buffer_free(&rows);
    return answer;
}

void assert_same_answer(struct database *database, const char *sql, const char *plain_sql)
{
    char *answer = answer_of(database, sql);
    char *plain = answer_of(database, plain_sql);

    if (strcmp(answer, plain) != 0 || strncmp(answer, "error", strlen("error")) == 0)
        fail_msg("%s\ngave\n%.200s\nand not\n%.200s", sql, answer, plain);
    free(answer);
    free(plain);
}

static struct database *open_frozen(const struct trace *trace)
{
    struct error err = {0};
    struct database *database = database_open(trace, &err);

    assert_string_equal(err.message, "");
    return database;
}

struct database *open_with_trace(struct trace *trace)
{
    trace_freeze(trace);
    return open_frozen(trace);
}

struct database *open_example(void)
{
    return open_frozen(test_load_file("examples/lock-stall.pftrace"));
}

int set_up_empty(void **state)
{
    *state = open_with_trace(trace_new());
    return 0;
}

int close_with_trace(void **state)
{
    struct trace *trace = (struct trace *)database_trace(*state);

    database_close(*state);
    trace_free(trace);
    return 0;
}
