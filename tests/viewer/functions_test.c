/* The timeline's SQL functions against ordinary SQL over the same trace. */
#include "sql/database.h"
#include "tests/support/query.h"
#include "tests/support/test.h"

/* 40 cells of 3 ms, around the example's stall. */
#define START "6420000000"
#define CELLS START ", 3000000, 40"
#define NUMBERS "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 39) "
#define FROM_TS "(" START " + i * 3000000)"
#define TIME_IN_CELL "max(min(s.ts + s.dur, " FROM_TS " + 3000000) - max(s.ts, " FROM_TS "), 0)"
#define NEARBY "s.ts < " START " + 120000000 AND s.ts + s.dur > " START

static int load_example(void **state)
{
    *state = test_load_file("examples/lock-stall.pftrace");
    return 0;
}

static int free_example(void **state)
{
    trace_free(*state);
    return 0;
}

static void assert_same_rows(const struct trace *trace, const char *sql, const char *plain_sql)
{
    char *expected = test_query(trace, plain_sql);

    assert_true(strlen(expected) > 0);
    assert_query(trace, sql, expected);
    free(expected);
}

/* `spans` gives key, line, ts and dur for each span of the source. */
static void assert_same_time(const struct trace *trace, const char *source, const char *column,
                             const char *spans)
{
    char *sql = memory_printf(
        NUMBERS "SELECT key, l.line, i, c.%s FROM (SELECT DISTINCT key, line FROM (%s)) l "
                "CROSS JOIN timeline_cells('%s', key, l.line, " CELLS ") c "
                "CROSS JOIN n ON i BETWEEN cell AND cell + width - 1 WHERE c.%s > 0 ORDER BY 1, 2, 3",
        column, spans, source, column);
    char *plain = memory_printf(NUMBERS "SELECT key, line, i, sum(" TIME_IN_CELL
                                        ") AS time FROM (%s) s CROSS JOIN n WHERE " NEARBY
                                        " GROUP BY 1, 2, 3 HAVING time > 0",
                                spans);

    assert_same_rows(trace, sql, plain);
    free(sql);
    free(plain);
}

#define STATES "SELECT utid AS key, 0 AS line, ts, dur FROM thread_state WHERE dur >= 0 AND "
#define STAYS ", 0 AS line, ts, dur FROM sched JOIN timeline_thread USING (utid) JOIN thread USING (utid)"

static void cells_add_up_as_the_tables_do(void **state)
{
    assert_same_time(*state, "state", "busy", STATES "state = 'Running'");
    assert_same_time(*state, "state", "runnable", STATES "state IN ('R', 'R+')");
    assert_same_time(*state, "state", "blocked", STATES "state = 'D'");
    assert_same_time(*state, "cpu", "busy", "SELECT cpu AS key" STAYS);
    assert_same_time(*state, "machine", "busy", "SELECT 0 AS key" STAYS);
    assert_same_time(*state, "process", "busy", "SELECT upid AS key" STAYS);
    assert_same_time(*state, "kernel", "busy", "SELECT 0 AS key" STAYS " WHERE is_kernel");
    assert_same_time(*state, "slice", "busy",
                     "SELECT track_group_id AS key, first_line + depth AS line, ts, dur "
                     "FROM slice s CROSS JOIN track t ON t.id = s.track_id CROSS JOIN timeline_track(t.id)");
}

static void facts_agree_with_the_tables(void **state)
{
#define DRAWN_DUR "sum(iif(dur < 0, trace_end() - ts, dur)) FROM sched WHERE utid > 0 GROUP BY 1"
    assert_same_rows(*state, "SELECT utid, busy FROM timeline_thread WHERE busy > 0",
                     "SELECT utid, " DRAWN_DUR);
    assert_same_rows(*state, "SELECT cpu, busy FROM timeline_cpu", "SELECT cpu, " DRAWN_DUR);
    assert_same_rows(
        *state, "SELECT id, lowest, highest FROM track, timeline_track(id) WHERE lowest NOT NULL ORDER BY 1",
        "SELECT track_id, min(value), max(value) FROM counter GROUP BY 1");
    assert_query(*state,
                 "SELECT name, is_kernel FROM timeline_thread JOIN thread USING (utid) "
                 "WHERE name IN ('journal', 'kthreadd', 'jbd2/vda-8') ORDER BY 1",
                 "jbd2/vda-8|1\njournal|0\nkthreadd|1");
}

static void search_finds_what_like_does(void **state)
{
    assert_same_rows(
        *state, "SELECT matches, slice_id FROM timeline_search('AD ST', 0), timeline_match('AD ST', 3)",
        "SELECT count(*), (SELECT id FROM slice WHERE name LIKE '%ad st%' ORDER BY id LIMIT 1 OFFSET 3) "
        "FROM slice WHERE name LIKE '%ad st%'");
    assert_query(*state, "SELECT * FROM timeline_search('', 1) a, timeline_search('no such thing', 1) b",
                 "0|NULL|0|NULL");
}

static void search_goes_through_names_and_ids_then_args(void **state)
{
    struct trace *trace = test_load(BYTES_LITERAL(
        "[{\"ph\":\"X\",\"ts\":1,\"dur\":1,\"name\":\"a\",\"args\":{\"url\":\"/Cart/7\",\"n\":2,\"r\":0.5}},"
        "{\"ph\":\"X\",\"ts\":3,\"dur\":1,\"name\":\"carts\"},{\"ph\":\"X\",\"ts\":5,\"dur\":1,\"name\":\"cart\"}]"));

    (void)state;
    assert_query(trace, "SELECT * FROM timeline_search('cart', 0); SELECT * FROM timeline_search('cart', 1)",
                 "2|1\n3|1");
    assert_query(trace, "SELECT slice_id FROM (VALUES (0), (1), (2), (3)), timeline_match('cart', column1)",
                 "1\n2\n0");
    assert_query(trace, "SELECT slice_id FROM (VALUES (0), (1)), timeline_match('0x2', column1)", "2\n0");
    assert_query(trace, "SELECT matches FROM timeline_search('0.5', 1)", "1");
    trace_free(trace);
}

static void without_scheduling_work_is_the_outermost_slices_that_ended(void **state)
{
    struct trace *trace = test_load(BYTES_LITERAL(
        "[{\"ph\":\"B\",\"tid\":1,\"ts\":0,\"name\":\"loop\"},{\"ph\":\"X\",\"tid\":1,\"ts\":1,\"dur\":5,\"name\":\"task\"},"
        "{\"ph\":\"X\",\"tid\":1,\"ts\":2,\"dur\":2,\"name\":\"step\"},{\"ph\":\"X\",\"tid\":2,\"ts\":4,\"dur\":9,\"name\":\"b\"}]"));

    (void)state;
    assert_query(trace, "SELECT busy FROM timeline_thread WHERE busy > 0", "5000\n9000");
    assert_query(trace, "SELECT busy FROM timeline_cells('machine', 0, 0, 0, 5000, 3)", "5000\n6000\n3000");
    trace_free(trace);
}

static void a_state_of_unknown_length_stops_at_the_next(void **state)
{
    struct trace *trace = trace_new();
    struct thread_state_table *table = &trace->thread_state;
    static const int64_t rows[][3] = {{100, -1, 0}, {120, -1, 1}, {150, 10, 0}, {160, -1, 0}, {170, 30, 2}};

    (void)state;
    trace->thread.rows = 3;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const uint32_t row = row_add(&table->rows);

        column_set(&table->ts, row, rows[i][0]);
        column_set(&table->dur, row, rows[i][1]);
        column_set(&table->utid, row, rows[i][2]);
        column_set_string(&table->state, row, string_intern_text(&trace->strings, i == 2 ? "S" : "D"));
    }
    trace_freeze(trace);
    assert_query(trace, "SELECT d.dur FROM thread_state s, timeline_span('state', s.id) d",
                 "50\n80\n10\n40\n30");
    assert_query(trace, "SELECT blocked, sleeping FROM timeline_cells('state', 0, 0, 0, 1000, 1)", "90|10");
    trace_free(trace);
}

static void any_arguments_give_rows_or_an_error(void **state)
{
    static const char *const refused[] = {
        "SELECT * FROM timeline_cells('nonsense', 0, 0, 0, 1, 1)",
        "SELECT * FROM timeline_cells('cpu', 0, 0, 0, 1, 1000000000000)",
        "SELECT * FROM timeline_cells('cpu', 0, 0, 9223372036854775800, 100, 1)",
        "SELECT * FROM _timeline_keep(0, 'text')",
    };
    struct error err = {0};
    struct database *database = database_open(*state, &err);

    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(database_execute(database, refused[i], &err));
    database_close(database);
    assert_query(
        *state,
        "SELECT * FROM timeline_cells('slice', 99999, 0, 0, 1, 1); SELECT * FROM timeline_cells('cpu', -1, 0, 0, 1, 1);"
        "SELECT * FROM timeline_cells('kept', 0, 0, 0, 1, 1); SELECT * FROM timeline_cells('cpu', 0, 0, 0, 0, 5);"
        "SELECT * FROM timeline_span('state', -1); SELECT * FROM timeline_track(-1);"
        "SELECT * FROM timeline_cells('cpu', 0, 0, -9223372036854775808, 1, 3)",
        "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_add_up_as_the_tables_do),
        cmocka_unit_test(facts_agree_with_the_tables),
        cmocka_unit_test(search_finds_what_like_does),
        cmocka_unit_test(search_goes_through_names_and_ids_then_args),
        cmocka_unit_test(without_scheduling_work_is_the_outermost_slices_that_ended),
        cmocka_unit_test(a_state_of_unknown_length_stops_at_the_next),
        cmocka_unit_test(any_arguments_give_rows_or_an_error),
    };

    return cmocka_run_group_tests(tests, load_example, free_example);
}
