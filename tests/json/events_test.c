/* What each kind of event means. */
#include "tests/json/load_json.h"

#define ON_THREADS "FROM slice s JOIN thread_track tt ON tt.id = s.track_id JOIN thread t USING (utid) "
#define FLOWS                                                                                           \
    "SELECT a.name, b.name FROM flow JOIN slice a ON a.id = slice_out JOIN slice b ON b.id = slice_in " \
    "ORDER BY a.ts, b.ts;"

static void slices_nest_and_keep_thread_time(void **state)
{
    (void)state;
    assert_json_gives("[{'ph':'B','name':'outer','cat':'c','ts':-2,'tts':10},"
                      " {'ph':'X','name':'inner','ts':'1.5','dur':2e0,'tts':11,'tdur':1},"
                      " {'ph':'i','ts':2,'name':null}, {'ph':'E','ts':9,'tts':14}]",
                      "SELECT name, category, ts, dur, depth, thread_ts, thread_dur FROM slice ORDER BY ts",
                      "outer|c|-2000|11000|0|10000|4000\n"
                      "inner|NULL|1500|2000|1|11000|1000\n"
                      "[No name]|NULL|2000|0|2|NULL|NULL");
}

static void an_end_closes_its_threads_slice_whatever_its_name(void **state)
{
    (void)state;
    assert_json_gives("[{'ph':'B','name':'a','cat':'x','ts':1}, {'ph':'B','name':'b','ts':2},"
                      " {'ph':'E','name':'other','ts':3}, {'ph':'E','name':'a','cat':'y','ts':5},"
                      " {'ph':'E','name':'stray','ts':6}]",
                      SLICES, "a|1000|4000|0\nb|2000|1000|1");
}

static void the_late_end_of_a_slice_that_was_cut_short_ends_no_other(void **state)
{
    (void)state;
    assert_json_gives(
        "[{'ph':'B','name':'root','ts':0}, {'ph':'B','name':'a','ts':1}, {'ph':'B','name':'b','ts':2},"
        " {'ph':'E','name':'a','ts':3}, {'ph':'E','name':'b','ts':5}, {'ph':'E','name':'root','ts':9}]",
        SLICES WARNINGS, "root|0|9000|0\na|1000|2000|1\nb|2000|1000|2\nmisplaced_end_event|1");
}

static void pairs_written_child_first_still_nest(void **state)
{
    (void)state;
    assert_json_gives(
        "[{'ph':'B','name':'child','ts':1}, {'ph':'E','ts':2}, {'ph':'B','name':'next','ts':2},"
        " {'ph':'E','ts':5}, {'ph':'B','name':'parent','ts':1}, {'ph':'E','name':'parent','ts':5}]",
        SLICES WARNINGS, "parent|1000|4000|0\nchild|1000|1000|1\nnext|2000|3000|1");
}

static void complete_events_without_an_end_are_unfinished(void **state)
{
    (void)state;
    assert_json_gives("[{'ph':'X','name':'a','ts':1}, {'ph':'X','name':'b','ts':2,'dur':-1}]",
                      SLICES WARNINGS, "a|1000|-1|0\nb|2000|-1|1");
}

static void overlapping_slices_are_all_kept(void **state)
{
    (void)state;
    assert_json_gives("[{'ph':'X','name':'a','ts':1,'dur':4}, {'ph':'X','name':'b','ts':3,'dur':4}]",
                      "SELECT s.name, dur, depth, tid " ON_THREADS "ORDER BY ts", "a|4000|0|0\nb|4000|0|0");
}

static void events_of_one_time_nest_longest_first(void **state)
{
    (void)state;
    assert_json_gives(
        "[{'ph':'B','name':'before','ts':0}, {'ph':'i','name':'mark','ts':1},"
        " {'ph':'X','name':'child','ts':1,'dur':1}, {'ph':'X','name':'parent','ts':1,'dur':5},"
        " {'ph':'B','name':'open','ts':1}, {'ph':'E','name':'before','ts':1}, {'ph':'E','ts':9}]",
        SLICES, "before|0|1000|0\nopen|1000|8000|0\nparent|1000|5000|1\nchild|1000|1000|2\nmark|1000|0|3");
}

static void a_begin_and_end_of_one_time_stay_a_pair(void **state)
{
    (void)state;
    assert_json_gives("[{'ph':'B','name':'outer','ts':0}, {'ph':'X','name':'x','ts':1,'dur':1},"
                      " {'ph':'B','name':'a','ts':1}, {'ph':'E','ts':1},"
                      " {'ph':'E','name':'b','ts':3}, {'ph':'B','name':'b','ts':3}, {'ph':'E','ts':5}]",
                      SLICES, "outer|0|5000|0\nx|1000|1000|1\na|1000|0|2\nb|3000|0|1");
}

/* Slices that nest, and often share a start or an end with a parent or a sibling. */
static void add_tree(struct buffer *events, size_t *count, uint64_t *seed, int start, int end, int depth)
{
    while (end - start >= 2 && depth < 5) {
        const int stop = start + 1 + (int)random_below(seed, (uint64_t)(end - start - 1));
        const size_t name = *count;

        if (depth == 0) {
            buffer_printf(&events[(*count)++], "{'ph':'B','name':'%zu','ts':%d},", name, start);
            buffer_printf(&events[(*count)++], "{'ph':'E','name':'%zu','ts':%d},", name, stop);
        } else {
            buffer_printf(&events[(*count)++], "{'ph':'X','name':'%zu','ts':%d,'dur':%d},", name, start,
                          stop - start);
        }
        add_tree(events, count, seed, start, stop, depth + 1);
        start = stop;
    }
}

static char *slices_of(const struct buffer *events, size_t count)
{
    struct buffer json = {0};

    buffer_add_text(&json, "[");
    for (size_t i = 0; i < count; i++)
        buffer_add(&json, buffer_bytes(&events[i]));
    struct trace *trace = load_json(buffer_text(&json));
    char *rows = test_query(trace, SLICES WARNINGS);

    trace_free(trace);
    buffer_free(&json);
    return rows;
}

static void the_order_of_events_changes_nothing(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 10; round++) {
        struct buffer events[1200] = {0};
        uint64_t seed = round << 32;
        size_t count = 0;

        add_tree(events, &count, &seed, 0, 200, 0);
        char *ordered = slices_of(events, count);

        for (size_t left = count; left > 1; left--) {
            const size_t other = random_below(&seed, left);
            const struct buffer swapped = events[other];

            events[other] = events[left - 1];
            events[left - 1] = swapped;
        }
        char *shuffled = slices_of(events, count);

        assert_string_equal(shuffled, ordered);
        free(shuffled);
        free(ordered);
        while (count)
            buffer_free(&events[--count]);
    }
}

static void a_crowd_at_one_time_is_sorted_too(void **state)
{
    struct buffer json = {0};

    (void)state;
    buffer_add_text(&json, "[");
    for (int dur = 1; dur <= 50; dur++)
        buffer_printf(&json, "{'ph':'X','ts':0,'dur':%d},", dur);
    assert_json_gives(buffer_text(&json), "SELECT count(*) FROM slice WHERE depth = 50 - dur / 1000", "50");
    buffer_free(&json);
}

static void ids_never_merge_two_threads(void **state)
{
    (void)state;
    assert_json_gives(
        "[{'ph':'i','ts':1,'pid':1,'tid':0}, {'ph':'i','ts':2,'pid':1}, {'ph':'i','ts':3,'pid':1,'tid':'1'},"
        " {'ph':'i','ts':4,'pid':1,'tid':1.0}, {'ph':'i','ts':5,'pid':1,'tid':4294967297},"
        " {'ph':'i','ts':6,'pid':1,'tid':'01'}, {'ph':'i','ts':7,'pid':1,'tid':18446744073709551615},"
        " {'ph':'i','ts':8,'pid':'gpu','tid':1}]",
        "SELECT count(*), coalesce(t.name, tid), coalesce(p.name, pid) " ON_THREADS
        "JOIN process p USING (upid) GROUP BY utid ORDER BY min(ts)",
        "1|0|1\n3|1|1\n1|4294967297|1\n1|01|1\n1|18446744073709551615|1\n1|1|gpu");
}

static void metadata_names_and_orders_rows(void **state)
{
    (void)state;
    assert_json_gives("[{'ph':'M','name':'process_name','pid':5,'tid':0,'args':{'name':'caf\\u00e9'}},"
                      " {'ph':'M','name':'process_labels','pid':5,'args':{'labels':'GPU 0'}},"
                      " {'ph':'M','name':'process_sort_index','pid':5,'args':{'sort_index':-2}},"
                      " {'ph':'M','name':'thread_name','pid':5,'tid':6,'ts':-1,'args':{'name':'io'}},"
                      " {'ph':'M','name':'thread_sort_index','pid':5,'tid':6,'args':{'sort_index':'3'}},"
                      " {'ph':'M','name':'num_cpus','pid':5,'args':{'number':4}}]",
                      "SELECT p.name, p.sort_order, extract_arg(p.arg_set_id, 'process_labels'), tid, t.name,"
                      " extract_arg(t.arg_set_id, 'thread_sort_index_hint')"
                      " FROM thread t JOIN _full_process p USING (upid) WHERE pid = 5 ORDER BY tid;" WARNINGS,
                      "café|-2|GPU 0|5|NULL|NULL\ncafé|-2|GPU 0|6|io|3");
}

static void instants_lie_on_the_track_of_their_scope(void **state)
{
    (void)state;
    assert_json_gives("[{'ph':'i','ts':1,'s':'g'}, {'ph':'I','ts':2,'s':'p'}, {'ph':'R','ts':3,'s':'t'}]",
                      "SELECT type FROM slice JOIN track t ON t.id = track_id ORDER BY ts",
                      "legacy_chrome_global_instants\nchrome_process_instant\nthread_execution");
}

static void args_of_begin_and_end_are_flattened(void **state)
{
    (void)state;
    assert_json_gives(
        "[{'ph':'B','ts':1,'args':{'n':-1,'none':null,'in':{'list':[1.5,[true],{'s':'a\\tb'}]}}},"
        " {'ph':'E','ts':2,'args':{'loss':NaN,'u':18446744073709551615}}]",
        "SELECT key, flat_key, int_value, real_value, string_value FROM slice JOIN args USING (arg_set_id)"
        " ORDER BY key",
        "args.in.list[0]|args.in.list|NULL|1.5|NULL\n"
        "args.in.list[1][0]|args.in.list|1|NULL|NULL\n"
        "args.in.list[2].s|args.in.list.s|NULL|NULL|a\tb\n"
        "args.loss|args.loss|NULL|NULL|NaN\n"
        "args.n|args.n|-1|NULL|NULL\n"
        "args.u|args.u|-1|NULL|NULL");
}

static void each_counter_arg_is_a_series(void **state)
{
    (void)state;
    assert_json_gives("[{'ph':'C','name':'mem','pid':3,'ts':1,'args':{'used':5,'free':'.5','unit':'kB'}},"
                      " {'ph':'C','name':'mem','pid':3,'id':7,'ts':2,'args':{'used':1e3}}]",
                      "SELECT t.name, pid, value FROM counter JOIN process_counter_track t ON t.id = track_id"
                      " JOIN process USING (upid) ORDER BY ts, t.name;" WARNINGS,
                      "mem free|3|0.5\nmem used|3|5.0\nmem id: 7 used|3|1000.0\njson_parser_failure|1");
}

static void async_slices_nest_by_id_across_threads(void **state)
{
    (void)state;
    assert_json_gives(
        "[{'ph':'b','name':'load','id':'0xA','ts':1,'pid':1}, {'ph':'b','name':'load','id':'x','ts':2},"
        " {'ph':'b','name':'dns','id':10,'ts':3}, {'ph':'n','name':'hit','id':10,'ts':4},"
        " {'ph':'e','name':'unknown','id':10,'ts':4}, {'ph':'e','id':10,'ts':5},"
        " {'ph':'e','name':'load','id2':{'global':10},'ts':6,'pid':2}, {'ph':'e','id':'x','ts':8},"
        " {'ph':'e','id':'never begun','ts':9}]",
        SLICES, "load|1000|5000|0\nload|2000|6000|0\ndns|3000|2000|1\nhit|4000|0|2");
}

static void local_ids_scopes_and_categories_keep_operations_apart(void **state)
{
    (void)state;
    assert_json_gives(
        "[{'ph':'b','name':'a','id2':{'local':1},'pid':1,'ts':1}, {'ph':'b','name':'a','id':1,'ts':2},"
        " {'ph':'b','name':'a','id2':{'local':1},'pid':2,'ts':3},"
        " {'ph':'b','name':'a','id':1,'scope':'s','ts':4}, {'ph':'b','name':'a','id':1,'cat':'c','ts':5},"
        " {'ph':'e','id2':{'local':1},'pid':1,'ts':6}, {'ph':'e','id':1,'ts':8}]",
        "SELECT dur, depth, pid FROM slice LEFT JOIN process_track t ON t.id = track_id"
        " LEFT JOIN process USING (upid) ORDER BY ts",
        "5000|0|1\n6000|0|NULL\n-1|0|2\n-1|0|NULL\n-1|0|NULL");
}

static void legacy_async_events_are_told_apart_by_name(void **state)
{
    (void)state;
    assert_json_gives(
        "[{'ph':'S','name':'a','id':1,'ts':1}, {'ph':'S','name':'b','id':1,'ts':2},"
        " {'ph':'T','name':'a','id':1,'ts':3,'args':{'step':'sent'}}, {'ph':'p','name':'b','id':1,'ts':4},"
        " {'ph':'F','name':'a','id':1,'ts':5}, {'ph':'F','name':'b','id':1,'ts':7}]",
        SLICES, "a|1000|4000|0\nb|2000|5000|0\na:sent|3000|0|1\nb|4000|0|1");
}

static void a_flow_id_used_again_starts_a_new_flow(void **state)
{
    (void)state;
    assert_json_gives("[{'ph':'s','id':1,'ts':1}, {'ph':'X','name':'a','ts':1,'dur':1},"
                      " {'ph':'X','name':'b','ts':3,'dur':1,'tid':2}, {'ph':'t','id':1,'ts':3.5,'tid':2},"
                      " {'ph':'f','id':1,'ts':4.5,'tid':3}, {'ph':'X','name':'c','ts':5,'dur':1,'tid':3},"
                      " {'ph':'X','name':'d','ts':7,'dur':1}, {'ph':'s','id':1,'ts':7},"
                      " {'ph':'X','name':'e','ts':9,'dur':1}, {'ph':'f','bp':'e','id':1,'ts':9}]",
                      FLOWS, "a|b\nb|c\nd|e");
}

static void a_flow_ends_at_a_slice_that_starts_with_it(void **state)
{
    (void)state;
    assert_json_gives(
        "[{'ph':'X','name':'a','ts':1,'dur':1}, {'ph':'s','id':1,'ts':1}, {'ph':'f','id':1,'ts':3},"
        " {'ph':'X','name':'b','ts':3,'dur':1}, {'ph':'X','name':'c','ts':5,'dur':1}]",
        FLOWS, "a|b");
}

static void a_flow_just_before_an_async_slice_of_its_name_belongs_to_it(void **state)
{
    (void)state;
    assert_json_gives(
        "[{'ph':'X','name':'task','ts':0,'dur':9},"
        " {'ph':'s','name':'Frame','id':1,'ts':1}, {'ph':'b','name':'Frame','id':7,'ts':1},"
        " {'ph':'f','name':'Frame','id':1,'ts':3}, {'ph':'n','name':'Frame::Shown','id':7,'ts':3}]",
        FLOWS, "Frame|Frame::Shown");
}

static void slices_may_carry_their_own_flows(void **state)
{
    (void)state;
    assert_json_gives("[{'ph':'X','name':'a','ts':1,'dur':1,'bind_id':'0x1','flow_out':true,'flow_in':false},"
                      " {'ph':'X','name':'b','ts':3,'dur':1,'bind_id':'0x1','flow_out':true,'flow_in':true},"
                      " {'ph':'B','name':'c','ts':5,'bind_id':'0x1','flow_in':true}]",
                      FLOWS, "a|b\nb|c");
}

static void thread_states_fill_the_scheduling_tables(void **state)
{
    (void)state;
    assert_json_gives(
        "[{'ph':'T','name':'Running','tid':4,'ts':1,'dur':2,'args':{'cpu':3}},"
        " {'ph':'T','name':'D','tid':4,'ts':3,'dur':1,'args':{'io_wait':1,'blocked_function':'read'}}]",
        "SELECT state, dur, cpu, io_wait, blocked_function FROM thread_state ORDER BY ts;"
        "SELECT ts, cpu, tid FROM sched JOIN thread USING (utid)",
        "Running|2000|3|NULL|NULL\nD|1000|NULL|1|read\n1000|3|4");
}

static void unusable_events_are_counted_with_the_first_place(void **state)
{
    (void)state;
    assert_json_gives("[{'ph':'i','ts':1},{'ts':1},{'ph':'B'},{'ph':'X','ts':1,'dur':'x'},{'ph':'b','ts':1},"
                      "{'ph':'s','ts':1},{'ph':'S','ts':1},{'ph':'C','ts':1},{'ph':'T','ts':1},"
                      "{'ph':'M','name':'thread_name'},{'ph':'Z','ts':1},{'ph':'O','ts':1},{}]",
                      "SELECT name, value, severity, detail FROM stats WHERE name GLOB 'json*' ORDER BY name",
                      "json_parser_failure|9|error|first at byte 19, which has no phase\n"
                      "json_unknown_phase|1|data_loss|phase Z, first at byte 189\n"
                      "json_unshown_phase|1|info|phase O, first at byte 207");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_nest_and_keep_thread_time),
        cmocka_unit_test(an_end_closes_its_threads_slice_whatever_its_name),
        cmocka_unit_test(the_late_end_of_a_slice_that_was_cut_short_ends_no_other),
        cmocka_unit_test(pairs_written_child_first_still_nest),
        cmocka_unit_test(complete_events_without_an_end_are_unfinished),
        cmocka_unit_test(overlapping_slices_are_all_kept),
        cmocka_unit_test(events_of_one_time_nest_longest_first),
        cmocka_unit_test(a_begin_and_end_of_one_time_stay_a_pair),
        cmocka_unit_test(the_order_of_events_changes_nothing),
        cmocka_unit_test(a_crowd_at_one_time_is_sorted_too),
        cmocka_unit_test(ids_never_merge_two_threads),
        cmocka_unit_test(metadata_names_and_orders_rows),
        cmocka_unit_test(instants_lie_on_the_track_of_their_scope),
        cmocka_unit_test(args_of_begin_and_end_are_flattened),
        cmocka_unit_test(each_counter_arg_is_a_series),
        cmocka_unit_test(async_slices_nest_by_id_across_threads),
        cmocka_unit_test(local_ids_scopes_and_categories_keep_operations_apart),
        cmocka_unit_test(legacy_async_events_are_told_apart_by_name),
        cmocka_unit_test(a_flow_id_used_again_starts_a_new_flow),
        cmocka_unit_test(a_flow_ends_at_a_slice_that_starts_with_it),
        cmocka_unit_test(a_flow_just_before_an_async_slice_of_its_name_belongs_to_it),
        cmocka_unit_test(slices_may_carry_their_own_flows),
        cmocka_unit_test(thread_states_fill_the_scheduling_tables),
        cmocka_unit_test(unusable_events_are_counted_with_the_first_place),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
