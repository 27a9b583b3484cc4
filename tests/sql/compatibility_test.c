/* Queries as they are written for Perfetto mean the same here. */
#include "tests/sql/answers.h"

static int set_up(void **state)
{
    *state = open_example();
    return 0;
}

static void our_own_columns_take_no_names(void **state)
{
    assert_same_answer(
        *state,
        "SELECT count(*), sum(cpu) FROM track JOIN cpu_counter_track USING (id);"
        "SELECT sum(utid), sum(upid) FROM track JOIN thread_track USING (id) JOIN thread USING (utid)",
        "SELECT count(*), sum(cpu) FROM cpu_counter_track;"
        "SELECT sum(utid), sum(upid) FROM thread_track JOIN thread USING (utid)");
    assert_answer(*state,
                  "SELECT unit, sort_order, field_row FROM (SELECT 1 unit, 2 sort_order, 3 field_row),"
                  " track, thread, process, ftrace_event e LIMIT 1",
                  "1|2|3");
}

static void all_is_on_machine_zero(void **state)
{
    assert_same_answer(*state, "SELECT count(*) FROM thread JOIN process USING (upid, machine_id)",
                       "SELECT count(upid) FROM thread");
    assert_answer(*state, "SELECT DISTINCT m.id, sysname FROM cpu JOIN machine m ON m.id = machine_id",
                  "0|Linux");
}

static void hash_takes_several_values(void **state)
{
    assert_answer(
        *state,
        "SELECT count(DISTINCT column1) FROM (VALUES (hash('ab', 'c')), (hash('a', 'bc')), (hash(1, 2)),"
        " (hash(2, 1)), (hash(1, '2')), (hash(1, NULL)), (hash(1, '')), (hash(1)), (hash(1, 2)))",
        "8");
}

static void texts_are_concatenated(void **state)
{
    assert_answer(
        *state,
        "SELECT concat(NULL), concat(1, NULL, 'b'), concat_ws(NULL, 1), concat_ws(', ', NULL, 2, NULL, 'x')",
        "|1b|NULL|2, x");
}

static void digits_may_be_grouped(void **state)
{
    assert_answer(*state, "SELECT 1_000_000+1, 1_0.2_5 = 10.25, '1_0', 2_0 AS a1_0, 3_0",
                  "1000001|1|1_0|20|30");
    assert_answer(*state, "CREATE PERFETTO FUNCTION big() RETURNS LONG AS SELECT 1_000; SELECT big()",
                  "1000");
    assert_answer_contains(*state, "SELECT 1_000, absent", "error at 14");
    assert_answer_contains(*state, "SELECT 1__0", "error");
}

/* The message ends in "time.conversion" or the like, which must not be taken for the missing name. */
static void an_unknown_module_gets_no_advice_to_include_another(void **state)
{
    char *answer = answer_of(*state, "INCLUDE PERFETTO MODULE absent");

    assert_contains(answer, "no such module: absent. There are: ");
    assert_null(strstr(answer, "it needs"));
    free(answer);
}

/* "+s.ts" gives the same sum, but is never rewritten. */
static void assert_end_test_is_plain(struct database *database, const char *before, const char *after)
{
    static const char query[] =
        "SELECT count(*), sum(s.id) FROM bounds b CROSS JOIN slice s WHERE %s %ss.ts + s.dur %s";
    char *quick = memory_printf(query, before, "", after);
    char *plain = memory_printf(query, before, "+", after);

    assert_same_answer(database, quick, plain);
    free(quick);
    free(plain);
}

static void end_times_compare_as_sums_do(void **state)
{
    static const char *const relations[] = {"<", "<=", ">", ">=", "=", "!="};
    static const char *const others[] = {
        "b.text",       "b.number", "any",     "b.text + 0",          "+b.text",  "CAST(number AS TEXT)",
        "(b.text)",     "'5'",      "NULL",    "likely(text)",        "NOT -any", "(SELECT text)",
        "max(text, 0)", "1.5e-3",   "-b.text", "text COLLATE NOCASE",
    };

    assert_answer(*state,
                  "CREATE TABLE bounds(text TEXT, number INT, any);"
                  "INSERT INTO bounds SELECT ts + dur, ts + dur, ts + dur FROM slice WHERE id = 900;"
                  "INSERT INTO bounds VALUES ('0', 'abc', '0'), ('99', 1e30, x'41'), (NULL, NULL, NULL)",
                  "");
    for (size_t i = 0; i < COUNT_OF(relations) * COUNT_OF(others); i++) {
        const char *relation = relations[i % COUNT_OF(relations)];
        const char *other = others[i / COUNT_OF(relations)];
        char *before = memory_printf("%s %s", other, relation);
        char *after = memory_printf("%s %s", relation, other);

        assert_end_test_is_plain(*state, before, "");
        assert_end_test_is_plain(*state, "", after);
        free(before);
        free(after);
    }
    assert_end_test_is_plain(*state, "s.depth BETWEEN 0 AND", "= b.number");
    assert_answer_contains(
        *state, "EXPLAIN QUERY PLAN SELECT 1 FROM bounds CROSS JOIN slice s WHERE number < s.ts + s.dur",
        ":_ts_end>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_own_columns_take_no_names),
        cmocka_unit_test(all_is_on_machine_zero),
        cmocka_unit_test(hash_takes_several_values),
        cmocka_unit_test(an_unknown_module_gets_no_advice_to_include_another),
        cmocka_unit_test(texts_are_concatenated),
        cmocka_unit_test(digits_may_be_grouped),
        cmocka_unit_test(end_times_compare_as_sums_do),
    };

    return cmocka_run_group_tests(tests, set_up, close_with_trace);
}
