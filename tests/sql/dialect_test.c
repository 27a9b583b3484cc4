#include <sys/stat.h>

#include "tests/sql/answers.h"
#include "tests/support/scratch.h"

static void statements_end_only_at_real_semicolons(void **state)
{
    assert_answer(
        *state, ";; SELECT ';', 'it''s' /* ; */ AS \"a;\"; -- ;\r\nSELECT [x;] FROM (SELECT 2 `x;`); -- end",
        ";|it's\n2");
    assert_answer(*state,
                  "CREATE TABLE t(n); CREATE TABLE log(n);"
                  "CREATE TEMP TRIGGER g AFTER INSERT ON t BEGIN"
                  " INSERT INTO log VALUES (CASE WHEN 1 THEN 1 END); INSERT INTO log VALUES (2); END;"
                  "INSERT INTO t VALUES (0); SELECT * FROM log",
                  "1\n2");
}

static void errors_have_their_place(void **state)
{
    assert_answer(*state, "SELECT 1; SELECT nme FROM slice", "error at 17: no such column: nme");
    assert_answer(*state, "SELECT * FROM slise", "error at 14: no such table: slise");
    assert_answer(*state, "CREATE PERFETTO VIEW v AS SELECT nme FROM slice",
                  "error at 33: no such column: nme");
    assert_answer(*state, "CREATE PERFETTO THING",
                  "error at 16: expected TABLE, VIEW, FUNCTION, MACRO or INDEX, not \"THING\"");
    assert_answer(*state, "CREATE PERFETTO VIEW v", "error at 22: expected AS at the end of the statement");
    assert_answer(
        *state, "SELECT * FROM thread_slice",
        "error at 14: no such table: thread_slice; it needs INCLUDE PERFETTO MODULE slices.with_context");
    assert_answer(*state, "SELECT 1, cast_int!(nme)", "error at 10: no such column: nme");
}

static void malformed_definitions_are_refused(void **state)
{
    static const char *const cases[][2] = {
        {"CREATE PERFETTO TABLE (x LONG) AS SELECT 1", "expected a name"},
        {"CREATE PERFETTO TABLE t(x WIDE) AS SELECT 1 x", "expected a type"},
        {"CREATE PERFETTO TABLE t(x LONG y LONG) AS SELECT 1 x", "expected a comma"},
        {"CREATE PERFETTO TABLE t(x LONG, X LONG) AS SELECT 1 x", "X is declared twice"},
        {"CREATE PERFETTO TABLE t(x LONG) AS SELECT 1 y", "the query has no column x"},
        {"CREATE PERFETTO TABLE t(x LONG) AS SELECT 1 x, 2 y", "has 2 columns, but should have 1"},
        {"CREATE PERFETTO TABLE t AS", "expected a definition"},
        {"CREATE PERFETTO TABLE t AS VACUUM", "expected a query"},
        {"CREATE PERFETTO TABLE slice AS SELECT 1", "one of the trace's tables"},
        {"CREATE PERFETTO FUNCTION args() RETURNS TABLE(x LONG) AS SELECT 1 x", "one of the trace's tables"},
        {"CREATE PERFETTO FUNCTION f() RETURNS TABLE() AS SELECT 1", "needs a column"},
        {"CREATE PERFETTO FUNCTION f(x LONG) RETURNS LONG AS SELECT $y", "$y is not an argument of f"},
        {"CREATE PERFETTO FUNCTION f(x LONG) RETURNS LONG AS SELECT f($x), 2", "should have 1"},
        {"SELECT f(1)", "no such function: f"},
        {"INCLUDE MODULE a", "expected PERFETTO"},
        {"INCLUDE PERFETTO MODULE a.", "expected a module's name"},
        {"INCLUDE PERFETTO MODULE a b", "expected the end"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_answer_contains(*state, cases[i][0], cases[i][1]);
}

static void tables_and_views_can_be_replaced(void **state)
{
    assert_answer(*state,
                  "CREATE PERFETTO TABLE t(n LONG, id JOINID(thread.id)) AS SELECT 1 n, 2 id;"
                  "create perfetto view v as select n * 10 n from t; SELECT * FROM v",
                  "10");
    assert_answer_contains(*state, "CREATE PERFETTO TABLE T AS SELECT 1", "table T already exists");
    assert_answer(*state, "CREATE OR REPLACE PERFETTO TABLE t AS SELECT n + 1 n FROM t; SELECT * FROM v",
                  "20");
    assert_answer_contains(
        *state, "CREATE OR REPLACE PERFETTO TABLE t AS SELECT abs(-9223372036854775807 - 1)", "overflow");
    assert_answer(*state, "CREATE OR REPLACE PERFETTO VIEW v AS SELECT n FROM t; SELECT * FROM v", "2");
}

static void indexes_are_made_and_dropped(void **state)
{
    assert_answer(*state,
                  "CREATE PERFETTO TABLE t AS SELECT 1 a, 2 b; CREATE PERFETTO INDEX i ON t(a);"
                  "CREATE OR REPLACE PERFETTO INDEX i ON t(b, a); CREATE PERFETTO INDEX j ON slice(name);"
                  "SELECT name FROM pragma_index_info('i')",
                  "b\na");
    assert_answer(*state, "DROP PERFETTO INDEX i ON t; SELECT count(*) FROM pragma_index_list('t')", "0");
}

static void scalar_functions_run(void **state)
{
    assert_answer(*state,
                  "CREATE PERFETTO FUNCTION less(a LONG, b LONG) RETURNS LONG AS SELECT -$b + $a;"
                  "SELECT less(5, less(3, 1)), less(NULL, 1)",
                  "3|NULL");
    assert_answer_contains(*state, "CREATE PERFETTO FUNCTION less() RETURNS LONG AS SELECT 1",
                           "already exists");
    assert_answer_contains(
        *state, "CREATE OR REPLACE PERFETTO FUNCTION less(a LONG, b LONG) RETURNS LONG AS SELECT nme", "nme");
    assert_answer(
        *state,
        "SELECT less(2, 1); CREATE OR REPLACE PERFETTO FUNCTION less(a LONG, b LONG) RETURNS LONG AS"
        " SELECT $a WHERE $a < $b; SELECT less(2, 1), less(1, 2)",
        "1\nNULL|1");
    assert_answer(*state, "CREATE PERFETTO FUNCTION two() RETURNS LONG AS VALUES (1), (2); SELECT two()",
                  "error: two() gave more than one row");
}

static void recursion_works_and_has_a_limit(void **state)
{
    assert_answer(*state,
                  "CREATE PERFETTO FUNCTION product(n LONG) RETURNS LONG AS"
                  " SELECT iif($n = 0, 1, $n * product($n - 1)); SELECT product(10)",
                  "3628800");
    assert_answer_contains(*state, "SELECT product(-1)", "nested more than 200 deep");
    assert_answer(*state, "SELECT product(3)", "6");
}

static void table_functions_run(void **state)
{
    assert_answer(*state,
                  "CREATE PERFETTO FUNCTION around(n LONG) RETURNS TABLE(n LONG, word STRING) AS"
                  " SELECT 'below' word, $n - 1 n UNION ALL SELECT 'above', $n + 1;"
                  "SELECT b.* FROM around(10) a, around(a.n) b WHERE a.word = 'above' OR b.n = 8;"
                  "SELECT count(*) FROM around(NULL)",
                  "8|below\n10|below\n12|above\n2");
    assert_answer(*state, "SELECT * FROM around", "error: around() needs its argument n");
    assert_answer(*state,
                  "CREATE OR REPLACE PERFETTO FUNCTION around() RETURNS TABLE(x DOUBLE) AS SELECT 0.5 x;"
                  "SELECT * FROM around()",
                  "0.5");
}

static void macros_expand(void **state)
{
    assert_answer(
        *state,
        "CREATE PERFETTO MACRO total_of(rows TableOrSubquery, c ColumnName) RETURNS Expr AS"
        " (SELECT cast_int!(total($c)) FROM $rows); CREATE PERFETTO MACRO two() RETURNS Expr AS 2;"
        "SELECT total_of!((SELECT max(1, two!()) n UNION SELECT 3), n -- the column\n), 'two!()', 1!=(2)",
        "5|two!()|1");
    assert_answer(*state, "SELECT three!()", "error at 7: no such macro: three");
    assert_answer_contains(*state, "SELECT two!(1)", "takes 0 arguments, not 1");
    assert_answer_contains(*state, "SELECT two!((1)", "is not closed");
    assert_answer_contains(
        *state, "CREATE PERFETTO MACRO more(x Expr) RETURNS Expr AS more!($x + $x); SELECT more!(1)",
        "without end");
}

static void double_quotes_are_text_unless_that_makes_no_sense(void **state)
{
    assert_answer(
        *state,
        "CREATE TABLE t AS SELECT 'a' name; SELECT \"name\", \"x\" AS kind FROM t WHERE name IN (\"a\", \"b\")",
        "a|x");
    assert_answer(*state, "SELECT \"nmae\" FROM t", "error at 7: no such column: nmae");
    assert_answer(*state, "SELECT 1 FROM t WHERE \"nmae\" = \"a\"", "error at 22: no such column: nmae");
    assert_answer(*state, "SELECT sum(\"dru\") FROM t", "error at 11: no such column: dru");
}

static void built_in_views_are_there_when_asked_for(void **state)
{
    assert_answer(*state, "CREATE PERFETTO TABLE instant AS SELECT 7; SELECT * FROM instant", "7");
    assert_answer(*state, "SELECT name FROM pragma_table_info('Thread_Track') WHERE cid = 6", "utid");
    assert_answer(*state, "BEGIN; SELECT count(*) FROM raw; ROLLBACK; SELECT count(*) FROM raw", "0\n0");
    assert_answer(*state, "SELECT type FROM sqlite_schema WHERE name GLOB 'cpu_counter_trac?'", "view");
}

static void write_module(const char *name, const char *sql)
{
    scratch_write(name, bytes_of_text(sql));
}

static void users_modules_are_included_once(void **state)
{
    struct error err;

    mkdir(scratch_path("shop"), 0700);
    mkdir(scratch_path("shop/deep"), 0700);
    assert_false(database_add_modules(*state, scratch_path("shop"), NULL, &err));
    assert_false(database_add_modules(*state, scratch_path("absent"), NULL, &err));
    write_module("shop/base.sql", "\xEF\xBB\xBF"
                                  "CREATE PERFETTO TABLE base AS\r\nSELECT 4 n;\r\n");
    write_module("shop/deep/top.sql",
                 "INCLUDE PERFETTO MODULE shop.base; CREATE VIEW top AS SELECT n + 1 FROM base");
    write_module("shop/bad.sql", "SELECT 1;\nSELECT nme");
    write_module("shop/loop.sql", "INCLUDE PERFETTO MODULE shop.loop");
    assert_true(database_add_modules(*state, scratch_path("shop/"), NULL, &err));
    assert_answer(*state,
                  "INCLUDE PERFETTO MODULE shop.deep.*; INCLUDE PERFETTO MODULE shop.base; SELECT * FROM top",
                  "5");
    assert_answer(*state, "INCLUDE PERFETTO MODULE shop.bad",
                  "error at 24: in module shop.bad, line 2: no such column: nme");
    assert_answer_contains(*state, "INCLUDE PERFETTO MODULE shop.loop", "includes itself");
    assert_answer_contains(*state, "INCLUDE PERFETTO MODULE shop.other",
                           "no such module: shop.other. There are: shop.bad, ");
    assert_answer_contains(*state, "INCLUDE PERFETTO MODULE other.*", "time.conversion");
}

static void the_catalogue_lists_what_users_create(void **state)
{
    assert_answer(
        *state,
        "-- Long\n-- ones\nCREATE PERFETTO VIEW mine(\n-- Twice dur\ntwice LONG, label STRING) AS"
        " SELECT 2 * dur twice, name label FROM slice; CREATE TABLE gone(x); DROP TABLE gone;"
        "SELECT kind, description FROM sql_object WHERE name IN ('mine', 'gone');"
        "SELECT name, type, description FROM sql_column WHERE object = 'mine'",
        "view|Long ones\ntwice|INTEGER|Twice dur\nlabel|TEXT|slice.name: Label given by the traced code");
    assert_answer(*state, "SELECT module FROM sql_object WHERE name = 'thread_slice'", "slices.with_context");
}

/* Cutting a script anywhere gives rows or an error, and never a crash. */
static void any_prefix_is_safe(void **state)
{
    const struct bytes script = BYTES_LITERAL(
        "CREATE OR REPLACE PERFETTO MACRO m(x Expr) RETURNS Expr AS ($x); CREATE OR REPLACE PERFETTO FUNCTION"
        " f(a ID(t.id)) RETURNS TABLE([b] LONG) AS SELECT m!('a''b') /* c */ \"b\" FROM slice s WHERE (s.ts + s.dur) > $a");
    size_t failures = 0;

    for (size_t size = 0; size <= script.size; size++) {
        char *sql = memory_copy_text(bytes_take(script, size));
        struct error err = {0};

        failures += !database_execute(*state, sql, &err);
        assert_in_range(err.offset, 0, size);
        assert_true(size < script.size || !err.kind);
        free(sql);
    }
    assert_true(failures > script.size / 2);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up_empty, close_with_trace)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(statements_end_only_at_real_semicolons),
        TEST(errors_have_their_place),
        TEST(malformed_definitions_are_refused),
        TEST(tables_and_views_can_be_replaced),
        TEST(indexes_are_made_and_dropped),
        TEST(scalar_functions_run),
        TEST(recursion_works_and_has_a_limit),
        TEST(table_functions_run),
        TEST(macros_expand),
        TEST(double_quotes_are_text_unless_that_makes_no_sense),
        TEST(built_in_views_are_there_when_asked_for),
        TEST(users_modules_are_included_once),
        TEST(the_catalogue_lists_what_users_create),
        TEST(any_prefix_is_safe),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
