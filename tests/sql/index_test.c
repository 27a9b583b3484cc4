#include <pthread.h>

#include "sql/tables/index.h"
#include "tests/sql/random_tables.h"

static void index_lists_rows_by_key(void **state)
{
    const struct slice_table *slices = &database_trace(*state)->slice;
    const struct column *columns[] = {&slices->track_id, &slices->thread_dur, &slices->thread_ts};

    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const struct row_index *index = database_index(*state, columns[i]);

        for (uint32_t row = 0; row < slices->rows; row++) {
            const int64_t key = column_get(columns[i], row);
            const struct row_list list = row_index_find(index, key);

            if (key == CELL_NULL) {
                assert_int_equal(list.count, 0);
                continue;
            }
            assert_int_equal(list.rows[row_list_count_below(list, row)], row);
            assert_true(column_get(columns[i], list.rows[0]) == key &&
                        column_get(columns[i], list.rows[list.count - 1]) == key);
        }
        assert_int_equal(row_index_find(index, 12345).count, 0);
    }
}

static void *count_children(void *database)
{
    return answer_of(
        database, "SELECT count(*) FROM slice p CROSS JOIN slice c ON c.parent_id = p.id WHERE p.depth = 5");
}

static void siblings_share_indexes_between_threads(void **state)
{
    void *first = open_large();
    struct error err;
    struct database *second = database_open_sibling(first, &err);
    const struct column *parents = &database_trace(first)->slice.parent_id;
    pthread_t thread;
    void *theirs;

    (void)state;
    assert_int_equal(pthread_create(&thread, NULL, count_children, second), 0);
    char *ours = count_children(first);
    pthread_join(thread, &theirs);
    assert_string_equal(ours, theirs);
    assert_ptr_equal(database_index(first, parents), database_index(second, parents));
    free(ours);
    free(theirs);
    database_close(second);
    close_with_trace(&first);
}

static void cancel_now(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count, (void)arguments;
    database_cancel(sqlite3_user_data(context));
    sqlite3_result_int(context, 1);
}

static void cancelling_stops_every_kind_of_work(void **state)
{
    static const char *const queries[] = {
        "SELECT count(*) FROM slice WHERE dur = (SELECT cancel())",
        "SELECT id FROM slice WHERE dur > (SELECT cancel()) ORDER BY name",
        "SELECT count(*) FROM slice WHERE thread_dur IN (SELECT cancel())",
        "SELECT * FROM descendant_slice((SELECT cancel()))",
        "WITH RECURSIVE n(i) AS (SELECT cancel() UNION ALL SELECT i FROM n) SELECT count(*) FROM n",
    };
    void *database = open_large();

    (void)state;
    sqlite3_create_function(database_handle(database), "cancel", 0, SQLITE_UTF8, database, cancel_now, NULL,
                            NULL);
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        assert_answer(database, queries[i], "error: cancelled");
        assert_null(database_index(database, &database_trace(database)->slice.thread_dur));
        database_resume(database);
    }
    assert_same_answer(database, "SELECT count(*) FROM descendant_slice(100) WHERE parent_id = 100",
                       "SELECT count(*) FROM slice WHERE +parent_id = 100");
    close_with_trace(&database);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(index_lists_rows_by_key),
        cmocka_unit_test(siblings_share_indexes_between_threads),
        cmocka_unit_test(cancelling_stops_every_kind_of_work),
    };

    return cmocka_run_group_tests(tests, set_up_random_tables, close_with_trace);
}
