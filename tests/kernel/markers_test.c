#include "importers/common/kernel/marker_text.h"
#include "importers/common/kernel/syscall_names.h"
#include "tests/kernel/script.h"

#define MARK(ts, tid, text) #ts " 0 " #tid " print buf='" text "'\n"

static void markers_nest_on_their_thread_and_place_it_in_its_process(void **state)
{
    (void)state;
    assert_script(
        MARK(1, 11, "B|10|outer|part") MARK(2, 11, "B|10|") MARK(3, 11, "I|10|now") MARK(4, 11, "E")
            MARK(5, 11, "E|10") MARK(6, 11, "E|10"),
        "SELECT s.ts, s.dur, s.depth, s.name, pid FROM slice s JOIN thread_track t ON t.id = s.track_id "
        "JOIN thread USING (utid) JOIN process USING (upid)",
        "1|4|0|outer|part|10\n2|2|1|[empty slice name]|10\n3|0|2|now|10");
}

static void async_slices_overlap_and_ignore_a_repeated_start(void **state)
{
    (void)state;
    assert_script(MARK(1, 11, "S|10|load|1") MARK(2, 11, "S|10|load|2") MARK(3, 11, "S|10|load|1")
                      MARK(4, 12, "F|10|load|1") MARK(9, 12, "F|10|load|2"),
                  TRACK_SLICES, "1|3|load|load\n2|7|load|load");
}

static void a_named_track_records_who_began_and_ended_a_slice(void **state)
{
    struct trace *trace =
        script_load(MARK(1, 11, "G|10|lane|job|5") MARK(2, 11, "N|10|lane|tick") MARK(3, 12, "H|10|lane|5")
                        MARK(4, 11, "G|10|lane|job|6") MARK(6, 11, "H|10|lane|job|6")
                            MARK(7, 11, "N|10|DeviceStateChanged|folded"));

    (void)state;
    assert_query(trace, TRACK_SLICES,
                 "1|2|job|lane\n2|0|tick|lane\n4|2|job|lane\n7|0|folded|DeviceStateChanged");
    assert_query(trace,
                 "SELECT key, tid FROM slice JOIN args USING (arg_set_id) JOIN thread ON utid = int_value "
                 "WHERE ts = 1 ORDER BY 1",
                 "end_utid|12\nutid|11");
    trace_free(trace);
}

static void counters_belong_to_the_process_but_for_a_few(void **state)
{
    (void)state;
    assert_script(
        MARK(1, 11, "C|10|depth|-3|extra") MARK(2, 99, "C|10|depth|-0.25") MARK(3, 11, "C|10|ScreenState|2")
            MARK(4, 11, "C|10|battery_stats.wifi|1"),
        "SELECT t.name, pid, CAST(value * 100 AS INT) FROM counter c JOIN _full_track t ON t.id = c.track_id "
        "LEFT JOIN process_counter_track p ON p.id = t.id LEFT JOIN process ON process.upid = p.upid",
        "depth|10|-300\ndepth|10|-25\nScreenState|NULL|200\nbattery_stats.wifi|NULL|100");
}

static void low_memory_kills_are_marked_on_the_victim(void **state)
{
    struct trace *trace = script_load(MARK(1, 5, "B|5|lmk,30,2,900,1") MARK(2, 5, "C|5|kill_one_process|31")
                                          MARK(3, 5, "C|5|kill_one_process|0") MARK(4, 5, "B|5|lmk,32"));

    (void)state;
    assert_query(
        trace,
        "SELECT s.name, pid FROM slice s JOIN process_track t ON t.id = s.track_id JOIN process USING (upid)",
        "mem.lmk|30\nmem.lmk|31");
    assert_query(trace, SAMPLES " LIMIT 1", "1|oom_score_adj|900");
    trace_free(trace);
}

static void only_text_that_tries_to_be_a_marker_can_be_malformed(void **state)
{
    static const char *const malformed[] = {"B|x|name",     "B|-1|name",   "I|1|",
                                            "C|1|name",     "C|1|name|1x", "S|1|name|",
                                            "G|1|track||1", "H|1|track",   "N|1|track"};
    static const char *const free_text[] = {"", "\n", "Begin|1|name", "trace_event_clock_sync: parent_ts=1",
                                            "Q|1"};
    struct marker marker;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_int_equal(marker_parse(bytes_of_text(malformed[i]), &marker), MARKER_MALFORMED);
    for (size_t i = 0; i < COUNT_OF(free_text); i++)
        assert_int_equal(marker_parse(bytes_of_text(free_text[i]), &marker), MARKER_FREE_TEXT);
    assert_int_equal(marker_parse(BYTES_LITERAL("B|1|name\r\n\0"), &marker), MARKER_VALID);
    assert_true(bytes_equal(marker.name, BYTES_LITERAL("name")));

    struct trace *trace = script_load(MARK(1, 1, "hello") MARK(2, 1, "C|1|name"));
    assert_int_equal(stat_value(trace, "systrace_parse_failure"), 1);
    trace_free(trace);
}

static void drivers_give_markers_as_fields(void **state)
{
    struct trace *trace = script_load("1 0 5 dpu_tracing_mark_write pid=9 type=66 name='commit'\n"
                                      "2 0 5 tracing_mark_write pid=9 trace_begin=1 trace_name='kick'\n"
                                      "3 0 5 tracing_mark_write pid=9 trace_begin=0\n"
                                      "4 0 5 zero pid=9 flag=2\n"
                                      "5 0 5 zero pid=9 flag=4 name='level' value=3\n"
                                      "6 0 5 zero pid=9 flag=0");

    (void)state;
    assert_query(trace, SLICES, "1|3|commit\n2|1|kick");
    assert_query(trace, SAMPLES, "5|level|3");
    assert_int_equal(stat_value(trace, "systrace_parse_failure"), 1);
    trace_free(trace);
}

static void a_marker_ends_the_write_that_carries_it(void **state)
{
    (void)state;
    assert_script(
        MACHINE("6.1", "x86_64") "1 0 1 sys_enter id=1\n" MARK(
            2, 1,
            "B|1|work") "3 0 1 sys_exit id=1\n"
                        "4 0 1 sys_enter id=1\n" MARK(
                            5, 1,
                            "E|1") "6 0 1 sys_exit id=1\n"
                                   "7 0 1 sys_enter id=15\n8 0 1 sys_exit id=-1\n9 0 1 sys_enter id=900\n10 0 1 sys_exit id=900 ret=-2",
        "SELECT ts, dur, name, extract_arg(arg_set_id, 'ret') FROM slice",
        "1|1|sys_write|NULL\n2|3|work|NULL\n4|1|sys_write|NULL\n7|0|sys_rt_sigreturn|NULL\n9|1|sys_900|-2");
}

#define OWN_EVENTS "packet{1{1:0 2{1:2 2:1 327{1:'sys_enter_read'}} 2{1:3 2:1 327{1:'sys_exit_read'}}}}\n"

static void a_call_is_one_slice_whichever_events_report_it(void **state)
{
    (void)state;
    assert_script(OWN_EVENTS, SLICES, "2|1|sys_read");
    assert_script(MACHINE("6.1", "aarch64") OWN_EVENTS "1 0 1 sys_enter id=63\n4 0 1 sys_exit id=63", SLICES,
                  "1|3|sys_read");
}

static void system_calls_are_named_by_architecture(void **state)
{
    static const struct {
        const char *machine;
        uint64_t number;
        const char *name;
    } calls[] = {
        {"x86_64", 0, "read"},     {"x86_64", 202, "futex"},
        {"x86_64", 435, "clone3"}, {"x86_64", 403, ""},
        {"aarch64", 98, "futex"},  {"riscv64", 260, "wait4"},
        {"armv7l", 240, "futex"},  {"armv8l", 422, "futex_time64"},
        {"i686", 240, "futex"},    {"i686", 435, "clone3"},
        {"s390x", 3, ""},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (!bytes_equal(syscall_name(bytes_of_text(calls[i].machine), calls[i].number),
                         bytes_of_text(calls[i].name)))
            fail_msg("%s on %s", calls[i].name, calls[i].machine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markers_nest_on_their_thread_and_place_it_in_its_process),
        cmocka_unit_test(async_slices_overlap_and_ignore_a_repeated_start),
        cmocka_unit_test(a_named_track_records_who_began_and_ended_a_slice),
        cmocka_unit_test(counters_belong_to_the_process_but_for_a_few),
        cmocka_unit_test(low_memory_kills_are_marked_on_the_victim),
        cmocka_unit_test(only_text_that_tries_to_be_a_marker_can_be_malformed),
        cmocka_unit_test(drivers_give_markers_as_fields),
        cmocka_unit_test(a_marker_ends_the_write_that_carries_it),
        cmocka_unit_test(a_call_is_one_slice_whichever_events_report_it),
        cmocka_unit_test(system_calls_are_named_by_architecture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
