/* In these traces, every text that must go says "hide" and each that must stay says "keep" and a letter. */
#include <zlib.h>

#include "tests/redact/redacting.h"

#define EVENT(ts, emitter, content) "1{1:0 2{1:" #ts " 2:" #emitter " " content "}}"
#define MARKER(ts, tid, text) EVENT(ts, tid, "3{2:'" text "'}")
#define WAKING(ts, tid, name) EVENT(ts, 0, "20{2:" #tid " 1:'" name "'}")
#define FORK(ts, parent, pid, name) EVENT(ts, parent, "235{1:" #pid " 2:'" name "'}")
#define FREE(ts, pid) EVENT(ts, 0, "240{2:" #pid "}")
#define LISTED(ts, pid, ppid, uid, name) "8:" #ts " 2{1{1:" #pid " 2:" #ppid " 5:" #uid " 3:'" name "'}}"

/* Checks that "hide" is gone, and that "keep" stays with each of `letters`. Returns the loaded result. */
static struct trace *check(const struct redact_target *target, const char *letters, struct buffer original)
{
    struct buffer redacted = redact_and_free(original, target);

    assert_false(spells(&redacted, "hide"));
    for (; *letters; letters++)
        if (!spells(&redacted, (const char[]){'k', 'e', 'e', 'p', *letters, '\0'}))
            fail_msg("keep%c was lost", *letters);
    return load_and_free(redacted);
}

#define CHECK(target, letters, ...) trace_free(check(target, letters, ENCODE_PACKETS(__VA_ARGS__)))

static void assert_refused(const struct redact_target *target, struct buffer original, const char *expected)
{
    struct buffer redacted = {0}, said = {0};
    struct redact_report report = {0};
    struct error err = {0};

    assert_false(redact_bytes(buffer_bytes(&original), target, &redacted, &report, &err));
    assert_int_equal(redacted.size, 0);
    buffer_add_text(&said, err.message);
    for (size_t i = 0; i < report.candidates.count; i++)
        buffer_printf(&said, "/%s", report.candidates.items[i]);
    assert_contains(buffer_text(&said), expected);
    redact_report_free(&report);
    buffer_free(&said);
    buffer_free(&redacted);
    buffer_free(&original);
}

static void the_tree_keeps_its_shape(void **state)
{
    struct trace *trace = check(
        BY_PID(10), "abc",
        ENCODE_PACKETS(
            "8:5 2{1{1:1 2:0 3:'hide' 5:0} 1{1:10 2:1 3:'keepa' 5:33} 1{1:11 2:10 3:'keepb'} 1{1:20 2:1 3:'hide' 3:'hide'}"
            "  2{1:12 3:10 2:'keepc'} 2{1:21 3:20 2:'hide'}}",
            "2{1{1:10 2:1 3:'hide: no time'} 2{1:12 3:10 2:'hide: no time'}}"));

    (void)state;
    assert_query(trace, "SELECT c.pid, p.pid, c.name FROM process c JOIN process p ON p.upid = c.parent_upid",
                 "1|0|NULL\n10|1|keepa\n11|10|keepb\n20|1|NULL");
    assert_query(trace, "SELECT pid FROM thread JOIN process USING (upid) WHERE tid = 21", "20");
    trace_free(trace);
    CHECK(BY_PID(10), "a", LISTED(5, 10, 1, 0, "keepa"),
          "8:6 2{1{2:10 3:'hide'} 2{3:10 2:'hide'} 2{1:10 2:'hide'}}");
}

static void a_pid_means_its_first_holder(void **state)
{
    (void)state;
    CHECK(BY_PID(10), "ab", LISTED(5, 10, 1, 0, "keepa"), FORK(6, 10, 11, "keepb"), FREE(7, 10),
          FORK(8, 1, 10, "hide"), FORK(9, 10, 12, "hide"), MARKER(10, 10, "hide"));
}

static void a_change_of_user_changes_the_owner(void **state)
{
    (void)state;
    CHECK(BY_UID(33), "abc", LISTED(10, 7, 1, 0, "hide"), MARKER(15, 7, "hide"), FORK(16, 7, 8, "hide"),
          LISTED(20, 7, 1, 33, "keepa"), MARKER(25, 7, "keepb"), LISTED(30, 7, 1, 33, "keepc"),
          MARKER(35, 7, "hide"), LISTED(40, 7, 1, 0, "hide"));
}

static void reuse_is_noticed_without_kernel_events(void **state)
{
    (void)state;
    CHECK(BY_PID(7), "a", LISTED(10, 7, 5, 0, "keepa"), MARKER(15, 7, "hide"), LISTED(20, 7, 6, 0, "hide"));
    CHECK(BY_PID(7), "a", "8:10 2{1{1:7 2:1 3:'keepa' 7:1}}",
          "8:900000000 2{1{1:7 2:1 3:'hide' 7:800000000}}");
    CHECK(BY_PID(7), "ab", "8:10 2{1{1:7 2:5 3:'keepa' 7:1}}", "8:20 2{1{1:7 2:1 3:'keepb' 7:1}}");
    CHECK(BY_UID(33), "ab", MARKER(5, 7, "hide"), FREE(6, 7), MARKER(7, 7, "keepa"),
          LISTED(10, 7, 1, 33, "keepb"));
    CHECK(BY_UID(33), "a", MARKER(5, 7, "hide"), "8:10 2{1{1:7 2:1 5:33 3:'keepa' 7:8}}");
    CHECK(BY_UID(33), "a", LISTED(1, 7, 1, 33, "x"), "8:5 2{2{1:8 3:7 2:'keepa'}}", MARKER(6, 8, "hide"),
          "8:9 2{2{1:8 3:20 2:'hide'}}");
}

static void a_task_born_during_a_scan_is_the_one_listed(void **state)
{
    (void)state;
    CHECK(BY_UID(33), "a", "8:10 2{1{1:7 2:1 5:33 3:'x'} 3:20}", FORK(15, 1, 7, "x"), MARKER(30, 7, "keepa"));
    CHECK(BY_UID(33), "a", LISTED(1, 7, 1, 33, "keepa"), "8:10 2{1{1:7 2:1 5:33 3:'hide'} 3:20}", FREE(12, 7),
          FORK(15, 1, 7, "hide"), MARKER(30, 7, "hide"));
}

static void a_name_inherited_from_a_stranger_is_hidden(void **state)
{
    (void)state;
    CHECK(BY_PID(7), "a", FORK(10, 1, 7, "hide"), EVENT(14, 7, "236{2:'hide' 3:'keepa'}"));
    CHECK(BY_PID(7), "ab", FORK(10, 1, 7, "hide"), LISTED(11, 7, 1, 0, "hide"), MARKER(12, 7, "keepa"),
          FORK(13, 7, 8, "hide"), EVENT(14, 7, "236{1:7 2:'hide' 3:'keepb'}"),
          EVENT(15, 8, "236{1:8 2:'hide' 3:'x'}"));
    CHECK(BY_UID(33), "a", FORK(10, 1, 7, "keepa"), LISTED(20, 7, 1, 33, "x"),
          EVENT(30, 9, "236{1:9 3:'hide'}"));
    CHECK(BY_UID(33), "a", FORK(10, 1, 7, "hide"), LISTED(20, 7, 1, 33, "x"), WAKING(30, 7, "keepa"));
}

static void repeated_sightings_do_not_blur_a_reuse(void **state)
{
    enum {
        POLLS = 20000
    };
    struct buffer trace = {0};

    (void)state;
    for (int ts = 1; ts <= 2 * POLLS; ts++)
        proto_text_add(&trace, "1{8:%d 2{1{1:7 2:1 5:%d 3:'%s'}}}", 10 * ts, ts <= POLLS ? 33 : 0,
                       ts <= POLLS ? "x" : "hide");
    proto_text_add(&trace, "1{" MARKER(199999, 7, "keepa") "} 1{" MARKER(200001, 7, "hide") "}");
    trace_free(check(BY_UID(33), "a", trace));
}

static void a_package_covers_every_android_user(void **state)
{
    static const char list[] =
        "47{1{1:'keepa' 2:10050} 1{1:'hide.twin' 2:10050} 1{1:'hide' 2:10051} 1{1:'keepd' 2:1000}}";

    (void)state;
    CHECK(BY_PACKAGE("keepa"), "abc", list, LISTED(1, 7, 1, 10050, "keepa:keepb"),
          LISTED(1, 8, 1, 1010050, "/bin/keepc"), LISTED(1, 9, 1, 10050, "hide.twin:remote"),
          LISTED(1, 10, 1, 10051, "hide"));
    CHECK(BY_PACKAGE("keepd"), "de", list, LISTED(1, 7, 1, 1000, "keepd:keepe"),
          LISTED(1, 8, 1, 1000, "hide_server"));
    struct trace *trace = check(BY_PID(7), "a", ENCODE_PACKETS(list, LISTED(1, 7, 1, 10050, "keepa")));
    assert_query(trace, "SELECT package_name FROM package_list", "keepa");
    trace_free(trace);
}

static void blocked_reasons_and_memory_are_judged_by_both_sides(void **state)
{
    struct trace *trace = check(
        BY_PID(7), "a",
        ENCODE_PACKETS(LISTED(1, 7, 1, 0, "x"), "12{26{1:1 2:'keepa'} 26{1:2 2:'hide'}}",
                       EVENT(10, 7, "18{1:7 2:1}"), EVENT(11, 9, "18{1:7 2:1}"), EVENT(12, 7, "18{1:9 2:2}"),
                       EVENT(13, 9, "18{1:9 2:2}"), EVENT(14, 7, "313{2:4096 3:1}"),
                       EVENT(15, 7, "313{2:4096 3:0}"), EVENT(16, 9, "313{2:4096 3:1}"),
                       EVENT(17, 7, "359{4:4096 1:1}"), EVENT(18, 7, "359{4:4096 1:0}"),
                       EVENT(19, 9, "11{1:300}"), EVENT(20, 7, "334{1:1}")));

    (void)state;
    assert_query(
        trace, "SELECT ts, e.name, tid FROM ftrace_event e JOIN thread USING (utid) ORDER BY ts",
        "10|sched_blocked_reason|7\n11|sched_blocked_reason|0\n14|rss_stat|7\n17|rss_stat_throttled|7\n19|cpu_frequency|9");
    trace_free(trace);
}

static void other_clocks_are_related_to_the_timeline(void **state)
{
    (void)state;
    CHECK(BY_PID(7), "ab", "6{1{1:6 2:1000} 1{1:5 2:0} 1{1:3 2:500}}", LISTED(1001, 7, 1, 0, "x"),
          "1{5:4 2{1:5 2:7 3{2:'keepa'}}}", "1{5:4 6:1 7:1001 2{1:10 240{2:7}} 2{1:11 2:7 3{2:'hide'}}}",
          "8:505 58:3 79:7 11{23:'keepb'}", "8:515 58:3 79:7 11{23:'hide'}",
          "98:5 8:1002 79:7 11{23:'hide: another machine'}");
}

static void dropped_packets_leave_incremental_times_right(void **state)
{
    struct trace *trace = check(
        BY_PID(7), "ab",
        ENCODE_PACKETS("10:2 13:1 59{58:64 11{11:70}} 6{1{1:6 2:1000} 1{1:64 2:0 3:1}}",
                       "10:2 60{1:70 4{1:7 2:7}}", "10:2 60{1:90 4{1:9 2:9 5:'hide'}}",
                       "10:2 60{1:91 5:90 2:'hide'}", "10:2 60{1:71 5:70 2:'keepb'}",
                       "10:2 8:10 12{2{1:1 2:'hide'} 2{1:2 2:'keepa'} 1{1:3 2:'cat'}} 11{9:3 11:91 10:1}",
                       "10:2 8:5 11{9:3 10:2 3:[3]}", "10:2 8:1 11{23:'hide' 6{18:9}}",
                       "10:2 8:1 11{9:3 11:71 10:2}", "10:2 8:1 11{9:3 11:555 23:'hide'}"));

    (void)state;
    assert_query(trace, "SELECT ts, category, name FROM slice", "1015|cat|keepa\n1017|NULL|keepa");
    trace_free(trace);
}

static void typed_fields_stay_where_they_speak_only_of_the_target(void **state)
{
    struct trace *trace = check(
        BY_PID(7), "ab",
        ENCODE_PACKETS("10:2 79:7 13:1 60{1:70 4{1:7 2:7}} 12{25{1:1 2:'keepa'} 25{1:2 2:'hide'}}",
                       "10:2 79:7 8:5 11{9:3 11:70 28{4:1 3:16} 38{3:'keepb'} 50{1:'hide'} 1001{1:'hide'}}",
                       "10:3 79:9 8:6 11{9:3 38{3:'hide'}}"));

    (void)state;
    assert_query(trace,
                 "SELECT extract_arg(arg_set_id, 'chrome_histogram_sample.name'), "
                 "extract_arg(arg_set_id, 'chrome_histogram_sample.sample'), "
                 "extract_arg(arg_set_id, 'chrome_mojo_event_info.mojo_interface_tag') FROM slice",
                 "keepa|16|keepb");
    trace_free(trace);
}

static void writers_are_told_apart_in_containers_and_old_traces(void **state)
{
    (void)state;
    CHECK(BY_PID(50), "a", "8:1 2{1{1:50 2:1 3:'x' 6:1} 1{1:60 2:1 3:'hide' 6:1}}",
          "10:2 79:50 8:2 60{1:5 3{1:1 6:'keepa'}}", "10:3 79:60 8:2 60{1:6 3{1:1 6:'hide'}}",
          "10:3 79:60 8:3 60{1:7 3{1:50 6:'hide'}}", "10:2 79:50 8:3 60{1:8 3{1:60 6:'hide'}}");
    CHECK(BY_PID(7), "abc", "10:2 43{1:7 6:'keepa'}", "10:2 44{1:7 2:8 5:'keepb'}", "10:2 11{1:5 23:'keepc'}",
          "10:3 44{1:9 2:9 5:'hide'}", "10:3 11{1:5 23:'hide'}");
    CHECK(BY_UID(33), "a", "10:2 79:7 3:33 60{1:5 3{1:7 6:'keepa'}}", "10:2 79:7 3:33 8:9 11{11:5}",
          "10:3 79:9 3:0 60{1:6 3{1:9 6:'hide'}}");
    CHECK(BY_PID(7), "ab", MARKER(5, 8, "B|7|keepa"), WAKING(6, 8, "keepb"), MARKER(7, 9, "B|9|hide"));
    CHECK(BY_PID(7), "", LISTED(1, 7, 1, 0, "x"), MARKER(5, 8, "B|7|hide"));
}

static void frames_end_only_where_they_began(void **state)
{
    struct trace *trace =
        check(BY_PID(7), "a",
              ENCODE_PACKETS(LISTED(1, 7, 1, 0, "x"), "8:10 76{4{1:1 2:1 3:1 4:7 5:'keepa'}}",
                             "8:11 76{2{1:2 2:1 3:9}}", "8:20 76{5{1:1}}", "8:21 76{5{1:2}}",
                             "8:22 71{2:7 3:64}", "8:22 71{2:9 3:32}"));

    (void)state;
    assert_query(trace, "SELECT ts, dur FROM slice; SELECT CAST(value AS INT) FROM counter", "10|10\n64");
    assert_query(
        trace, "SELECT count(*) FROM stats WHERE name = 'frame_timeline_unpaired_end_event' AND value", "0");
    trace_free(trace);
}

static struct buffer deflated(struct buffer packets, size_t bytes_lost)
{
    uint8_t squeezed[256];
    uLongf size = sizeof squeezed;
    struct buffer trace = {0};

    assert_int_equal(compress(squeezed, &size, packets.data, packets.size), Z_OK);
    const size_t start = wire_begin_message(&trace, 1);
    wire_add_bytes(&trace, 50, bytes_of(squeezed, size - bytes_lost));
    wire_end_message(&trace, start);
    buffer_free(&packets);
    return trace;
}

static void compressed_packets_are_opened(void **state)
{
    (void)state;
    trace_free(check(BY_PID(7), "a",
                     deflated(ENCODE_PACKETS(LISTED(1, 7, 1, 0, "keepa"), LISTED(1, 9, 1, 0, "hide")), 0)));
}

static void what_cannot_be_parsed_is_refused(void **state)
{
    static const char *const damaged[] = {
        "1:'\xff'",
        "1{2:'\xff'}",
        "1{2{4:'\xff'}}",
        "1{2{235:'\xff'}}",
        "1{4{1:[1 2] 2:[0] 3:[7] 4:[0] 6:[0]}}",
        "1{4{1:[1] 3:[7] 6:[0]}}",
        "1{4{2:[0]}}",
        "2{1:'\xff'}",
        "9{1:'\xff'}",
        "76:'\xff'",
        "12{2:'\xff'}",
        "60:'\xff'",
        "6:'\xff'",
        "59:'\xff'",
        "45{1:'\xff'}",
        "8:2 79:7 11{4:'\xff'}",
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(damaged); i++)
        assert_refused(BY_PID(7), ENCODE_PACKETS(LISTED(1, 7, 1, 0, "x"), damaged[i]),
                       "the packet at byte 17 cannot be parsed");
    assert_refused(BY_PID(7), deflated(ENCODE_PACKETS(LISTED(1, 7, 1, 0, "x")), 9), "");
}

static void endless_nesting_is_cut_short(void **state)
{
    enum {
        DEPTH = 3000
    };
    struct buffer trace = ENCODE_PACKETS(LISTED(1, 7, 1, 0, "x"));
    size_t starts[DEPTH];

    (void)state;
    starts[0] = wire_begin_message(&trace, 1);
    proto_text_add(&trace, "8:2 79:7");
    for (size_t i = 1; i < DEPTH; i++)
        starts[i] = wire_begin_message(&trace, i == 2 ? 4 : 11);
    proto_text_add(&trace, "6:'hide'");
    for (size_t i = DEPTH; i-- > 0;)
        wire_end_message(&trace, starts[i]);
    trace_free(check(BY_PID(7), "", trace));
}

static void a_missing_target_lists_the_candidates(void **state)
{
    static const char tree[] = "8:1 2{1{1:7 2:1 5:10050 3:'app'} 1{1:8 2:2 5:0 3:'kswapd0'}}";
    static const char list[] = "47{1{1:'com.running' 2:10050} 1{1:'com.stopped' 2:10051}}";

    (void)state;
    assert_refused(BY_PID(99), ENCODE_PACKETS(tree), "no process with pid 99/--pid 7  app");
    assert_refused(BY_UID(99), ENCODE_PACKETS(tree),
                   "no process with uid 99/--uid 10050  app/--uid 0  kswapd0");
    assert_refused(BY_PACKAGE("com.stopped"), ENCODE_PACKETS(tree, list),
                   "package com.stopped/--package com.running");
    assert_refused(BY_PACKAGE("com.any"), ENCODE_PACKETS(tree), "use --uid or --pid/--uid 10050  app");
    assert_refused(BY_UID(0), ENCODE_PACKETS(MARKER(5, 8, "B|7|x")), "data source/--pid 7");
    assert_refused(BY_UID(0), ENCODE_PACKETS(WAKING(1, 7, "x")), "linux.process_stats");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_keeps_its_shape),
        cmocka_unit_test(a_pid_means_its_first_holder),
        cmocka_unit_test(a_change_of_user_changes_the_owner),
        cmocka_unit_test(reuse_is_noticed_without_kernel_events),
        cmocka_unit_test(a_task_born_during_a_scan_is_the_one_listed),
        cmocka_unit_test(a_name_inherited_from_a_stranger_is_hidden),
        cmocka_unit_test(repeated_sightings_do_not_blur_a_reuse),
        cmocka_unit_test(a_package_covers_every_android_user),
        cmocka_unit_test(blocked_reasons_and_memory_are_judged_by_both_sides),
        cmocka_unit_test(other_clocks_are_related_to_the_timeline),
        cmocka_unit_test(dropped_packets_leave_incremental_times_right),
        cmocka_unit_test(writers_are_told_apart_in_containers_and_old_traces),
        cmocka_unit_test(frames_end_only_where_they_began),
        cmocka_unit_test(compressed_packets_are_opened),
        cmocka_unit_test(what_cannot_be_parsed_is_refused),
        cmocka_unit_test(endless_nesting_is_cut_short),
        cmocka_unit_test(typed_fields_stay_where_they_speak_only_of_the_target),
        cmocka_unit_test(a_missing_target_lists_the_candidates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
