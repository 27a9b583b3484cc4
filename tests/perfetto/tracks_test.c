/* Track descriptors: owners, hierarchy, merging and order. */
#include "tests/perfetto/notation.h"

#define OWNERS                                                                          \
    "SELECT s.name, t.tid, p.pid FROM slice s JOIN thread_track k ON k.id = s.track_id" \
    " JOIN thread t USING (utid) JOIN process p USING (upid) ORDER BY s.id"

static void tracks_take_their_owner_from_their_ancestors(void **state)
{
    struct trace *trace = load_notation(WORKER "packet{track{uuid:4 parent:3 title:'leaf' 14:'About it'}}"
                                               "packet{track{uuid:3 parent:2 title:'branch'}}"
                                               "packet{track{uuid:2 process{pid:10 process_name:'app'}}}"
                                               "packet{track{uuid:5 parent:1}}"
                                               "packet{ts:1 event{type:INSTANT on:4}}"
                                               "packet{ts:2 event{type:INSTANT on:5 name:'named by event'}}"
                                               "packet{ts:3 event{type:INSTANT on:2}}"
                                               "packet{ts:4 event{type:INSTANT}}");

    (void)state;
    assert_query(
        trace,
        "SELECT t.name, t.type, up.name, t.description FROM _full_track t"
        " LEFT JOIN track up ON up.id = t.parent_id ORDER BY t.id",
        "branch|process_merged_track_event|NULL|NULL\nleaf|process_merged_track_event|branch|About it\n"
        "named by event|thread_merged_track_event|NULL|NULL\nNULL|process_track_event|NULL|NULL\n"
        "Default Track|global_merged_track_event|NULL|NULL");
    trace_free(trace);
}

static void siblings_merge_by_name_or_key_and_share_lanes(void **state)
{
    struct trace *trace = load_notation(
        "packet{track{uuid:1 title:'io'}} packet{track{uuid:2 title:'io'}} packet{track{uuid:3 title:'io'}}"
        "packet{track{uuid:4 title:'io' merging:2}}"
        "packet{track{uuid:5 title:'x' merging:3 17:7}} packet{track{uuid:6 title:'y' merging:3 17:7}}"
        "packet{track{uuid:7 title:'z' merging:3 16:'7'}}"
        "packet{ts:1 event{type:BEGIN on:1}} packet{ts:2 event{type:BEGIN on:2}} packet{ts:3 event{type:END on:1}}"
        "packet{ts:4 event{type:INSTANT on:3}} packet{ts:5 event{type:INSTANT on:4}}"
        "packet{ts:6 event{type:INSTANT on:5}} packet{ts:7 event{type:INSTANT on:6}}"
        "packet{ts:8 event{type:INSTANT on:7}} packet{ts:9 event{type:END on:8}}");

    (void)state;
    assert_query(trace,
                 "SELECT s.dur, s.depth, t.id, t.track_group_id, t.name FROM slice s"
                 " JOIN _full_track t ON t.id = s.track_id ORDER BY s.id",
                 "2|0|0|0|io\n-1|0|1|0|io\n0|0|0|0|io\n0|0|2|2|io\n0|0|3|3|x\n0|0|3|3|x\n0|0|4|4|z");
    assert_int_equal(trace->track.rows, 5);
    trace_free(trace);
}

static void children_are_ordered_as_their_parent_asks(void **state)
{
    static const char *const expected[] = {"a,b,c", "c,a,b", "b,c,a"};

    (void)state;
    for (int ordering = 1; ordering <= 3; ordering++) {
        struct buffer file = {0};

        encode(&file,
               "packet{track{uuid:1 ordering:%d}} packet{track{uuid:2 parent:1 title:'a' rank:5}}"
               "packet{track{uuid:3 parent:1 title:'b' rank:-1}} packet{track{uuid:4 parent:1 title:'c'}}"
               "packet{ts:3 event{type:INSTANT on:3}} packet{ts:2 event{type:INSTANT on:2}}"
               "packet{ts:1 event{type:INSTANT on:4}}",
               ordering);
        struct trace *trace = load_encoded(&file);

        assert_query(
            trace,
            "SELECT group_concat(name) FROM (SELECT name FROM _full_track WHERE parent_id NOT NULL ORDER BY sort_order)",
            expected[ordering - 1]);
        trace_free(trace);
    }
}

static void ranks_order_processes_and_threads_if_the_top_track_says_so(void **state)
{
    struct trace *trace =
        load_notation("packet{track{uuid:0 19:1 20:1}} packet{track{uuid:1 rank:4 process{pid:5}}}"
                      "packet{track{uuid:2 rank:9 thread{pid:5 tid:6}}}");

    (void)state;
    assert_query(trace,
                 "SELECT extract_arg(p.arg_set_id, 'process_sort_index_hint'),"
                 " extract_arg(t.arg_set_id, 'thread_sort_index_hint')"
                 " FROM thread t JOIN process p USING (upid) WHERE tid = 6",
                 "4|9");
    trace_free(trace);
}

static void a_broken_hierarchy_loses_no_events(void **state)
{
    struct buffer file = {0};

    (void)state;
    encode(&file,
           "packet{track{uuid:1 parent:2}} packet{track{uuid:2 parent:1}} packet{track{uuid:3 parent:4}}"
           "packet{ts:1 event{type:INSTANT on:1}} packet{ts:1 event{type:INSTANT on:3}}");
    for (int uuid = 10; uuid < 20000; uuid++)
        encode(&file, "1{60{1:%d 5:%d}}", uuid + 1, uuid);
    encode(&file, "packet{ts:0 event{type:INSTANT on:20000}}");
    struct trace *trace = load_encoded(&file);

    assert_int_equal(trace->slice.rows, 3);
    assert_true(stat_value(trace, "track_hierarchy_invalid") > 3);
    trace_free(trace);
}

static void a_second_uuid_for_an_id_is_a_second_life(void **state)
{
    struct trace *trace =
        load_notation(WORKER "packet{ts:5 track{uuid:2 thread{pid:10 tid:11 thread_name:'next'}}}"
                             "packet{ts:6 track{uuid:3 process{pid:20 process_name:'old'}}}"
                             "packet{ts:7 track{uuid:4 process{pid:20 process_name:'new' 7:7}}}");

    (void)state;
    assert_query(trace, "SELECT name FROM thread WHERE tid = 11 ORDER BY utid", "worker\nnext");
    assert_query(trace, "SELECT name, start_ts FROM process WHERE pid = 20 ORDER BY upid", "old|NULL\nnew|7");
    trace_free(trace);
}

static void repeated_descriptors_may_rename_but_not_move_a_track(void **state)
{
    struct trace *trace =
        load_notation("packet{track{uuid:1 title:'a' merging:2}} packet{track{uuid:1 title:'b' merging:2}}"
                      "packet{track{uuid:1 title:'c' merging:2 parent:7}} packet{track{title:'no uuid'}}"
                      "packet{track{uuid:2 thread{pid:1}}} packet{ts:1 event{type:INSTANT on:1}}");

    (void)state;
    assert_query(trace, "SELECT name FROM track", "b");
    assert_int_equal(stat_value(trace, "track_descriptor_conflicting_reservation"), 1);
    assert_int_equal(stat_value(trace, "packet_damaged"), 2);
    trace_free(trace);
}

static void two_containers_with_the_same_ids_stay_apart(void **state)
{
    struct trace *trace = load_notation(
        "packet{ts:1 process_tree{1{1:100 2:1 6:1} 1{1:200 2:1 6:1} 2{1:101 3:100 4:2} 2{1:207 3:200 4:2}}}"
        "packet{ts:2 seq:1 trusted_pid:100 track{uuid:1 thread{pid:1 tid:2}}}"
        "packet{ts:2 seq:2 trusted_pid:200 track{uuid:2 apart:1 thread{pid:1 tid:2}}}"
        "packet{ts:3 seq:1 event{type:INSTANT name:'a'}} packet{ts:4 event{type:INSTANT on:2 name:'b'}}");

    (void)state;
    assert_query(trace, OWNERS, "a|101|100\nb|207|200");
    trace_free(trace);
}

static void chrome_names_its_processes_and_threads_by_kind(void **state)
{
    struct trace *trace = load_notation("packet{track{uuid:1 process{pid:5 8:'tab'} 6{1:2 4:'host' 5:77}}}"
                                        "packet{track{uuid:2 thread{pid:5 tid:1} 7{1:16 3:1}}}"
                                        "packet{old_process{pid:6 4:6}} packet{old_thread{pid:6 tid:7 4:2}}");

    (void)state;
    assert_query(
        trace,
        "SELECT p.name, t.name, tid FROM thread t JOIN process p USING (upid) WHERE NOT is_main_thread",
        "Renderer|CrRendererMain|21474836481\nGpu|ChromeIOThread|7");
    assert_query(
        trace,
        "SELECT key, display_value FROM process JOIN args USING (arg_set_id) WHERE pid = 5 ORDER BY key",
        "chrome.crash_trace_id|77\nchrome.host_app_package_name|host\nchrome.process_label[0]|tab\n"
        "chrome.process_type|Renderer");
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tracks_take_their_owner_from_their_ancestors),
        cmocka_unit_test(siblings_merge_by_name_or_key_and_share_lanes),
        cmocka_unit_test(children_are_ordered_as_their_parent_asks),
        cmocka_unit_test(ranks_order_processes_and_threads_if_the_top_track_says_so),
        cmocka_unit_test(a_broken_hierarchy_loses_no_events),
        cmocka_unit_test(a_second_uuid_for_an_id_is_a_second_life),
        cmocka_unit_test(repeated_descriptors_may_rename_but_not_move_a_track),
        cmocka_unit_test(two_containers_with_the_same_ids_stay_apart),
        cmocka_unit_test(chrome_names_its_processes_and_threads_by_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
