#include "importers/common/import.h"
#include "tests/support/query.h"
#include "tests/support/test.h"

static const struct track_kind plain_kind = {.type = "plain"};

static int set_up(void **state)
{
    struct import *import = *state = memory_allocate(1, sizeof *import);

    import_start(import, NULL, NULL);
    tracks_add(import->tracks, &plain_kind, 0, STRING_NONE);
    return 0;
}

static int tear_down(void **state)
{
    import_free(*state);
    free(*state);
    return 0;
}

#define EVENT(time, label) \
    (&(struct slice_event){.ts = (time), .name = string_intern_text(&import->trace->strings, label)})

static void assert_finished(struct import *import, const char *sql, const char *expected)
{
    import_finish(import);
    trace_freeze(import->trace);
    assert_query(import->trace, sql, expected);
}

static void an_end_closes_the_innermost_match(void **state)
{
    struct import *import = *state;

    slices_end(import->slices, EVENT(0, NULL));
    slices_begin(import->slices, EVENT(1, "outer"));
    slices_begin(import->slices, EVENT(2, "inner"));
    slices_end(import->slices, EVENT(3, NULL));
    slices_begin(import->slices, EVENT(4, "forgotten"));
    slices_end(import->slices, EVENT(6, "outer"));
    slices_begin(import->slices, EVENT(9, "last"));
    assert_finished(
        import,
        "SELECT name, ts, dur, depth, parent_id FROM slice; SELECT name, value FROM stats; SELECT * FROM trace_bounds",
        "outer|1|5|0|NULL\ninner|2|1|1|0\nforgotten|4|2|1|0\nlast|9|-1|0|NULL\n"
        "async_slice_ended_with_parent|1\nslice_end_without_begin|1\n1|9");
}

static void slices_never_stick_out_of_their_parent_and_none_is_lost(void **state)
{
    struct import *import = *state;
    uint64_t seed = 6;

    for (int64_t ts = 0; ts < 600; ts++)
        slices_complete(import->slices, EVENT(ts / 2, "s"), (int64_t)random_below(&seed, ts % 3 ? 10 : 300));
    assert_finished(
        import,
        "SELECT count(*), count(DISTINCT track_group_id) FROM slice JOIN track ON track.id = track_id;"
        "SELECT count(*) FROM slice c JOIN slice p ON p.id = c.parent_id WHERE c.ts + c.dur > p.ts + p.dur;"
        "SELECT count(*) FROM slice a JOIN slice b USING (track_id, depth) WHERE a.id < b.id AND b.ts < a.ts + a.dur",
        "600|1\n0\n0");
}

static void slices_kept_apart_reuse_free_siblings(void **state)
{
    struct import *import = *state;

    for (int64_t ts = 0; ts < 1000; ts++)
        slices_complete_apart(import->slices, EVENT(ts, "request"), 100);
    assert_finished(import,
                    "SELECT count(*), max(depth), count(DISTINCT track_id) BETWEEN 100 AND 110 FROM slice",
                    "1000|0|1");
}

static void the_depth_limit_keeps_ends_matched(void **state)
{
    struct import *import = *state;
    const int64_t count = LIMIT_SLICE_DEPTH + 5;

    for (int64_t i = 0; i < count; i++)
        slices_begin(import->slices, EVENT(i, "deep"));
    for (int64_t i = 0; i < count; i++)
        slices_end(import->slices, EVENT(count + i, NULL));
    slices_complete(import->slices, EVENT(2 * count, "negative"), -2);
    assert_finished(import, "SELECT count(*), max(dur) FROM slice; SELECT name, value FROM stats",
                    "16384|32777\nslice_max_depth_exceeded|5\nslice_negative_duration|1");
}

static void a_cookie_takes_the_lowest_free_lane(void **state)
{
    struct lanes *lanes = ((struct import *)*state)->lanes;

    for (uint32_t cookie = 0; cookie < 100; cookie++)
        assert_int_equal(lanes_begin(lanes, 0, cookie, LANE_NESTS), cookie);
    assert_int_equal(lanes_begin(lanes, 0, 3, LANE_NESTS), 3);
    assert_int_equal(lanes_end(lanes, 0, 3), 3);
    assert_int_equal(lanes_end(lanes, 0, 70), 70);
    assert_int_equal(lanes_instant(lanes, 0, 500), 70);
    assert_int_equal(lanes_end(lanes, 0, 3), 3);
    assert_int_equal(lanes_end(lanes, 0, 3), ROW_NONE);
    assert_int_equal(lanes_begin(lanes, 0, 501, LANE_NO_NESTING), 3);
}

static void flows_link_slices_in_time_order(void **state)
{
    struct import *import = *state;
    const struct flow_key key = {.id = 7, .name = string_intern_text(&import->trace->strings, "job")};
    const uint32_t a = slices_complete(import->slices, EVENT(0, "a"), 5);
    const uint32_t b = slices_complete(import->slices, EVENT(10, "b"), 5);

    flows_step(import->flows, key, a);
    flows_begin(import->flows, key, slices_enclosing(import->slices, 0, 16));
    flows_begin(import->flows, key, slices_enclosing(import->slices, 0, 12));
    flows_step(import->flows, key, a);
    flows_end_at_next_slice(import->flows, key, 0);
    slices_begin(import->slices, EVENT(20, "c"));
    flows_forget(import->flows, key);
    flows_end(import->flows, key, b);
    assert_finished(
        import,
        "SELECT slice_out, slice_in, trace_id, extract_arg(arg_set_id, 'name') FROM flow; SELECT name FROM stats",
        "0|1|7|job\n0|2|7|job\nflow_end_without_start\nflow_no_enclosing_slice\nflow_step_without_start");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(an_end_closes_the_innermost_match, set_up, tear_down),
        cmocka_unit_test_setup_teardown(slices_never_stick_out_of_their_parent_and_none_is_lost, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(slices_kept_apart_reuse_free_siblings, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_depth_limit_keeps_ends_matched, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_cookie_takes_the_lowest_free_lane, set_up, tear_down),
        cmocka_unit_test_setup_teardown(flows_link_slices_in_time_order, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
