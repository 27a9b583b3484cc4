#include "tests/sql/answers.h"

/* Slices, with flows 2->4, 5->7, 4->8 and 8->2:    0(1(2) 3)   4(5)   6(7)   8 */
static int set_up(void **state)
{
    static const uint32_t parents[] = {ROW_NONE, 0, 1, 0, ROW_NONE, 4, ROW_NONE, 6, ROW_NONE};
    static const uint32_t flows[][2] = {{2, 4}, {5, 7}, {4, 8}, {8, 2}};
    struct trace *trace = trace_new();

    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        const uint32_t row = row_add(&trace->slice.rows);

        column_set_row(&trace->slice.parent_id, row, parents[i]);
        column_set(&trace->slice.ts, row, 100 + row);
        column_set(&trace->slice.dur, row, 10);
        column_set_string(&trace->slice.name, row, string_intern_text(&trace->strings, "step"));
    }
    for (size_t i = 0; i < COUNT_OF(flows); i++) {
        const uint32_t row = row_add(&trace->flow.rows);

        column_set_row(&trace->flow.slice_out, row, flows[i][0]);
        column_set_row(&trace->flow.slice_in, row, flows[i][1]);
    }
    column_set(&trace->clock_snapshot.clock_id, row_add(&trace->clock_snapshot.rows), 1);
    column_set(&trace->clock_snapshot.ts, 0, 105);
    column_set(&trace->clock_snapshot.clock_value, 0, INT64_C(86400000000000));
    *state = open_with_trace(trace);
    return 0;
}

static void slices_have_ancestors_and_descendants(void **state)
{
    assert_answer(*state, "SELECT id, ts, name FROM ancestor_slice(2)", "0|100|step\n1|101|step");
    assert_answer(*state, "SELECT group_concat(d.id) FROM slice s, descendant_slice(s.id) d GROUP BY s.id",
                  "1,2,3\n2\n5\n7");
    assert_answer(
        *state,
        "SELECT id FROM ancestor_slice('5'); SELECT id FROM ancestor_slice(7.0); SELECT 1 FROM ancestor_slice(NULL)",
        "4\n6");
    assert_answer(*state, "SELECT slice_is_ancestor(0, 2), slice_is_ancestor(3, 2), slice_is_ancestor(2, 2)",
                  "1|0|0");
    assert_answer(*state, "SELECT * FROM descendant_slice(9)",
                  "error: descendant_slice(): there is no slice with id 9");
    assert_answer(*state, "SELECT * FROM ancestor_slice('x')",
                  "error: the argument slice_id of ancestor_slice() must be a number");
}

static void flows_are_followed_once_each(void **state)
{
    assert_answer(*state, "SELECT id FROM directly_connected_flow(4) ORDER BY id", "0\n2\n3");
    assert_answer(*state, "SELECT count(*) FROM directly_connected_flow(0)", "0");
    assert_answer(*state, "SELECT id FROM following_flow(0) ORDER BY id", "0\n1\n2\n3");
    assert_answer(*state, "SELECT count(*) FROM following_flow(6)", "0");
    assert_answer(*state, "SELECT slice_out, slice_in FROM preceding_flow(7)", "5|7\n2|4\n8|2\n4|8");
}

static void times_are_known(void **state)
{
    assert_answer(*state, "SELECT trace_start(), trace_end(), trace_dur(), * FROM trace_bounds",
                  "100|118|18|100|118");
    assert_answer(*state, "SELECT to_realtime(100), abs_time_str(110), to_monotonic(100)",
                  "86399999999995|1970-01-02T00:00:00.000000005|NULL");
}

static void percentiles_interpolate(void **state)
{
    assert_answer(*state,
                  "SELECT percentile(ts, 0), percentile(ts, 31.25), percentile(ts, 100), median(parent_id),"
                  " percentile_cont(ts, 0.25), median(thread_ts) FROM slice",
                  "100.0|102.5|108.0|1.0|102.0|NULL");
    assert_answer(*state, "SELECT median(parent_id) OVER (ORDER BY id ROWS 1 PRECEDING) FROM slice LIMIT 5",
                  "NULL\n0.0\n0.5\n0.5\n0.0");
    assert_answer_contains(*state, "SELECT percentile(ts, 101) FROM slice", "from 0 to 100");
    assert_answer_contains(*state, "SELECT percentile(ts, id) FROM slice", "the same for all rows");
    assert_answer_contains(*state, "SELECT median(name) FROM slice", "only numbers");
}

static void percentiles_agree_with_sorting(void **state)
{
    assert_answer(*state,
                  "CREATE TABLE n AS WITH i(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM i WHERE i < 100)"
                  " SELECT i, hash(i) % 20 * 1.0 AS v FROM i",
                  "");
    assert_same_answer(*state,
                       "SELECT round((SELECT percentile(v, p.i) FROM n), 6) + 0.0 FROM n p ORDER BY i",
                       "SELECT v FROM n ORDER BY v");
}

static void regular_expressions_match(void **state)
{
    assert_answer(
        *state,
        "SELECT 'frame 12' REGEXP '\\d{2}$', regexp('^é.$', 'éü'), regexp('A', 'a'), regexp('A', 'a', 'i'),"
        " regexp('a', NULL), regexp('b', CAST(x'ff62' AS TEXT))",
        "1|1|0|1|NULL|1");
    assert_answer(*state, "SELECT regexp('A', 'a', column1) FROM (VALUES ('i'), ('ic'), ('i'))", "1\n0\n1");
    assert_answer(
        *state,
        "SELECT regexp_extract('a=12;', '=(\\d+)'), regexp_extract('a=12;', '\\d+'), regexp_extract('a', 'b')",
        "12|12|NULL");
    assert_answer_contains(*state, "SELECT 1 FROM slice WHERE name REGEXP '('", "bad regular expression '('");
    assert_answer_contains(*state, "SELECT regexp('a', 'a', 'x')", "are i and c");
    assert_answer_contains(*state, "SELECT regexp('(*LIMIT_MATCH=99)(a+)+$', 'aaaaaaaaaaaaaaaaaab')",
                           "takes too long");
}

static void text_is_split(void **state)
{
    assert_answer(
        *state,
        "SELECT str_split('a::b::', '::', column1) FROM (VALUES (0), (1), (2), (3)); SELECT str_split(NULL, ':', 0)",
        "a\nb\n\nNULL\nNULL");
    assert_answer_contains(*state, "SELECT str_split('a', '', 0)", "needs a separator");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_have_ancestors_and_descendants),
        cmocka_unit_test(flows_are_followed_once_each),
        cmocka_unit_test(times_are_known),
        cmocka_unit_test(percentiles_interpolate),
        cmocka_unit_test(percentiles_agree_with_sorting),
        cmocka_unit_test(regular_expressions_match),
        cmocka_unit_test(text_is_split),
    };

    return cmocka_run_group_tests(tests, set_up, close_with_trace);
}
