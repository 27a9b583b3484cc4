#include "importers/perfetto/android/jank.h"
#include "tests/system/packets.h"

static void frames_get_slices_verdicts_and_flows(void **state)
{
    struct trace *trace =
        LOAD_PACKETS("8:10 76{3{1:1 2:70 3:90 4:500 5:'main'}}", "8:10 76{3{1:2 2:70 3:90 4:500 5:'popup'}}",
                     "8:11 76{4{1:3 2:70 3:90 4:500 5:'main' 6:2 9:192 10:1 11:1 19:2 20:1.5f}}",
                     "8:12 76{4{1:4 2:70 3:90 4:500 5:'popup' 6:1 7:1 9:1}}", "8:20 76{5{1:1}}",
                     "8:20 76{5{1:2}}", "8:25 76{5{1:3}}", "8:26 76{5{1:4}}", "8:30 76{1{1:5 2:90 3:400}}",
                     "8:31 76{2{1:6 2:90 3:400 4:2 7:16 9:3 15:2 16:1}}", "8:40 76{5{1:6}}",
                     "8:41 76{5{1:99}}", "8:42 76{2{1:7}}");

    (void)state;
    assert_query(trace, "SELECT ts, dur, name, layer_name FROM expected_frame_timeline_slice",
                 "10|10|70|main\n30|-1|90|NULL");
    assert_query(
        trace,
        "SELECT ts, dur, depth, pid, present_type, on_time_finish, jank_type, jank_tag, jank_severity_type "
        "FROM actual_frame_timeline_slice JOIN process USING (upid) ORDER BY ts",
        "11|14|0|500|Late Present|0|App Deadline Missed, Buffer Stuffing|Self Jank|Unknown\n"
        "12|14|0|500|On-time Present|1|None|No Jank|None\n"
        "31|9|0|400|Late Present|0|SurfaceFlinger CPU Deadline Missed|Self Jank|Full");
    assert_query(
        trace,
        "SELECT a.ts, b.ts FROM flow JOIN slice a ON a.id = slice_out JOIN slice b ON b.id = slice_in ORDER BY 1",
        "11|31\n12|31");
    assert_query(
        trace,
        STAT_VALUE("frame_timeline_unpaired_end_event") ";" STAT_VALUE("frame_timeline_event_parser_errors"),
        "1\n1");
    trace_free(trace);
}

static void jank_is_blamed_on_the_right_side(void **state)
{
    (void)state;
    assert_string_equal(jank_tag_name(FRAME_OF_APP, 8, 2), "Other Jank");
    assert_string_equal(jank_tag_name(FRAME_OF_DISPLAY, 8, 2), "Self Jank");
    assert_string_equal(jank_tag_name(FRAME_OF_APP, 128, 2), "Buffer Stuffing");
    assert_string_equal(jank_tag_name(FRAME_OF_DISPLAY, 512, 2), "SurfaceFlinger Stuffing");
    assert_string_equal(jank_tag_name(FRAME_OF_APP, 1, 4), "Dropped Frame");
    assert_string_equal(jank_tag_name(FRAME_OF_DISPLAY, 1024, 1), "Dropped Frame");
    assert_string_equal(jank_tag_name(FRAME_OF_APP, 2048, 1), "Non-perceivable Jank");
    assert_string_equal(present_type_name(4000000000), "Unspecified Present");
}

static void log_lines_are_put_in_the_traces_time(void **state)
{
    struct trace *trace =
        LOAD_PACKETS("6{1{1:6 2:100} 1{1:1 2:5000}}",
                     "8:900 39{1{2:10 3:11 5:5030 6:'Net' 7:6 8:'timed out'} 1{2:'damaged'}"
                     "  1{2:10 3:10 5:5020 9{1:'n' 2:-3} 9{1:'s' 4:'x'} 9{1:'f' 3:0.5f} 9{2:1}} 2{1:9 2:2}}");

    (void)state;
    assert_query(
        trace,
        "SELECT ts, tid, prio, tag, msg FROM android_logs JOIN thread USING (utid) ORDER BY android_logs.id",
        "120|10|4|NULL| n=-3 s=\"x\" f=0.500000\n130|11|6|Net|timed out");
    assert_query(trace, STAT_VALUE("android_log_num_failed") ";" STAT_VALUE("probe_packet_damaged"), "2\n1");
    trace_free(trace);
}

static void each_package_is_listed_once(void **state)
{
    struct trace *trace = LOAD_PACKETS("47{1{1:'com.a' 2:10001 3:1 5:7}}",
                                       "47{1{1:'com.a' 2:10001} 1{1:'com.b' 2:10002 4:1} 2:1 3:1}");

    (void)state;
    assert_query(
        trace, "SELECT package_name, uid, debuggable, profileable_from_shell, version_code FROM package_list",
        "com.a|10001|1|0|7\ncom.b|10002|0|1|0");
    assert_query(trace, "SELECT count(*) FROM stats WHERE name GLOB 'packages_list_*' AND value", "2");
    trace_free(trace);
}

static void batteries_give_counters(void **state)
{
    struct trace *trace =
        LOAD_PACKETS("8:1 38{1:900 2:55.5f 3:-250000 4:-7 7:4000000}", "8:2 38{5:'aux' 6:8000 7:4000000}");

    (void)state;
    assert_query(
        trace, COUNTER_VALUES,
        "batt.aux.charge_uah|2000\nbatt.aux.voltage_uv|4000000\nbatt.capacity_pct|55.5\nbatt.charge_uah|900\n"
        "batt.current.avg_ua|-7\nbatt.current_ua|-250000\nbatt.power_mw|1000\nbatt.voltage_uv|4000000");
    trace_free(trace);
}

static void rail_readings_keep_their_own_times(void **state)
{
    struct trace *trace = LOAD_PACKETS(
        "8:9000000 40{1{1:0 2:'S4M_VDD_CPUCL0' 3:'CPU'} 1{1:1 2:'OTHER'} 2{1:0 2:3 3:30} 2{1:1 3:5}}",
        "8:9500000 40{2{1:0 2:2 3:20} 2{1:7 3:1}}");

    (void)state;
    assert_query(
        trace,
        "SELECT ts, name, CAST(value AS INT) FROM counter c JOIN counter_track t ON t.id = track_id ORDER BY c.id",
        "2000000|power.rails.cpu.little|20\n3000000|power.rails.cpu.little|30\n9000000|power.OTHER_uws|5");
    assert_query(trace, STAT_VALUE("power_rail_unknown_index"), "1");
    trace_free(trace);
}

static void device_state_gives_counters_and_facts(void **state)
{
    struct trace *trace = LOAD_PACKETS(
        "8:1 70{1:2}", "8:3 71{3:64}", "8:3 71{2:10 3:32}",
        "8:2 86{1{1:'debug.tracing.screen_state' 2:'1'} 1{1:'debug.tracing.battery_stats.wifi' 2:'3'}}",
        "8:2 86{1{1:'debug.tracing.device_state' 2:'1:OPEN'} 1{1:'debug.tracing.mcc' 2:'n/a'}}");

    (void)state;
    assert_query(trace, COUNTER_VALUES ", t.id",
                 "GPU Memory|64\nGPU Memory|32\nScreenState|2,1\nbattery_stats.wifi|3");
    assert_query(trace, "SELECT name FROM slice; SELECT str_value FROM metadata WHERE name GLOB '*.mcc'",
                 "1:OPEN\nn/a");
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_get_slices_verdicts_and_flows),
        cmocka_unit_test(jank_is_blamed_on_the_right_side),
        cmocka_unit_test(log_lines_are_put_in_the_traces_time),
        cmocka_unit_test(each_package_is_listed_once),
        cmocka_unit_test(batteries_give_counters),
        cmocka_unit_test(rail_readings_keep_their_own_times),
        cmocka_unit_test(device_state_gives_counters_and_facts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
