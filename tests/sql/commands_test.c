/* tracetty query and tracetty export, as a user runs them. */
#include <sqlite3.h>
#include <sys/stat.h>

#include "tests/support/run.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#define EXAMPLE "examples/lock-stall.pftrace"
#define QUERY "\"$TRACETTY\" query " EXAMPLE " "

static void assert_prints(struct run_result result, const char *expected)
{
    assert_string_equal(result.out, expected);
    assert_int_equal(result.status, 0);
    run_result_free(&result);
}

static struct run_result query_as(const char *format, const char *sql)
{
    return RUN_TRACETTY("query", EXAMPLE, sql, "--format", format);
}

static void sql_comes_from_anywhere(void **state)
{
    const char *file = scratch_write("q.sql", BYTES_LITERAL("\xEF\xBB\xBF-- two\r\nSELECT 2 n;\r\n"));

    (void)state;
    assert_prints(RUN_TRACETTY("query", EXAMPLE, "SELECT 1 n; CREATE TABLE t(x); SELECT x FROM t"),
                  "n\n1\n\nx\n");
    assert_prints(RUN_TRACETTY("query", "-f", file, EXAMPLE), "n\n2\n");
    assert_prints(run_shell("echo 'SELECT 3 n' | " QUERY), "n\n3\n");
    assert_prints(
        run_shell("\"$TRACETTY\" query - 'SELECT tid FROM thread WHERE name = \"journal\"' < " EXAMPLE),
        "tid\n167\n");
    assert_run_fails(RUN_TRACETTY("query", EXAMPLE, "SELECT 1", "-f", file), 2, "not both");
    assert_run_fails(RUN_TRACETTY("query", "-"), 2, "cannot both come from standard input");
    assert_run_fails(RUN_TRACETTY("query", EXAMPLE, "-f", "absent.sql"), 1, "cannot read absent.sql");
    assert_run_fails(RUN_TRACETTY("query", EXAMPLE, "-f", EXAMPLE), 1, "is not SQL");
    assert_run_fails(RUN_TRACETTY("query", EXAMPLE, "SELECT 1", "--timing"), 0, " ms\nstatement 1: ");
}

static void errors_point_at_their_place(void **state)
{
    (void)state;
    assert_run_fails(RUN_TRACETTY("query", EXAMPLE, "SELECT 1;\n\tSELECT '世', nme\nFROM slice"), 1,
                     "line 2: no such column: nme\n     SELECT '世', nme\n                  ^\n");
    assert_run_fails(RUN_TRACETTY("query", EXAMPLE, "SELECT sum(9223372036854775807) FROM slice"), 1,
                     "integer overflow");
}

static void json_lines_are_exact(void **state)
{
    (void)state;
    assert_prints(
        query_as("jsonl", "SELECT 9223372036854775807 i, 0.1 + 0.2 r, 3.0 w, -1e999 inf, NULL n, x'00ff' b"),
        "{\"i\":9223372036854775807,\"r\":0.30000000000000004,\"w\":3.0,\"inf\":-1e999,\"n\":null,\"b\":\"00ff\"}\n");
    assert_prints(
        query_as("jsonl",
                 "SELECT 'é\"\\' || char(10, 9, 27, 127, 155, 8238) || CAST(x'00ff' AS TEXT) AS \"a\"\"\""),
        "{\"a\\\"\":\"é\\\"\\\\\\n\\t\\u001b\\u007f\\u009b\\u202e\\u0000\\ufffd\"}\n");
}

static void csv_is_safe_in_a_spreadsheet(void **state)
{
    (void)state;
    assert_prints(query_as("csv", "SELECT '=1+1' \"@a\", -5 b, '-5' c, ' +x' d, char(9) || 'x' e, 'a;=b' f"),
                  "'@a,b,c,d,e,f\n'=1+1,-5,'-5,\"' +x\",\"'\tx\",\"a;=b\"\n");
    assert_prints(
        query_as("csv", "SELECT 'a,\"b\"' || char(10) a, '' b, NULL c, char(27) || '[2J' d; SELECT NULL n"),
        "a,b,c,d\n\"a,\"\"b\"\"\n\",\"\",,\"␛[2J\"\n\nn\n\"\"\n");
}

static void tables_are_aligned(void **state)
{
    (void)state;
    assert_prints(
        query_as("table", "SELECT '世界' name, 5 n, 'x' last UNION ALL SELECT char(27), 1000, NULL"),
        "name     n  last\n----  ----  ----\n世界     5  x\n␛     1000  NULL\n");
    assert_prints(
        run_shell(QUERY
                  "--format table \"WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1002)"
                  " SELECT iif(i < 1002, 'a', 'never cut') t, 0 z FROM n\" | tail -n 2"),
        "a  0\nnever cut  0\n");
}

static void output_that_cannot_be_written_ends_the_query(void **state)
{
    (void)state;
    struct run_result result = run_shell(
        "trap '' PIPE; (" QUERY "'WITH n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n';"
        " echo status $? >&2) | head -n 1");

    assert_null(strstr(result.err, "cannot write"));
    assert_run_fails(result, 0, "status 0");
    assert_run_fails(run_shell(QUERY "'SELECT * FROM sched' > /dev/full"), 1,
                     "cannot write the output: No space left");
}

static void packages_are_added(void **state)
{
    char *renamed = memory_printf("%s@shop", scratch_path("mine"));

    (void)state;
    mkdir(scratch_path("mine"), 0700);
    scratch_write("mine/a.sql", BYTES_LITERAL("CREATE VIEW IF NOT EXISTS a AS SELECT 7 n"));
    assert_prints(
        RUN_TRACETTY("query", EXAMPLE, "--add-sql-package", scratch_path("mine"), "--add-sql-package",
                     renamed,
                     "INCLUDE PERFETTO MODULE mine.a; INCLUDE PERFETTO MODULE shop.a; SELECT n FROM a"),
        "n\n7\n");
    assert_run_fails(RUN_TRACETTY("query", EXAMPLE, "--add-sql-package", "absent", "SELECT 1"), 1,
                     "cannot read absent");
    free(renamed);
}

static int add_row(void *rows, int count, char **values, char **names)
{
    (void)names;
    for (int i = 0; i < count; i++)
        buffer_printf(rows, "%s%s", values[i], i + 1 < count ? "," : "\n");
    return 0;
}

static void an_export_reads_without_us(void **state)
{
    static const char sql[] =
        "SELECT (SELECT count(*) FROM raw JOIN args USING (arg_set_id)) a, (SELECT sum(ts_end - ts) FROM sched) b,"
        " (SELECT count(*) FROM counters) c, (SELECT max(dur) FROM slice JOIN thread_track t ON t.id = track_id) d,"
        " (SELECT sum(e.id * (length(key || display_value) + ifnull(int_value % 1009, unicode(string_value))))"
        "  FROM ftrace_event e JOIN args USING (arg_set_id)) e, (SELECT count(*) FROM slice JOIN args USING (arg_set_id)) f";
    const char *path = scratch_path("out.db");
    struct buffer rows = {0};
    sqlite3 *plain;

    (void)state;
    assert_prints(RUN_TRACETTY("export", EXAMPLE, path), "");
    assert_int_equal(sqlite3_open_v2(path, &plain, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    buffer_add_text(&rows, "a,b,c,d,e,f\n");
    assert_int_equal(sqlite3_exec(plain, sql, add_row, &rows, NULL), SQLITE_OK);
    assert_prints(query_as("csv", sql), buffer_text(&rows));
    rows.size = 0;
    sqlite3_exec(plain, "SELECT count(*) > 2 * count(DISTINCT arg_set_id) FROM ftrace_event", add_row, &rows,
                 NULL);
    assert_string_equal(buffer_text(&rows), "1\n");
    sqlite3_close(plain);
    buffer_free(&rows);
}

static void an_export_is_whole_or_absent(void **state)
{
    const char *path = scratch_write("kept.db", BYTES_LITERAL("precious"));
    char *limited =
        memory_printf("trap '' XFSZ; ulimit -f 100; \"$TRACETTY\" export " EXAMPLE " %s --force", path);
    char *listing = memory_printf("cat %s; ls -A %s | grep -c kept", path, scratch_path(""));
    struct stat replaced;

    (void)state;
    assert_run_fails(RUN_TRACETTY("export", EXAMPLE, path), 1, "--force");
    assert_run_fails(RUN_TRACETTY("export", "absent.pftrace", path, "--force"), 1, "absent.pftrace");
    assert_run_fails(run_shell(limited), 1, "cannot write the database");
    assert_prints(run_shell(listing), "precious1\n");
    assert_prints(RUN_TRACETTY("export", EXAMPLE, path, "--force"), "");
    assert_true(stat(path, &replaced) == 0 && replaced.st_size > 100000);
    free(limited);
    free(listing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sql_comes_from_anywhere),
        cmocka_unit_test(errors_point_at_their_place),
        cmocka_unit_test(json_lines_are_exact),
        cmocka_unit_test(csv_is_safe_in_a_spreadsheet),
        cmocka_unit_test(tables_are_aligned),
        cmocka_unit_test(output_that_cannot_be_written_ends_the_query),
        cmocka_unit_test(packages_are_added),
        cmocka_unit_test(an_export_reads_without_us),
        cmocka_unit_test(an_export_is_whole_or_absent),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
