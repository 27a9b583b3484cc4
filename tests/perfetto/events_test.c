/* Slices, counters, flows and states from track events. */
#include "tests/perfetto/notation.h"

#define SAMPLES \
    "SELECT c.ts, t.name, t.unit, c.value FROM counter c JOIN counter_track t ON t.id = c.track_id"
#define FLOWS \
    "SELECT a.name, b.name FROM flow JOIN slice a ON a.id = slice_out JOIN slice b ON b.id = slice_in"

static void slices_nest_in_time_order(void **state)
{
    struct trace *trace = load_notation(WORKER "packet{ts:20 seq:2 event{type:BEGIN on:1 name:'inner'}}"
                                               "packet{ts:30 seq:2 event{type:END on:1}}"
                                               "packet{ts:10 seq:1 event{type:BEGIN name:'outer'}}"
                                               "packet{ts:40 seq:1 event{type:END}}"
                                               "packet{ts:50 seq:1 event{type:BEGIN name:'open'}}");

    (void)state;
    assert_query(trace,
                 "SELECT s.ts, s.dur, s.name, s.depth, t.name FROM slice s"
                 " JOIN thread_track k ON k.id = s.track_id JOIN thread t USING (utid)",
                 "10|30|outer|0|worker\n20|10|inner|1|worker\n50|-1|open|0|worker");
    trace_free(trace);
}

static void thread_time_that_did_not_move_was_not_sampled(void **state)
{
    struct trace *trace = load_notation(WORKER "packet{ts:10 seq:1 event{type:BEGIN on:1 17:5}}"
                                               "packet{ts:20 seq:1 event{type:END on:1 17:5}}");

    (void)state;
    assert_query(trace, "SELECT thread_ts, thread_dur FROM slice", "5000|NULL");
    trace_free(trace);
}

static void thread_time_comes_from_an_incremental_counter(void **state)
{
    struct trace *trace = load_notation(
        WORKER "packet{seq:1 defaults{event{on:1 extra_on:2}} track{uuid:2 parent:1 counter{1:1 4:1000 5:1}}}"
               "packet{ts:10 seq:1 event{type:BEGIN extra:5}}"
               "packet{ts:15 seq:2 event{type:COUNTER on:2 whole:1}}"
               "packet{ts:20 seq:1 event{type:END extra:3}}"
               "packet{ts:30 seq:1 flags:CLEARED event{type:INSTANT on:1 extra_on:2 extra:[9 1]}}");

    (void)state;
    assert_query(trace, "SELECT thread_ts, thread_dur FROM slice", "5000|3000\n9000|0");
    assert_query(trace, "SELECT ts, CAST(value AS INT) FROM counter", "10|5000\n15|1000\n20|8000\n30|9000");
    assert_query(trace, "SELECT k.name, unit, tid FROM thread_counter_track k JOIN thread USING (utid)",
                 "thread_time|ns|11");
    assert_int_equal(stat_value(trace, "track_event_extra_counter_missing_track_uuids"), 1);
    trace_free(trace);
}

static void counters_keep_their_values_units_and_args(void **state)
{
    struct trace *trace =
        load_notation("packet{ts:1 event{type:COUNTER on:2 real:1.5 debug{key:'why' text:'hot'}}}"
                      "packet{track{uuid:2 title:'heat' counter{6:'C' 2:'a' 2:'b'}}}"
                      "packet{track{uuid:3 10:'heap' counter{3:3 4:2}}}"
                      "packet{ts:2 event{type:COUNTER on:3 real:-0.25 extra_real_on:2 extra_real:2.5}}"
                      "packet{ts:3 event{type:COUNTER on:9 whole:1}}"
                      "packet{ts:4 event{type:COUNTER on:2}}"
                      "packet{ts:5 event{type:BEGIN on:2}}");

    (void)state;
    assert_query(trace, SAMPLES " ORDER BY c.id", "1|heat|C|1.5\n2|heat|C|2.5\n2|heap|bytes|-0.5");
    assert_query(trace, "SELECT extract_arg(arg_set_id, 'debug.why') FROM counter WHERE ts = 1", "hot");
    assert_query(trace, "SELECT extract_arg(source_arg_set_id, 'category') FROM track WHERE name = 'heat'",
                 "a,b");
    assert_int_equal(stat_value(trace, "track_event_counter_invalid_track_uuid"), 1);
    assert_int_equal(stat_value(trace, "track_event_parser_errors"), 2);
    trace_free(trace);
}

static void steps_before_their_descriptor_are_not_taken_for_totals(void **state)
{
    struct trace *trace = load_notation("packet{ts:1 event{type:COUNTER on:2 whole:4}}"
                                        "packet{track{uuid:2 counter{5:1}}}");

    (void)state;
    assert_int_equal(trace->counter.rows, 0);
    assert_int_equal(stat_value(trace, "track_event_counter_invalid_track_uuid"), 1);
    trace_free(trace);
}

static void a_flow_runs_until_it_is_terminated(void **state)
{
    struct trace *trace = load_notation("packet{ts:1 event{type:INSTANT name:'a' flow:[#7 #8]}}"
                                        "packet{ts:2 event{type:INSTANT name:'b' 36:7}}"
                                        "packet{ts:3 event{type:INSTANT name:'c' flow_end:#7 flow_end:#9}}"
                                        "packet{ts:4 event{type:INSTANT name:'d' flow:#7 42:8}}"
                                        "packet{ts:5 event{type:INSTANT name:'e' flow:#7}}");

    (void)state;
    assert_query(trace, FLOWS " ORDER BY flow.id", "a|b\nb|c\na|d\nd|e");
    trace_free(trace);
}

static void a_state_lasts_until_the_next(void **state)
{
    struct trace *trace = load_notation("packet{track{uuid:2 title:'radio' state{}}}"
                                        "packet{ts:1 event{type:STATE on:2 name:'on'}}"
                                        "packet{ts:2 event{type:STATE on:2 name:'on' debug{key:'n' int:1}}}"
                                        "packet{ts:4 event{type:STATE on:2 name:'off'}}"
                                        "packet{ts:9 event{type:STATE on:2}}"
                                        "packet{ts:9 event{type:STATE on:3 name:'lost'}}");

    (void)state;
    assert_query(trace, "SELECT ts, dur, value, extract_arg(arg_set_id, 'debug.n') FROM state",
                 "1|3|on|1\n4|5|off|NULL");
    assert_int_equal(stat_value(trace, "track_event_parser_errors"), 1);
    trace_free(trace);
}

static void events_without_a_time_or_type_are_counted(void **state)
{
    struct trace *trace = load_notation("packet{event{type:INSTANT}} packet{ts:1 event{name:'x'}}"
                                        "packet{ts:1 event{type:77}} packet{event{type:INSTANT at_us:-5}}");

    (void)state;
    assert_int_equal(trace->slice.rows, 0);
    assert_query(trace, "SELECT value, detail FROM stats WHERE name = 'track_event_parser_errors'",
                 "4|first because it has no time");
    trace_free(trace);
}

static void log_messages_become_log_lines(void **state)
{
    struct trace *trace = load_notation(
        WORKER "packet{seq:1 interned{20{iid:1 is:'disk full'} locations{iid:2 2:'io.c' 3:'save' 4:12}}}"
               "packet{ts:5 seq:1 event{type:INSTANT 21{1:2 2:1 3:6}}}"
               "packet{ts:6 seq:1 event{type:INSTANT 21{2:1}}} packet{ts:7 seq:1 event{type:INSTANT 21{2:1}}}"
               "packet{ts:8 seq:1 interned{20{iid:1 is:'same iid'}} event{type:INSTANT 21{2:1}}}"
               "packet{ts:9 seq:1 interned{20{iid:1 is:'once more'}} event{type:INSTANT 21{2:1}}}"
               "packet{ts:8 seq:1 event{type:INSTANT 21{2:9}}}");

    (void)state;
    assert_query(trace,
                 "SELECT ts, tid, prio, tag, msg FROM android_logs JOIN thread USING (utid) ORDER BY ts",
                 "5|11|6|io.c:12|disk full\n6|11|4|NULL|disk full\n7|11|4|NULL|disk full\n"
                 "8|11|4|NULL|same iid\n9|11|4|NULL|once more");
    assert_int_equal(stat_value(trace, "track_event_args_not_interned"), 1);
    trace_free(trace);
}

static void chrome_processes_that_stay_silent_are_listed(void **state)
{
    struct trace *trace = load_notation("packet{ts:1000 track{uuid:1 process{pid:1}}}"
                                        "packet{ts:2000 event{type:INSTANT 49{1:[1 2 3 4 5]}}}"
                                        "packet{ts:3000 track{uuid:2 process{pid:2}}}"
                                        "packet{ts:900000000 track{uuid:3 process{pid:3}}}"
                                        "packet{ts:5000000000 event{type:INSTANT 49{1:5}}}");

    (void)state;
    assert_query(
        trace,
        "SELECT pid, reliable_from FROM experimental_missing_chrome_processes JOIN process USING (upid)"
        " ORDER BY pid",
        "3|900000000\n4|5000000000\n5|NULL");
    trace_free(trace);
}

static void chrome_metadata_is_kept(void **state)
{
    struct trace *trace =
        load_notation("packet{5{2{1:'os' 2:'Linux'} 2{1:'cores' 4:8} 4:'text'}}"
                      "packet{5{2{1:'os' 5:'[1]'}}} packet{51{2:99 6:'1.2' 4{}}}"
                      "packet{48{3:'scroll' 7:'a' 7:'b'}} packet{90{1:44}} packet{5:'\x0f'}");

    (void)state;
    assert_query(
        trace,
        "SELECT name, coalesce(int_value, str_value) FROM metadata WHERE name NOT GLOB 'trace*' ORDER BY id",
        "cr-os|Linux\ncr-cores|8\ncr-2-os|[1]\ncr-a-playstore_version_code|99\ncr-a-product-version|1.2\n"
        "benchmark_name|scroll\nbenchmark_story_tags|a\nbenchmark_story_tags|b\n"
        "range_of_interest_start_us|44");
    assert_int_equal(stat_value(trace, "chrome_embedded_trace_not_read"), 1);
    assert_int_equal(stat_value(trace, "packet_damaged"), 1);
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_nest_in_time_order),
        cmocka_unit_test(thread_time_that_did_not_move_was_not_sampled),
        cmocka_unit_test(thread_time_comes_from_an_incremental_counter),
        cmocka_unit_test(counters_keep_their_values_units_and_args),
        cmocka_unit_test(steps_before_their_descriptor_are_not_taken_for_totals),
        cmocka_unit_test(a_flow_runs_until_it_is_terminated),
        cmocka_unit_test(a_state_lasts_until_the_next),
        cmocka_unit_test(events_without_a_time_or_type_are_counted),
        cmocka_unit_test(log_messages_become_log_lines),
        cmocka_unit_test(chrome_processes_that_stay_silent_are_listed),
        cmocka_unit_test(chrome_metadata_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
