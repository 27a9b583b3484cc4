#include "importers/common/clock/clocks.h"
#include "tests/perfetto/notation.h"

#define TIMES "SELECT group_concat(ts) FROM slice"
#define BOOT_AT_1000 "packet{snapshot{reading{id:BOOTTIME value:1000} reading{id:MONOTONIC value:100}}}"

static void a_reading_uses_the_latest_snapshot_before_it(void **state)
{
    struct trace *trace = load_notation(
        BOOT_AT_1000 "packet{snapshot{reading{id:BOOTTIME value:5000} reading{id:MONOTONIC value:200}}}"
                     "packet{ts:50 clock:MONOTONIC event{type:INSTANT}}"
                     "packet{ts:199 clock:MONOTONIC event{type:INSTANT}}"
                     "packet{ts:200 clock:MONOTONIC event{type:INSTANT}}"
                     "packet{ts:7000 event{type:INSTANT}}");

    (void)state;
    assert_query(trace, TIMES, "950,1099,5000,7000");
    assert_query(trace, "SELECT ts, clock_name, clock_value, snapshot_id FROM clock_snapshot",
                 "1000|BOOTTIME|1000|0\n1000|MONOTONIC|100|0\n5000|BOOTTIME|5000|1\n5000|MONOTONIC|200|1");
    trace_free(trace);
}

static void each_sequence_has_its_own_incremental_clock(void **state)
{
    struct trace *trace = load_notation(
        BOOT_AT_1000
        "packet{seq:1 defaults{clock:64} snapshot{reading{id:3 value:100} reading{id:64 value:7 incremental:1 unit_ns:10}}}"
        "packet{seq:2 defaults{clock:64} snapshot{reading{id:3 value:500} reading{id:64 value:7 incremental:1}}}"
        "packet{ts:1 seq:1 event{type:INSTANT}} packet{ts:1 seq:2 event{type:INSTANT}}"
        "packet{ts:3 seq:1 clock:BOOTTIME event{type:INSTANT}}"
        "packet{ts:2 seq:1 event{type:INSTANT}}"
        "packet{ts:2 seq:1 dropped:1 event{type:INSTANT}}");

    (void)state;
    assert_query(trace, TIMES, "3,1010,1030,1401");
    assert_int_equal(stat_value(trace, "packet_skipped_seq_needs_incremental_state_invalid"), 1);
    trace_free(trace);
}

static void a_packet_waits_for_its_clock_with_the_names_it_had(void **state)
{
    struct trace *trace = load_notation(
        "packet{ts:1 seq:2 event{type:INSTANT name:'early'}}"
        "packet{ts:150 clock:3 seq:1 interned{names{iid:1 is:'old'}} event{type:INSTANT name_iid:1}}"
        "packet{seq:1 flags:CLEARED interned{names{iid:1 is:'new'}}}"
        "packet{ts:9 clock:200 event{type:INSTANT name:'unrelated'}}" BOOT_AT_1000);

    (void)state;
    assert_query(trace, SLICES, "1|0|early\n1050|0|old");
    assert_query(trace, "SELECT value, detail FROM stats WHERE name = 'clock_sync_failure_no_path'",
                 "1|first with clock 200");
    trace_free(trace);
}

static void the_only_clock_of_a_trace_needs_no_snapshot(void **state)
{
    struct trace *trace = load_notation("packet{ts:5 clock:REALTIME event{type:INSTANT}}"
                                        "packet{ts:6 clock:REALTIME event{type:INSTANT}}");

    (void)state;
    assert_query(trace, TIMES, "5,6");
    trace_free(trace);
}

static void the_stated_clock_is_the_traces_time(void **state)
{
    struct trace *trace = load_notation(
        "packet{snapshot{reading{id:BOOTTIME value:1000} reading{id:MONOTONIC value:100} primary:MONOTONIC}}" BOOT_AT_1000
        "packet{ts:1005 clock:BOOTTIME event{type:INSTANT}} packet{ts:300 event{type:INSTANT}}");

    (void)state;
    assert_query(trace, TIMES, "105,300");
    trace_free(trace);
}

static void impossible_snapshots_and_times_are_counted(void **state)
{
    struct trace *trace = load_notation(
        BOOT_AT_1000
        "packet{snapshot{reading{id:3 value:1} reading{id:3 value:2}}}"
        "packet{snapshot{reading{id:3 value:1 incremental:1} reading{id:6 value:2}}}"
        "packet{snapshot{reading{id:3 value:0x7000000000000000 unit_ns:9} reading{id:6 value:2}}}"
        "packet{ts:0x7fffffffffffffff clock:3 event{type:INSTANT}}"
        "packet{ts:100 clock:3 event{type:INSTANT}}");

    (void)state;
    assert_query(trace, TIMES, "1000");
    assert_int_equal(stat_value(trace, "invalid_clock_snapshots"), 3);
    trace_free(trace);
}

static void a_kernel_bundle_relates_its_own_clock_to_boot_time(void **state)
{
    struct trace *trace =
        load_notation(BOOT_AT_1000 "packet{1{1:0 5:2 6:100 7:5000 2{1:110 2:7 3{2:'I|7|a'}}}}"
                                   "packet{1{1:0 5:2 6:100 7:5000 2{1:120 2:7 3{2:'I|7|b'}}}}");

    (void)state;
    assert_query(trace, "SELECT group_concat(ts) FROM ftrace_event", "5010,5020");
    assert_query(trace, "SELECT count(DISTINCT snapshot_id) FROM clock_snapshot", "2");
    trace_free(trace);
}

enum {
    SNAPSHOTS = 20
};

struct table_of_readings {
    int64_t from[SNAPSHOTS], to[SNAPSHOTS];
};

static int64_t convert_plainly(const struct table_of_readings *table, size_t count, int64_t reading)
{
    size_t used = 0;

    for (size_t i = 0; i < count; i++)
        if (table->from[i] <= reading)
            used = i;
    return reading - table->from[used] + table->to[used];
}

static void remembered_conversions_match_a_plain_search(void **state)
{
    struct trace *trace = trace_new();
    struct clocks *clocks = clocks_new(trace);
    struct clock *chain[] = {clocks_get(clocks, 64, 1), clocks_get(clocks, 3, 0), clocks_get(clocks, 6, 0)};
    struct table_of_readings links[2];
    uint64_t random = 7;

    (void)state;
    clocks_choose(clocks, 6);
    for (size_t count = 1; count <= SNAPSHOTS; count++) {
        for (size_t i = 0; i < COUNT_OF(links); i++) {
            const int64_t from = links[i].from[count - 1] = (int64_t)(count * 50 + random_below(&random, 50));
            const int64_t to = links[i].to[count - 1] = (int64_t)(count * 50 + random_below(&random, 50));

            clocks_add_snapshot(
                clocks, (struct clock_reading[]){{chain[i], from, 1, false}, {chain[i + 1], to, 1, false}},
                2);
        }
        for (int64_t reading = 0, ts; reading < 1200; reading += (int64_t)random_below(&random, 9) - 2) {
            assert_true(clocks_convert(clocks, chain[0], reading, &ts));
            assert_int_equal(ts,
                             convert_plainly(&links[1], count, convert_plainly(&links[0], count, reading)));
        }
    }
    clocks_free(clocks);
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reading_uses_the_latest_snapshot_before_it),
        cmocka_unit_test(each_sequence_has_its_own_incremental_clock),
        cmocka_unit_test(a_packet_waits_for_its_clock_with_the_names_it_had),
        cmocka_unit_test(the_only_clock_of_a_trace_needs_no_snapshot),
        cmocka_unit_test(the_stated_clock_is_the_traces_time),
        cmocka_unit_test(impossible_snapshots_and_times_are_counted),
        cmocka_unit_test(a_kernel_bundle_relates_its_own_clock_to_boot_time),
        cmocka_unit_test(remembered_conversions_match_a_plain_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
