#include "tests/system/packets.h"

#define METADATA(name) "SELECT coalesce(str_value, int_value) FROM metadata WHERE name = '" name "'"

static void a_process_tree_names_processes_and_threads(void **state)
{
    struct trace *trace = LOAD_PACKETS(
        "8:900 2{ 1{1:10 2:1 3:'/opt/my app' 3:'-v' 5:33 7:500 8:0} 1{1:11 2:10 3:'nginx: worker process' 6:11 6:1}"
        "  1{1:12 2:2 3:'kworker/0:1-events' 9:1 8:1} 1{1:13 2:10 3:''} 1{1:15 2:2 3:'kworker/u8:0+flush'}"
        "  2{1:14 3:10 2:'kworker/of-mine' 4:14} 2{1:15 3:15 2:'kworker/u8:0+flush'} }");

    (void)state;
    assert_query(
        trace,
        "SELECT c.pid, p.pid, c.name, c.cmdline, c.uid, c.start_ts, extract_arg(c.arg_set_id, 'is_kthread') "
        "FROM process c JOIN process p ON p.upid = c.parent_upid WHERE c.pid < 15",
        "10|1|/opt/my app|/opt/my app -v|33|500|0\n11|10|nginx:|nginx: worker process|NULL|NULL|NULL\n"
        "12|2|kworker/0:1|kworker/0:1|NULL|NULL|1\n13|10|NULL|NULL|NULL|NULL|NULL");
    assert_query(trace, "SELECT tid, name FROM thread WHERE tid > 0 AND name NOT NULL ORDER BY tid",
                 "12|kworker/0:1\n14|kworker/of-mine\n15|kworker/u8:0");
    trace_free(trace);
}

static void process_stats_give_counters_threads_and_files(void **state)
{
    struct trace *trace = LOAD_PACKETS("8:200 9{1{1:10 3:3 10:-900 17:1 21:55 13:2 12:1}}",
                                       "8:100 9{1{1:10 3:2 11{1:11} 15{1:4 2:'/var/log/x'}}}");

    (void)state;
    assert_query(
        trace, COUNTER_VALUES,
        "chrome.private_footprint_kb|2048\nmem.rss|2048,3072\nmem.smaps.pss|1024\noom_score_adj|-900\nruntime.user_ns|55");
    assert_query(trace, "SELECT fd, ts, pid, path FROM filedescriptor JOIN process USING (upid)",
                 "4|100|10|/var/log/x");
    assert_query(trace, "SELECT pid FROM thread JOIN process USING (upid) WHERE tid = 11", "10");
    trace_free(trace);
}

static void memory_counters_get_the_kernels_names(void **state)
{
    struct trace *trace = LOAD_PACKETS(
        "45{6:16384}", "8:1 7{1{1:2 2:3} 1{1:38 2:1} 1{1:999 2:1} 2{1:50 2:7} 2{1:188 2:8} 14{1:3 2:9}"
                       "  12{1:'0' 2:'DMA' 3:5 3:6} 18{1:'dentry' 2:2 3:3}}");

    (void)state;
    assert_query(
        trace, COUNTER_VALUES,
        "ION_heap_pool|1024\nMemFree|3072\nmem.buddyinfo[0][DMA][16 kB]|5\nmem.buddyinfo[0][DMA][32 kB]|6\n"
        "mem.slab.dentry|98304\npgmajfault|7\npsi.io.some|9\nworkingset_restore_file|8");
    assert_query(trace, STAT_VALUE("sys_stats_unknown_keys"), "1");
    trace_free(trace);
}

static void cpu_and_device_counters_are_read(void **state)
{
    struct trace *trace = LOAD_PACKETS(
        "8:1 7{3{1:1 2:10 9:4} 3{2:1} 3{1:4000000000} 11:300 11:400 4:6 5:7 6{1:3 2:8} 8{1:1 2:9}"
        "  16{1:1 2{1:'C1' 2:5}} 10{1:'bus' 2:11} 15{2:41 3:'cpu-thermal'} 17:350}");

    (void)state;
    assert_query(
        trace,
        "SELECT name, cpu, CAST(value AS INT) FROM counter JOIN cpu_counter_track t ON t.id = track_id WHERE value ORDER BY 1, 2",
        "cpu.times.steal_ns|1|4\ncpu.times.user_ns|1|10\ncpufreq|0|300\ncpufreq|1|400\ncpuidle1.C1|1|5");
    assert_query(
        trace,
        "SELECT name, CAST(value AS INT) FROM counter JOIN _full_track t ON t.id = track_id WHERE t.cpu IS NULL ORDER BY 1",
        "bus Frequency|11\ncpu-thermal|41\ngpufreq|350\nnum_forks|6\nnum_irq (id: 3)|8\nnum_irq_total|7\nnum_softirq (id: 1)|9");
    assert_query(trace, STAT_VALUE("invalid_cpu_times"), "2");
    trace_free(trace);
}

static void disk_totals_become_amounts_and_rates(void **state)
{
    struct trace *trace = LOAD_PACKETS("8:1 7{13{1:'a' 2:2048 3:100 8:1} 13{1:'b' 2:9}}",
                                       "8:2 7{13{1:'a' 2:6144 3:600 4:1024 8:4 9:7}}");

    (void)state;
    assert_query(
        trace, COUNTER_VALUES,
        "diskstat.[a].discard_amount|0\ndiskstat.[a].discard_throughput|0\ndiskstat.[a].flush_amount|3\ndiskstat.[a].flush_time|7\n"
        "diskstat.[a].read_amount|2\ndiskstat.[a].read_throughput|4\ndiskstat.[a].write_amount|0.5\ndiskstat.[a].write_throughput|0");
    trace_free(trace);
}

static void clusters_follow_capacity_or_else_frequency(void **state)
{
    static const char *const cases[][2] = {
        {"67{1{3:1024 2:1} 1{3:160 2:9} 1{3:160 2:5}}", "1,0,0"},
        {"67{1{3:1024 2:1} 1{2:9 2:2} 1{2:5}}", "0,2,1"},
        {"67{1{3:1024} 1{2:9}}", "0,0"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trace *trace = LOAD_PACKETS(cases[i][0]);
        assert_query(trace, "SELECT group_concat(cluster_id) FROM cpu", cases[i][1]);
        trace_free(trace);
    }
}

static void the_machine_is_described(void **state)
{
    struct trace *trace = LOAD_PACKETS(
        "45{1{1:'Linux' 3:'6.1.0' 4:'aarch64'} 2:'maker/model/board:11/RQ3A/123:user/keys' 7:-60}",
        "67{1{1:'little' 2:300 2:900} 1{1:''}}");

    (void)state;
    assert_query(
        trace,
        METADATA("system_release") ";" METADATA("android_sdk_version") ";" METADATA("timezone_off_mins"),
        "6.1.0\n30\n-60");
    assert_query(trace, "SELECT cpu.id, processor, freq FROM cpu LEFT JOIN cpu_freq ON cpu_id = cpu.id",
                 "0|little|300\n0|little|900\n1|NULL|NULL");
    trace_free(trace);
}

static void the_recording_is_described(void **state)
{
    struct trace *trace = LOAD_PACKETS("89{1:81985529216486895 2:-2}", "33{22:'nightly' 27:1 28:1}",
                                       "8:10 69{2:1}", "8:11 69{1:1}", "8:12 69{3:1}", "8:13 69{3:1}",
                                       "8:14 69{7{1{1:'probes' 2:'linux.ftrace'}}}", "8:20 69{5:1}",
                                       "8:15 46{1:'anr' 2:'am' 3:1000}", "8:16 46{1:'later'}");

    (void)state;
    assert_query(trace, METADATA("trace_uuid") ";" METADATA("unique_session_name"),
                 "01234567-89ab-cdef-ffff-fffffffffffe\nnightly");
    assert_query(trace,
                 METADATA("tracing_started_ns") ";" METADATA("all_data_source_flushed_ns") ";" METADATA(
                     "tracing_disabled_ns"),
                 "10\n12\n13\n20");
    assert_query(trace, METADATA("slow_start_data_source") ";" METADATA("trace_trigger"),
                 "probes linux.ftrace\nanr");
    assert_query(trace, "SELECT ts, name, extract_arg(arg_set_id, 'producer_name') FROM slice",
                 "15|anr|am\n16|later|NULL");
    trace_free(trace);
}

static void a_trace_without_a_uuid_gets_one_from_its_bytes(void **state)
{
    struct trace *trace = LOAD_PACKETS("45{1{4:'aarch64'}}");

    (void)state;
    assert_query(trace, METADATA("trace_uuid") ";" METADATA("system_name"),
                 "00000000-0000-0000-a544-8dc970f131cd\nNULL");
    trace_free(trace);
}

static void losses_and_damage_are_counted(void **state)
{
    struct trace *trace =
        LOAD_PACKETS("35{1{3:1} 1{3:2}}", "35{1{3:1} 1{3:5 18:4} 15:2}", "8:1 2{1{1:'not a pid'}}");

    (void)state;
    assert_query(
        trace, "SELECT name, idx, value FROM stats WHERE severity != 'info' AND value ORDER BY 1, 2",
        "probe_packet_damaged|NULL|1\ntraced_buf_chunks_discarded|1|4\ntraced_buf_chunks_overwritten|0|1\n"
        "traced_buf_chunks_overwritten|1|5\ntraced_final_flush_failed|NULL|1");
    trace_free(trace);
}

static void the_configuration_is_kept_as_text(void **state)
{
    struct trace *trace =
        LOAD_PACKETS("33{1{1:64 4:2} 2{1{1:'a\"b\n' 100{1:'sched/sched_switch' 13:1} 105{1:1}}} 99:7}");

    (void)state;
    assert_query(
        trace, METADATA("trace_config_pbtxt"),
        "buffers {\n  size_kb: 64\n  fill_policy: DISCARD\n}\n"
        "data_sources {\n  config {\n    name: \"a\\\"b\\012\"\n"
        "    ftrace_config {\n      ftrace_events: \"sched/sched_switch\"\n      symbolize_ksyms: true\n    }\n"
        "    # field 105: 2 bytes\n  }\n}\n# field 99: 7\n");
    trace_free(trace);
}

static void a_phone_tells_its_build_memory_and_cores(void **state)
{
    struct trace *trace =
        LOAD_PACKETS("45{2:'brand/product/device:13/TQ3A/10216780:user/keys' 16:7600000000}",
                     "67{1{4{1:65 2:8 3:2 4:3333 5:1} 5:3} 1{1:'plain'}}");

    (void)state;
    assert_query(trace, METADATA("android_incremental_build") ";" METADATA("system_ram_gb"), "10216780\n8");
    assert_query(
        trace,
        "SELECT extract_arg(arg_set_id, 'arm_cpu_implementer'), extract_arg(arg_set_id, 'arm_cpu_part'), "
        "extract_arg(arg_set_id, 'cpu_features.raw_bitmap') FROM cpu",
        "65|3333|3\nNULL|NULL|NULL");
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_configuration_is_kept_as_text),
        cmocka_unit_test(a_phone_tells_its_build_memory_and_cores),
        cmocka_unit_test(a_process_tree_names_processes_and_threads),
        cmocka_unit_test(process_stats_give_counters_threads_and_files),
        cmocka_unit_test(memory_counters_get_the_kernels_names),
        cmocka_unit_test(cpu_and_device_counters_are_read),
        cmocka_unit_test(disk_totals_become_amounts_and_rates),
        cmocka_unit_test(clusters_follow_capacity_or_else_frequency),
        cmocka_unit_test(the_machine_is_described),
        cmocka_unit_test(the_recording_is_described),
        cmocka_unit_test(a_trace_without_a_uuid_gets_one_from_its_bytes),
        cmocka_unit_test(losses_and_damage_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
