/* Track events that carry the phases of Chrome's JSON format. */
#include "tests/perfetto/notation.h"

#define FLOWS \
    "SELECT a.name, b.name FROM flow JOIN slice a ON a.id = slice_out JOIN slice b ON b.id = slice_in"

static void times_count_from_the_thread_descriptor(void **state)
{
    struct trace *trace =
        load_notation("packet{seq:1 event{type:INSTANT step_us:1}}"
                      "packet{seq:1 old_thread{pid:1 tid:2 6:100 7:50 8:1000}}"
                      "packet{seq:1 event{step_us:1 2:1 8:10 legacy{phase:\"B\"}}}"
                      "packet{seq:1 event{at_us:102 17:52 20:7 legacy{phase:\"X\" dur_us:1 4:1 15:3}}}"
                      "packet{seq:1 event{type:END step_us:4 2:3 8:30}}"
                      "packet{seq:1 dropped:1 event{type:INSTANT step_us:1}}");

    (void)state;
    assert_query(
        trace,
        "SELECT ts, dur, thread_ts, thread_dur, thread_instruction_count, thread_instruction_delta FROM slice",
        "101000|4000|51000|3000|1010|30\n102000|1000|52000|1000|7|3");
    assert_int_equal(trace->counter.rows, 6);
    assert_int_equal(stat_value(trace, "track_event_skipped_timestamp_delta_without_valid_state"), 2);
    trace_free(trace);
}

static void async_operations_are_matched_by_id_and_scope(void **state)
{
    static const char notation[] =
        WORKER "packet{ts:1 seq:1 event{name:'load' legacy{phase:\"b\" global_id:1}}}"
               "packet{ts:2 seq:1 event{name:'load' legacy{phase:\"b\" local_id:1}}}"
               "packet{ts:3 seq:1 event{name:'mark' legacy{phase:\"n\" global_id:1}}}"
               "packet{ts:4 seq:1 event{name:'load' legacy{phase:\"b\" global_id:1 7:'other'}}}"
               "packet{ts:5 seq:1 event{legacy{phase:\"e\" global_id:1}}}"
               "packet{ts:6 seq:1 event{legacy{phase:\"e\" global_id:1}}}"
               "packet{ts:7 seq:1 event{legacy{phase:\"e\" local_id:1}}}"
               "packet{ts:8 seq:1 event{name:'old' legacy{phase:\"S\" unscoped_id:1}}}"
               "packet{ts:9 seq:1 event{name:'old' legacy{phase:\"T\" unscoped_id:1}}}"
               "packet{ts:10 seq:1 event{name:'old' legacy{phase:\"F\" unscoped_id:1}}}"
               "packet{ts:11 seq:1 event{legacy{phase:\"b\"}}}";
    struct trace *trace = load_notation(notation);

    (void)state;
    assert_query(
        trace,
        "SELECT s.ts, s.dur, s.depth, t.name, t.upid NOT NULL FROM slice s JOIN _full_track t ON t.id = s.track_id"
        " ORDER BY s.id",
        "1|4|0|load|0\n2|5|0|load|1\n3|0|1|load|0\n4|-1|0|load|0\n8|2|0|old|0\n9|0|1|old|0");
    assert_query(trace, "SELECT DISTINCT extract_arg(arg_set_id, 'legacy_trace_source_id') FROM slice", "1");
    assert_int_equal(stat_value(trace, "track_event_parser_errors"), 1);
    trace_free(trace);
}

static void instants_and_overrides_choose_their_track(void **state)
{
    struct trace *trace = load_notation(WORKER "packet{ts:1 seq:1 event{legacy{phase:\"i\" 14:1}}}"
                                               "packet{ts:2 seq:1 event{legacy{phase:\"I\" 14:2}}}"
                                               "packet{ts:3 seq:1 event{legacy{phase:\"R\" 19:12}}}"
                                               "packet{ts:4 seq:1 event{legacy{phase:\"i\" 18:30 19:31}}}"
                                               "packet{ts:5 seq:1 event{legacy{phase:\"i\" 18:30}}}"
                                               "packet{ts:6 seq:1 event{type:INSTANT on:0}}");

    (void)state;
    assert_query(
        trace,
        "SELECT k.type, t.tid, p.pid FROM slice s JOIN _full_track k ON k.id = s.track_id"
        " LEFT JOIN thread t ON t.utid = k.utid LEFT JOIN process p ON p.upid = coalesce(k.upid, t.upid)"
        " ORDER BY s.id",
        "legacy_chrome_global_instants|NULL|NULL\nchrome_process_instant|NULL|10\nthread_execution|12|10\n"
        "thread_execution|31|30\nthread_execution|-1|30\nglobal_merged_track_event|NULL|NULL");
    trace_free(trace);
}

static void flow_events_bind_to_the_enclosing_or_the_next_slice(void **state)
{
    struct trace *trace =
        load_notation(WORKER "packet{ts:1 seq:1 event{type:BEGIN name:'a'}}"
                             "packet{ts:2 seq:1 event{legacy{phase:\"s\" unscoped_id:1}}}"
                             "packet{ts:3 seq:1 event{type:BEGIN name:'b'}}"
                             "packet{ts:4 seq:1 event{legacy{phase:\"t\" unscoped_id:1}}}"
                             "packet{ts:5 seq:1 event{legacy{phase:\"f\" unscoped_id:1}}}"
                             "packet{ts:6 seq:1 event{type:BEGIN name:'c'}}"
                             "packet{ts:7 seq:1 event{type:BEGIN name:'d'}}"
                             "packet{ts:8 seq:1 event{legacy{phase:\"f\" unscoped_id:1 12:1}}}"
                             "packet{ts:9 seq:1 event{legacy{phase:\"s\"}}}");

    (void)state;
    assert_query(trace, FLOWS " ORDER BY flow.id", "a|b\nb|c\nb|d");
    assert_int_equal(stat_value(trace, "track_event_parser_errors"), 1);
    trace_free(trace);
}

static void slices_with_a_bind_id_are_linked(void **state)
{
    struct trace *trace =
        load_notation(WORKER "packet{ts:1 seq:1 event{type:INSTANT name:'a' legacy{bind_id:5 direction:2}}}"
                             "packet{ts:2 seq:1 event{type:INSTANT name:'b' legacy{bind_id:5 direction:3}}}"
                             "packet{ts:3 seq:1 event{type:INSTANT name:'c' legacy{bind_id:5 direction:1}}}"
                             "packet{ts:4 seq:1 event{type:INSTANT name:'d' legacy{bind_id:5}}}");

    (void)state;
    assert_query(trace, FLOWS " ORDER BY flow.id", "a|b\nb|c");
    assert_int_equal(stat_value(trace, "flow_without_direction"), 1);
    trace_free(trace);
}

static void metadata_gives_names_and_other_phases_are_kept_raw(void **state)
{
    struct trace *trace = load_notation(
        "packet{seq:1 old_thread{pid:1 tid:2} interned{names{iid:1 is:'thread_name'}}}"
        "packet{ts:1 seq:1 event{debug{key:'name' text:'io'} legacy{1:1 phase:\"M\"}}}"
        "packet{ts:1 seq:1 event{name:'process_name' debug{key:'name' text:'app'} legacy{phase:\"M\"}}}"
        "packet{ts:2 seq:1 event{name:'num_cpus' debug{key:'n' int:4} legacy{phase:\"M\"}}}"
        "packet{ts:3 seq:1 event{name:'Layer' legacy{phase:\"N\" local_id:9}}}");

    (void)state;
    assert_query(trace, "SELECT t.name, p.name FROM thread t JOIN process p USING (upid) WHERE tid = 2",
                 "io|app");
    assert_query(trace,
                 "SELECT ts, key, display_value FROM chrome_raw JOIN args USING (arg_set_id)"
                 " WHERE key NOT GLOB '*category' ORDER BY ts, key",
                 "2|debug.n|4\n2|legacy_event.name|num_cpus\n2|legacy_event.phase|M\n"
                 "3|legacy_event.local_id|9\n3|legacy_event.name|Layer\n3|legacy_event.phase|N");
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_count_from_the_thread_descriptor),
        cmocka_unit_test(async_operations_are_matched_by_id_and_scope),
        cmocka_unit_test(instants_and_overrides_choose_their_track),
        cmocka_unit_test(flow_events_bind_to_the_enclosing_or_the_next_slice),
        cmocka_unit_test(slices_with_a_bind_id_are_linked),
        cmocka_unit_test(metadata_gives_names_and_other_phases_are_kept_raw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
