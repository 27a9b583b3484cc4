#include "tests/kernel/script.h"

#define REQUESTS "SELECT ts, dur, major, minor, sector, bytes, rwbs FROM block_request"
#define OWNED_SAMPLES                                                                                     \
    "SELECT t.name, pid, tid, CAST(value AS INT) FROM counter c JOIN _full_track t ON t.id = c.track_id " \
    "LEFT JOIN process p ON p.upid = t.upid LEFT JOIN thread th ON th.utid = t.utid ORDER BY c.id"

static void interrupts_lie_on_tracks_of_their_cpu(void **state)
{
    struct trace *trace =
        script_load("1 2 0 irq_handler_entry name='eth0'\n2 2 0 irq_handler_exit ret=1\n"
                    "3 2 0 softirq_entry vec=3\n4 2 0 local_timer_entry\n5 2 0 local_timer_exit\n"
                    "6 2 0 softirq_exit vec=3\n7 1 0 softirq_entry vec=12\n8 1 0 softirq_exit\n"
                    "9 1 0 hrtimer_expire_entry function=5\n11 1 0 hrtimer_expire_exit");

    (void)state;
    assert_query(trace, TRACK_SLICES,
                 "1|1|IRQ (eth0)|Irq Cpu 2\n3|3|NET_RX|SoftIrq Cpu 2\n4|1|IRQ (LocalTimer)|Irq Cpu 2\n"
                 "7|1|softirq 12|SoftIrq Cpu 1\n9|2|0x5|Hrtimer Cpu 1");
    assert_query(trace, SLICE_ARGS " LIMIT 2", "ret|handled\nvec|3");
    trace_free(trace);
}

static void signals_and_kills_are_marked_on_their_target(void **state)
{
    (void)state;
    assert_script("1 0 1 signal_generate pid=2 sig=15\n2 0 2 signal_deliver sig=15\n3 0 1 mark_victim pid=3",
                  "SELECT s.name, tid, extract_arg(s.arg_set_id, 'signal.sig') FROM slice s "
                  "JOIN thread_track t ON t.id = s.track_id JOIN thread USING (utid)",
                  "signal_generate|2|15\nsignal_deliver|2|15\nmem.oom_kill|3|NULL");
}

static void power_events_are_counters(void **state)
{
    (void)state;
    assert_script(
        "1 0 0 cpu_frequency cpu_id=1 state=900\n2 0 0 cpu_idle cpu_id=1 state=4294967295\n"
        "3 0 0 cpu_frequency_limits cpu_id=1 min_freq=1 max_freq=2\n"
        "4 0 0 clock_set_rate name='bus' state=5\n5 0 0 thermal_temperature thermal_zone='soc' temp=-4\n"
        "6 0 0 cdev_update type='fan' target=2\n7 0 0 kgsl_gpu_frequency gpu_freq=3\n8 0 0 cpu_frequency",
        SAMPLES,
        "1|cpufreq|900\n2|cpuidle|4294967295\n3|Cpu 1 Max Freq Limit|2\n3|Cpu 1 Min Freq Limit|1\n"
        "4|bus Frequency|5\n5|soc Temperature|-4\n6|fan Cooling Device|2\n7|gpufreq|3000");
}

static void suspend_wake_locks_and_hotplug_are_slices(void **state)
{
    (void)state;
    assert_script(
        "1 0 1 suspend_resume action='freeze' val=0 start=1\n"
        "2 0 1 device_pm_callback_start device='d' driver='r'\n3 0 1 suspend_resume action='freeze' val=3\n"
        "4 0 1 device_pm_callback_end device='d' driver='r'\n"
        "5 0 1 wakeup_source_activate name='a'\n6 0 1 wakeup_source_activate name='a'\n"
        "7 0 1 wakeup_source_deactivate name='a'\n"
        "8 0 1 suspend_resume_minimal start=1\n9 0 1 suspend_resume_minimal\n"
        "10 0 1 rpm_status name='usb' status=1\n11 0 1 rpm_status name='usb' status=0\n"
        "13 0 1 rpm_status name='usb' status=2\n14 0 1 cpuhp_enter cpu=3 idx=7\n15 3 9 cpuhp_exit cpu=3",
        TRACK_SLICES,
        "1|2|freeze(0)|Suspend/Resume Latency\n2|2|d r|Suspend/Resume Latency\n5|2|Wakelock(a)|Wakelock(a)\n"
        "8|1|Suspended|Suspend/Resume Minimal\n10|1|Resuming|usb\n11|2|Active|usb\n14|1|cpuhp(7)|CPU Hotplug 3");
}

static void memory_counters_wait_for_their_process(void **state)
{
    struct trace *trace =
        script_load("1 0 11 rss_stat member=1 size=100 curr=1 mm_id=7\n"
                    "2 0 50 rss_stat member=0 size=200 curr=0 mm_id=7\n"
                    "3 0 50 rss_stat member=0 size=300 curr=0 mm_id=8\n"
                    "4 0 50 rss_stat member=9 size=400\n5 0 50 rss_stat size=-1\n"
                    "6 0 11 print buf='E|10'\n7 0 1 oom_score_adj_update pid=11 oom_score_adj=64536\n"
                    "8 0 11 dmabuf_rss_stat rss=5\n"
                    "9 0 11 mm_event_record type=1 count=2 max_lat=3 avg_lat=4\n"
                    "10 0 1 sched_process_free pid=11\n11 0 50 rss_stat size=1 curr=0 mm_id=7");

    (void)state;
    assert_query(trace, OWNED_SAMPLES,
                 "mem.rss.anon|10|NULL|100\nmem.rss.file|10|NULL|200\nmem.unknown|NULL|50|400\n"
                 "oom_score_adj|10|NULL|-1000\nmem.dmabuf_rss|10|NULL|5\nmem.mm.maj_flt.count|10|NULL|2\n"
                 "mem.mm.maj_flt.max_lat|10|NULL|3\nmem.mm.maj_flt.avg_lat|10|NULL|4");
    assert_int_equal(stat_value(trace, "rss_stat_unknown_thread_for_mm_id"), 2);
    assert_int_equal(stat_value(trace, "rss_stat_negative_size"), 1);
    trace_free(trace);
}

static void device_buffers_give_totals_and_lives(void **state)
{
    struct trace *trace = script_load("1 0 5 dma_heap_stat inode=1 len=4096 total_allocated=4096\n"
                                      "3 0 5 dma_heap_stat inode=1 len=-4096 total_allocated=0\n"
                                      "4 0 5 ion_heap_grow heap_name='sys' len=2 total_allocated=10\n"
                                      "5 0 5 ion_heap_shrink heap_name='sys' len=5 total_allocated=12\n"
                                      "6 0 5 gpu_mem_total pid=0 size=9\n7 0 5 gpu_mem_total pid=5 size=8\n"
                                      "8 0 5 gpu_mem_total pid=6 size=7");

    (void)state;
    assert_query(
        trace, OWNED_SAMPLES,
        "mem.dma_heap|NULL|NULL|4096\nmem.dma_heap_change|NULL|5|4096\nmem.dma_heap|NULL|NULL|0\n"
        "mem.dma_heap_change|NULL|5|-4096\nmem.ion.sys|NULL|NULL|12\nmem.ion_change.sys|NULL|5|2\nmem.ion.sys|NULL|NULL|7\nmem.ion_change.sys|NULL|5|-5\n"
        "GPU Memory|NULL|NULL|9\nGPU Memory|5|NULL|8");
    assert_query(trace, TRACK_SLICES, "1|2|4 kB|mem.dma_buffer");
    trace_free(trace);
}

static void a_span_has_the_fields_of_both_its_events(void **state)
{
    (void)state;
    assert_script(
        "1 0 1 mm_vmscan_direct_reclaim_begin order=2\n5 0 1 mm_vmscan_direct_reclaim_end nr_reclaimed=32",
        SLICES ";" SLICE_ARGS, "1|4|mm_vmscan_direct_reclaim\nnr_reclaimed|32\norder|2");
    assert_script("1 0 1 i2c_write adapter_nr=2\n2 0 1 i2c_read adapter_nr=2\n4 0 1 i2c_result adapter_nr=2",
                  SLICES, "1|3|i2c-2");
}

static void disk_requests_last_from_issue_to_completion(void **state)
{
    static const char text[] = "a-1 [000] .... 1.000001: block_rq_issue: 259,300 WS 4096 () 64 + 8 [a]\n"
                               "a-1 [000] .... 1.000003: block_rq_complete: 259,300 WS () 64 + 8 [0]\n";
    struct trace *printed = test_load(bytes_of_text(text));

    (void)state;
    assert_script("1 0 1 block_rq_issue dev=0x11032c sector=64 nr_sector=8 rwbs='WS'\n"
                  "2 0 1 block_rq_issue dev=0x810 sector=64 nr_sector=1 bytes=512 rwbs='R'\n"
                  "3 0 1 block_rq_issue dev=0x810 rwbs='FF'\n"
                  "4 0 0 block_rq_complete dev=0x810 sector=-1 rwbs='FF'\n"
                  "5 0 0 block_rq_complete dev=0x810 sector=-1 rwbs='WS'\n"
                  "9 0 0 block_rq_complete dev=0x11032c sector=64 nr_sector=8",
                  REQUESTS, "1|8|259|300|64|4096|WS\n2|-1|8|16|64|512|R\n3|1|8|16|NULL|0|FF");
    assert_query(printed, REQUESTS, "1000001000|2000|259|300|64|4096|WS");
    trace_free(printed);
}

static void overlapping_io_gets_lanes(void **state)
{
    struct trace *trace = script_load(
        "1 0 1 block_io_start dev=1 sector=10\n2 0 1 block_io_start dev=1 sector=20\n"
        "3 0 1 block_io_done dev=1 sector=10\n7 0 1 block_io_done dev=1 sector=20\n"
        "8 0 1 android_fs_dataread_start ino=4 offset=0\n9 0 0 android_fs_dataread_end ino=4 offset=0\n"
        "10 0 1 ufshcd_command tag=2 opcode=40 str_t=0 doorbell=5\n12 0 0 ufshcd_command tag=2 str='complete'");

    (void)state;
    assert_query(trace, SLICES, "1|2|block_io\n2|5|block_io\n8|1|android_fs_data_read\n10|2|READ (10)");
    assert_query(trace, SAMPLES, "10|io.ufs.command.count|2\n12|io.ufs.command.count|0");
    trace_free(trace);
}

static void network_traffic_adds_up_and_connections_change_state(void **state)
{
    struct trace *trace = script_load(
        "1 0 0 netif_receive_skb name='eth0' len=1500\n2 0 0 netif_receive_skb name='eth0' len=1500\n"
        "3 0 0 net_dev_xmit name='eth0' len=4096 rc=1\n4 0 0 net_dev_xmit name='eth0' len=4096\n"
        "5 0 0 kfree_skb protocol=0x800\n6 0 0 kfree_skb protocol=0x806\n"
        "7 0 1 inet_sock_set_state protocol=6 skaddr=9 newstate=2\n8 0 1 inet_sock_set_state protocol=17 skaddr=9\n"
        "9 0 1 inet_sock_set_state protocol=6 skaddr=9 newstate=1\n10 0 0 tcp_retransmit_skb sport=1 dport=80");

    (void)state;
    assert_query(
        trace, SAMPLES,
        "1|eth0 Received KB|1\n2|eth0 Received KB|2\n4|eth0 Transmitted KB|4\n5|Kfree Skb IP Prot|1");
    assert_query(trace, TRACK_SLICES,
                 "7|2|TCP_SYN_SENT(pid=1)|TCP stream#1\n9|-1|TCP_ESTABLISHED(sport=0,dport=0)|TCP stream#1\n"
                 "10|0|sport=1,dport=80|TCP Retransmit Skb");
    trace_free(trace);
}

static void the_idle_task_has_a_function_graph_on_each_cpu(void **state)
{
    (void)state;
    assert_script(
        "packet{seq:1 flags:CLEARED interned{26{1:1 2:'f'}}}\n"
        "1 0 0 funcgraph_entry func=1\n2 1 0 funcgraph_entry func=1\n3 0 0 funcgraph_exit func=1\n"
        "4 0 5 funcgraph_entry func=1\n6 1 5 funcgraph_exit func=1\n"
        "7 0 5 kprobe_event name='k' type=1\n8 0 5 kprobe_event name='i' type=3\n9 0 5 kprobe_event name='k' type=2",
        TRACK_SLICES,
        "1|2|f|swapper0 -funcgraph\n2|-1|f|swapper1 -funcgraph\n4|2|f|Funcgraph\n7|2|k|NULL\n8|0|i|NULL");
}

#define DECLARED(ts, fields) "packet{1{1:0 2{1:" #ts " 2:5 327{1:'mine' " fields "}}}}\n"
#define PHASE(letter) "2{1:'track_event_type' 4:\"" letter "\"} 2{1:'slice_name' 3:'step'} "

static void a_tracepoint_can_declare_its_own_track(void **state)
{
    struct trace *trace = script_load(
        DECLARED(1, PHASE("B")) DECLARED(2, PHASE("I") "2{1:'scope_tgid' 4:9} 2{1:'track_name' 3:'named'}")
            DECLARED(3, PHASE("I") "2{1:'scope_cpu' 4:1}") DECLARED(4, PHASE("E")) DECLARED(
                5,
                PHASE(
                    "?")) "packet{1{1:0 2{1:6 2:5 327{1:'level' 2{1:'counter_value' 4:8} 2{1:'scope_queue' 4:1}}}"
                          " 2{1:7 2:5 327{1:'other' 2{1:'counter_value' 4:8} 2{1:'scope_cpu' 4:-1}}}}}");

    (void)state;
    assert_query(trace,
                 "SELECT s.ts, s.dur, t.name, t.type FROM slice s JOIN _full_track t ON t.id = s.track_id",
                 "1|3|mine|kernel_trackevent_thread_slice\n2|0|named|kernel_trackevent_process_slice\n"
                 "3|0|mine|kernel_trackevent_cpu_slice");
    assert_query(trace, SAMPLES, "6|level|8");
    assert_int_equal(stat_value(trace, "kernel_trackevent_format_error"), 2);
    trace_free(trace);
}

static void gpu_work_is_a_slice_while_it_is_first_in_its_queue(void **state)
{
    (void)state;
    assert_script(
        "1 0 1 dma_fence_init timeline='gfx' context=2 seqno=5\n2 0 1 dma_fence_init timeline='gfx' context=2 seqno=6\n"
        "3 0 1 dma_fence_signaled timeline='gfx' context=2 seqno=4\n"
        "4 0 1 dma_fence_signaled timeline='gfx' context=2 seqno=5\n"
        "7 0 1 dma_fence_emit timeline='gfx' context=2 seqno=7\n8 0 1 dma_fence_init timeline='gfx' context=2 seqno=8\n"
        "9 0 1 dma_fence_signaled timeline='gfx' context=2 seqno=7\n10 0 1 dma_fence_emit timeline='unbound'",
        "SELECT ts, dur, extract_arg(arg_set_id, 'seqno') FROM slice; SELECT name FROM track",
        "1|3|5\n4|3|6\n7|2|7\nfence-gfx-2");
    assert_script("1 0 1 drm_sched_job name='gfx' fence=100\n2 0 2 drm_run_job name='gfx' fence=90\n"
                  "3 0 2 drm_run_job name='gfx' fence=100\n4 0 0 drm_sched_process_job fence=80\n"
                  "5 0 0 drm_sched_process_job fence=90\n9 0 0 drm_sched_process_job fence=100",
                  TRACK_SLICES "; SELECT slice_out, slice_in FROM flow",
                  "1|0|drm_sched_job_queue|NULL\n2|3|job|sched-gfx\n5|4|job|sched-gfx\n0|2");
}

static void names_spell_devices_and_numbers(void **state)
{
    (void)state;
    assert_script(
        "1 0 1 f2fs_iostat dev=0xfe03 app_wio=5\n2 0 1 devfreq_frequency dev_name='17.devfreq_mif' freq=4\n"
        "3 0 1 fastrpc_dma_stat cid=3 len=-1 total_allocated=2\n4 0 1 ufshcd_clk_gating state=1\n"
        "5 0 1 scm_call_start x0=255\n6 0 1 scm_call_end",
        SAMPLES "; SELECT name, dur FROM slice",
        "1|f2fs_iostat.[254:3].write_app_total|5\n2|devfreq_mif|4\n3|mem.fastrpc[CDSP]|2\n"
        "3|mem.fastrpc_change[CDSP]|-1\n4|io.ufs.clkgating (OFF:0/REQ_OFF/REQ_ON/ON:3)|3\nscm id=0xff|1");
}

static void printed_events_mean_what_binary_ones_do(void **state)
{
    static const char text[] =
        "a-1 [000] .... 1.000001: rss_stat: mm_id=1 curr=1 type=MM_ANONPAGES size=4096B\n"
        "a-1 [000] .... 1.000002: rpm_status: usb status=RPM_ACTIVE\n"
        "a-1 [000] .... 1.000003: inet_sock_set_state: family=AF_INET protocol=IPPROTO_TCP sport=1 dport=2 "
        "oldstate=TCP_CLOSE newstate=TCP_LISTEN\n";
    struct trace *trace = test_load(bytes_of_text(text));

    (void)state;
    assert_query(trace, SAMPLES, "1000001000|mem.rss.anon|4096");
    assert_query(trace, "SELECT name FROM slice", "Active\nTCP_LISTEN");
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interrupts_lie_on_tracks_of_their_cpu),
        cmocka_unit_test(signals_and_kills_are_marked_on_their_target),
        cmocka_unit_test(power_events_are_counters),
        cmocka_unit_test(suspend_wake_locks_and_hotplug_are_slices),
        cmocka_unit_test(memory_counters_wait_for_their_process),
        cmocka_unit_test(device_buffers_give_totals_and_lives),
        cmocka_unit_test(a_span_has_the_fields_of_both_its_events),
        cmocka_unit_test(disk_requests_last_from_issue_to_completion),
        cmocka_unit_test(overlapping_io_gets_lanes),
        cmocka_unit_test(network_traffic_adds_up_and_connections_change_state),
        cmocka_unit_test(the_idle_task_has_a_function_graph_on_each_cpu),
        cmocka_unit_test(a_tracepoint_can_declare_its_own_track),
        cmocka_unit_test(gpu_work_is_a_slice_while_it_is_first_in_its_queue),
        cmocka_unit_test(names_spell_devices_and_numbers),
        cmocka_unit_test(printed_events_mean_what_binary_ones_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
