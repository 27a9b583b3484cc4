#include "importers/perfetto/ftrace/families.h"
#include "tests/kernel/script.h"

#define EVENTS "SELECT ts, name, cpu FROM ftrace_event"

static void assert_counted(const char *script, const char *stat, int64_t expected)
{
    struct trace *trace = script_load(script);

    assert_int_equal(stat_value(trace, stat), expected);
    trace_free(trace);
}

static void events_are_merged_however_late_they_come(void **state)
{
    (void)state;
    assert_script("packet{1{1:1 2{1:30 2:1 21{}} 2{1:10 2:1 22{}}}}\n20 0 1 ipi_raise\n5 1 1 ipi_entry",
                  EVENTS, "5|ipi_entry|1\n10|ipi_exit|1\n20|ipi_raise|0\n30|ipi_entry|1");
}

static void among_equal_times_a_cpu_keeps_its_turn(void **state)
{
    (void)state;
    assert_script("10 2 1 ipi_entry\n20 1 1 ipi_entry\n20 0 1 ipi_entry\n20 2 1 ipi_entry\n20 2 1 ipi_exit",
                  EVENTS, "10|ipi_entry|2\n20|ipi_entry|2\n20|ipi_exit|2\n20|ipi_entry|0\n20|ipi_entry|1");
}

static void every_declared_event_and_field_gets_its_name(void **state)
{
    struct buffer script = {0};
    struct buffer expected = {0};
    unsigned count = 0;

    (void)state;
    for (const ProtobufCMessageDescriptor *const *family = ftrace_families; *family; family++) {
        for (unsigned i = 0; i < (*family)->n_fields; i++) {
            const ProtobufCMessageDescriptor *shape = (*family)->fields[i].descriptor;

            buffer_printf(&script, "%u 0 1 %s ", count + 1, (*family)->fields[i].name);
            buffer_printf(&expected, "%s%s|%u", count++ ? "\n" : "", (*family)->fields[i].name,
                          shape->n_fields);
            for (const ProtobufCFieldDescriptor *field = shape->fields;
                 field < shape->fields + shape->n_fields; field++)
                buffer_printf(&script, "%s=%s ", field->name,
                              field->type == PROTOBUF_C_TYPE_STRING || field->type == PROTOBUF_C_TYPE_BYTES
                                  ? "'x'"
                                  : "1");
            buffer_add_byte(&script, '\n');
        }
    }
    assert_true(count > 590);
    assert_script(buffer_text(&script),
                  "SELECT name, (SELECT count(*) FROM args a WHERE a.arg_set_id = e.arg_set_id AND "
                  "key NOT GLOB '*u[pt]id' AND key NOT GLOB 'field_[0-9]*') FROM ftrace_event e",
                  buffer_text(&expected));
    buffer_free(&script);
    buffer_free(&expected);
}

static void what_has_no_name_keeps_its_number(void **state)
{
    struct trace *trace = script_load("packet{1{1:0 2{1:1 2:1 999{1:-5 2:'text'}} 2{1:2 2:1 999{}}"
                                      " 2{1:3 2:1 36{1:4 2:'eth0' 77:6}} 2{1:4 2:1 24{1:'odd'}}}}");

    (void)state;
    assert_query(trace, EVENT_ARGS,
                 "event_999|field_1|-5\nevent_999|field_2|text\nirq_handler_entry|field_77|6\n"
                 "irq_handler_entry|irq|4\nirq_handler_entry|name|eth0\nsoftirq_entry|field_1|odd");
    assert_query(trace, "SELECT name FROM slice WHERE ts = 3", "IRQ (eth0)");
    assert_int_equal(stat_value(trace, "ftrace_unknown_event"), 2);
    trace_free(trace);
}

static void generic_events_name_themselves(void **state)
{
    (void)state;
    assert_script(
        "packet{1{1:0 2{1:1 2:1 327{1:'mine' 2{1:'a' 4:-1}}}"
        " 2{1:2 2:1 327{1:'mine' 2{1:'b' 3:'two'} 2{1:'c' 5:3} 2{1:'empty'}}} 2{1:3 2:1 327{2{1:'a' 4:1}}}}}",
        EVENT_ARGS, "mine|a|-1\nmine|b|two\nmine|c|3\ngeneric|a|1");
}

static void a_kind_of_event_has_a_limit_on_fields(void **state)
{
    struct buffer script = {0};

    (void)state;
    for (int i = 0; i < 257; i++)
        buffer_printf(&script, "packet{1{1:0 2{1:1 2:1 327{1:'wide' 2{1:'f0' 4:1} 2{1:'f%d' 4:1}}}}}\n", i);
    assert_counted(buffer_text(&script), "ftrace_event_too_many_fields", 2);
    buffer_free(&script);
}

static void a_description_may_come_after_its_events(void **state)
{
    (void)state;
    assert_script(
        "packet{1{1:0 2{1:1 2:1 65536{1:-1 2:2 3:'three' 4:4 5:5 6:1 7:7}}}}\n"
        "packet{1{1:0 11{1:65536 2{1:'mine' 2{1:'a' 3:1 5:3} 2{1:'b' 3:2 5:4} 2{1:'c' 3:3 5:9}"
        " 2{1:'d' 3:4 5:5} 2{1:'e' 3:5 5:13} 2{1:'f' 3:6 5:8} 2{1:'g' 3:7 5:18} 2{1:'h' 3:999 5:3}}}}}",
        EVENT_ARGS, "mine|a|-1\nmine|b|2\nmine|c|three\nmine|d|4\nmine|e|5\nmine|f|1\nmine|field_7|7");
}

static void a_system_call_keeps_all_its_arguments(void **state)
{
    (void)state;
    assert_script("1 0 1 sys_enter id=0 args=1 args=2 args=3 args=4 args=5 args=6\n"
                  "packet{1{1:0 2{1:2 2:1 329{1:0 2:[7 8]}}}}",
                  "SELECT group_concat(int_value) FROM ftrace_event JOIN args USING (arg_set_id) "
                  "WHERE flat_key = 'args' GROUP BY ts",
                  "1,2,3,4,5,6\n7,8");
}

static void symbols_are_those_of_their_own_generation(void **state)
{
    (void)state;
    assert_script("packet{seq:1 flags:CLEARED interned{26{1:1 2:'first'}}}\n"
                  "10 0 1 workqueue_execute_start function=1\n"
                  "packet{seq:1 flags:CLEARED interned{26{1:1 2:'second'}}}\n"
                  "5 1 2 workqueue_execute_start function=1\n"
                  "20 1 3 workqueue_execute_start function=0xffffffff81000000",
                  "SELECT name FROM slice", "second\nfirst\n0xffffffff81000000");
}

#define STARTED_AT_10 "packet{ts:10 69{2:1}}\n5 0 1 ipi_entry\n15 0 1 ipi_exit\n"

static void events_from_before_the_recording_are_only_counted(void **state)
{
    (void)state;
    assert_script(STARTED_AT_10, EVENTS, "15|ipi_exit|0");
    assert_counted(STARTED_AT_10
                   "packet{1{1:0 4{5:'a' 1:[6] 2:[0] 3:[1] 4:[1] 6:[0] 7:[7] 8:[1] 9:[0] 10:[1] 11:[0]}}}",
                   "ftrace_packet_before_tracing_start", 3);
    assert_script(STARTED_AT_10 "packet{34{1:1 8:1}}", EVENTS, "5|ipi_entry|0\n15|ipi_exit|0");
}

static void events_are_only_listed_until_every_cpu_has_them(void **state)
{
    struct trace *trace =
        script_load("packet{1{1:0 10:1 2{1:12 2:1 3{2:'B|1|early'}} 2{1:32 2:1 3{2:'B|1|late'}}"
                    " 4{5:'a' 1:[10 10 10] 2:[1 1 1] 3:[1 2 3] 4:[0 0 0] 6:[0 0 0]"
                    " 7:[5 10] 8:[4 4] 9:[0 0] 10:[0 0] 11:[0 0]}}}\n"
                    "packet{1{1:1 9:25}}\npacket{1{1:1 9:100}}");

    (void)state;
    assert_query(trace, "SELECT group_concat(ts) FROM ftrace_event", "12,15,20,30,32");
    assert_query(trace, "SELECT name FROM slice", "late");
    assert_query(trace, STATES, "30|-1|2|S\n30|-1|3|Running");
    assert_int_equal(stat_value(trace, "compact_sched_switch_skipped"), 1);
    assert_int_equal(stat_value(trace, "compact_sched_waking_skipped"), 1);
    trace_free(trace);
}

static void another_clock_is_moved_to_boot_time(void **state)
{
    (void)state;
    assert_script("packet{1{1:0 5:3 6:100 7:1100 2{1:90 2:1 21{}}}}\n"
                  "packet{1{1:0 5:3 6:200 7:5200 2{1:150 2:1 21{}}"
                  " 4{5:'a' 1:[160 90] 2:[1 1] 3:[1 2] 4:[0 0] 6:[0 0]}}}",
                  EVENTS, "1090|ipi_entry|0\n1150|ipi_entry|0\n5250|sched_switch|0");
    assert_script("packet{1{1:0 5:4 6:100 7:1100 2{1:90 2:1 21{}}}}", EVENTS, "1090|ipi_entry|0");
}

static void damage_is_counted_and_the_rest_is_read(void **state)
{
    static const char *const cases[][2] = {
        {"packet{1{2{1:1 2:1 21{}}}}", "ftrace_bundle_bad_cpu"},
        {"packet{1{1:8192 2{1:1 2:1 21{}}}}", "ftrace_bundle_bad_cpu"},
        {"packet{1{1:0 2{2:1 21{}}}}", "ftrace_bundle_tokenizer_errors"},
        {"packet{1{1:0 2{1:1 2:1}}}", "ftrace_bundle_tokenizer_errors"},
        {"packet{1{1:0 2{1:1 2:1 21:[15]}}}", "ftrace_bundle_tokenizer_errors"},
        {"packet{1{1:0 2{1:1 2:1 327:[15]}}}", "ftrace_generic_event_errors"},
        {"packet{1{1:0 11{1:65536}}}", "ftrace_generic_descriptor_errors"},
        {"packet{1{1:0 4{5:'a' 1:[1] 2:[0] 3:[1] 4:[0] 6:[1]}}}", "compact_sched_has_parse_errors"},
        {"packet{1{1:0 4{5:'a' 7:[1] 8:[1 2] 9:[0] 10:[0] 11:[0]}}}", "compact_sched_has_parse_errors"},
        {"packet{1{1:0 4{5:'a' 7:[1] 8:[1]}}}", "compact_sched_has_parse_errors"},
        {"packet{1{1:0 2{1:0x7fffffffffffffff 2:1 21{}}}}", "timestamp_out_of_range"},
        {"1 0 1 cpu_idle cpu_id=9000 state=1", "ftrace_cpu_out_of_range"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *script = memory_printf("%s\n7 1 1 ipi_exit", cases[i][0]);
        struct trace *trace = script_load(script);

        if (stat_value(trace, cases[i][1]) != 1)
            fail_msg("%s is not counted", cases[i][0]);
        assert_query(trace, EVENTS " WHERE cpu = 1", "7|ipi_exit|1");
        trace_free(trace);
        free(script);
    }
}

static void the_recorder_s_own_counts_become_stats(void **state)
{
    (void)state;
    assert_script(
        "1 0 1 ipi_entry\npacket{34{1:1 2{1:3 3:10} 10{2:1} 6:'no/such'}}\n"
        "packet{34{1:2 2{1:3 3:25} 10{2:3} 6:'no/such' 7:'not/allowed' 9:12 9:4}}",
        "SELECT name, idx, severity, value, detail FROM stats "
        "WHERE source = 'trace' AND value AND name NOT GLOB '*_begin' AND name NOT GLOB '*_end' ORDER BY 1",
        "ftrace_cpu_overrun_delta|3|data_loss|15|NULL\nftrace_kprobe_misses_delta|NULL|data_loss|2|NULL\n"
        "ftrace_parse_errors|4|data_loss|1|NULL\n"
        "ftrace_setup_errors|NULL|info|2|not in this kernel: no/such");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_are_merged_however_late_they_come),
        cmocka_unit_test(among_equal_times_a_cpu_keeps_its_turn),
        cmocka_unit_test(every_declared_event_and_field_gets_its_name),
        cmocka_unit_test(what_has_no_name_keeps_its_number),
        cmocka_unit_test(generic_events_name_themselves),
        cmocka_unit_test(a_kind_of_event_has_a_limit_on_fields),
        cmocka_unit_test(a_description_may_come_after_its_events),
        cmocka_unit_test(a_system_call_keeps_all_its_arguments),
        cmocka_unit_test(symbols_are_those_of_their_own_generation),
        cmocka_unit_test(events_from_before_the_recording_are_only_counted),
        cmocka_unit_test(events_are_only_listed_until_every_cpu_has_them),
        cmocka_unit_test(another_clock_is_moved_to_boot_time),
        cmocka_unit_test(damage_is_counted_and_the_rest_is_read),
        cmocka_unit_test(the_recorder_s_own_counts_become_stats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
