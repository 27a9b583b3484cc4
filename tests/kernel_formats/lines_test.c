/* Single lines of kernel text: their columns, and their fields. */
#include "importers/ftrace_text/line.h"
#include "tests/kernel_formats/recording.h"

static void columns_are_found_in_every_layout(void **state)
{
    static const char *const cases[][2] = {
        {"  bash-12    [003] d.h1.  5.000007: e: x", "bash|12|-1|3|d.h1.|5000007000"},
        {"a b-c:[1]-12 (   10) [003] 5.123456789: e: x", "a b-c:[1]|12|10|3||5123456789"},
        {"<...>-12 (-------) [1024] d.L.311 5.5: e: x", "|12|-1|1024|d.L.311|5500000000"},
        {"t-1-2 [000] ....316.196720: e: x", "t-1|2|-1|0|....|316196720000"},
        {"t-2 [000] .... 8841: e: x", "t|2|-1|0|....|8841"},
        {"t-2 [000] 1.0: (+15)  e: x", "t|2|-1|0||1000000000"},
        {"net:             bash-12 [000] 1.0: e: x", "bash|12|-1|0||1000000000"},
        {"    bash-12     3d.s1.   7.25: e: x", "bash|12|-1|3|d.s1.|7250000000"},
        {"trace-cm-12     3d.s1. 150us+: e: x", "|12|-1|3|d.s1.|150000"},
        {" worker 0   310 [001]  59.411302: sys:e: x", "worker 0|310|-1|1||59411302000"},
        {"  bio-1 300/310 [001]  59.411302: sys:e: x", "bio-1|310|300|1||59411302000"},
        {"    :-1 -1/-1 [001]  59.411302: sys:e: x", "|-1|-1|1||59411302000"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct event_line line;

        assert_true(event_line_parse(bytes_of_text(cases[i][0]), &line));
        char *found = memory_printf("%.*s|%d|%d|%u|%.*s|%lld", BYTES_PRINTF(line.task), line.tid, line.tgid,
                                    line.cpu, BYTES_PRINTF(line.flags), (long long)line.ts);

        assert_string_equal(found, cases[i][1]);
        assert_true(bytes_end_with(line.event, BYTES_LITERAL("e: x")));
        free(found);
    }
}

static void other_lines_are_not_events(void **state)
{
    static const char *const lines[] = {
        "",
        "t [000] 1.0: e: x",
        "t-1 [000] 1.0:",
        "t-1 [9999] 1.0: e: x",
        "t-9999999999 [000] 1.0: e: x",
        "t-1 [000] 9999999999999.0: e: x",
        "t-1 [000] 99999999999999999999999: e: x",
        "root 12 1 0 12:30: sshd",
    };
    struct event_line line;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_false(event_line_parse(bytes_of_text(lines[i]), &line));
}

static void assert_fields(const char *const (*cases)[2], size_t count)
{
    struct buffer text = {0};
    struct buffer expected = {0};

    for (size_t i = 0; i < count; i++) {
        buffer_printf(&text, "task-5 [000] %zu.0: %s\n", i + 1, cases[i][0]);
        buffer_printf(&expected, "%s%s", i ? "\n" : "", cases[i][1]);
    }
    struct trace *trace = load_buffer(text);

    assert_query(trace, EVENTS_SQL, buffer_text(&expected));
    trace_free(trace);
    buffer_free(&expected);
}

static void known_forms_give_the_fields_of_the_binary_event(void **state)
{
    static const char *const cases[][2] = {
        {"sched_switch: a:1 [2]:3 [120] W ==> k/0:1H:45 [-1]",
         "sched_switch: next_comm=k/0:1H next_pid=45 next_prio=-1 prev_comm=a:1 [2] prev_pid=3 prev_prio=120 prev_state=I"},
        {"sched_switch: prev_comm=ARRAY[c3, a9, 00, 41] prev_pid=45 prev_prio=1 prev_state=2 next_comm=7 next_pid=7 next_prio=2",
         "sched_switch: next_comm=7 next_pid=7 next_prio=2 prev_comm=é prev_pid=45 prev_prio=1 prev_state=2"},
        {"sched_waking: comm=a pid=1 b pid=9 prio=3 target_cpu=010",
         "sched_waking: comm=a pid=1 b pid=9 prio=3 target_cpu=10"},
        {"sched_wakeup: a:9 [3] success=1 CPU:002",
         "sched_wakeup: comm=a pid=9 prio=3 success=1 target_cpu=2"},
        {"sched_process_exit: comm=a pid=9 prio=3 group_dead=true",
         "sched_process_exit: comm=a group_dead=true pid=9 prio=3"},
        {"task_newtask: pid=20 comm=a clone_flags=1200000 oom_score_adj=0",
         "task_newtask: clone_flags=18874368 comm=a oom_score_adj=0 pid=20"},
        {"task_newtask: pid=21 comm=a clone_flags=4001536 oom_score_adj=0",
         "task_newtask: clone_flags=4001536 comm=a oom_score_adj=0 pid=21"},
        {"softirq_entry: vec=7 [action=SCHED]", "softirq_entry: vec=7"},
        {"irq_handler_exit: irq=19 ret=handled", "irq_handler_exit: irq=19 ret=1"},
        {"sys_enter: NR 1 (3, 7f, a, 0, 0, 10)",
         "sys_enter: args[0]=3 args[1]=127 args[2]=10 args[3]=0 args[4]=0 args[5]=16 id=1"},
        {"block_rq_issue: 8,1 WS 4096 () 64 + 8 [a b]",
         "block_rq_issue: bytes=4096 cmd= comm=a b dev=8388609 nr_sector=8 rwbs=WS sector=64"},
        {"rss_stat: mm_id=1 curr=1 type=MM_SWAPENTS size=4096B",
         "rss_stat: curr=1 member=2 mm_id=1 size=4096"},
        {"workqueue_execute_start: work struct 00ff: function flush",
         "workqueue_execute_start: function=flush work=255"},
        {"clock_set_rate: gpu clk state=300 cpu_id=7", "clock_set_rate: cpu_id=7 name=gpu clk state=300"},
        {"tracing_mark_write: a=b: c", "print: buf=a=b: c"},
        {"0: hello", "print: buf=hello"},
        {"print:   tracing_mark_write: a: b", "print: buf=a: b ip=tracing_mark_write"},
        {"print:   ip=tracing_mark_write buf=a: b", "print: buf=a: b ip=tracing_mark_write"},
        {"schedule <-do_nanosleep", "function: ip=schedule parent_ip=do_nanosleep"},
        {"sys_read(fd: 10, buf: 0x7f)", "sys_enter_read: buf=127 fd=16"},
        {"sys_read -> 0xfffffffffffffff5", "sys_exit_read: ret=-11"},
    };

    (void)state;
    assert_fields(cases, COUNT_OF(cases));
}

static void other_events_are_split_by_the_usual_habits(void **state)
{
    static const char *const cases[][2] = {
        {"a: comm=12 delay=5 [ns] load={1 2} p=0x10 n=-3", "a: comm=12 delay=5 load={1 2} n=-3 p=16"},
        {"b: dev = (7,0), ino = 8, ret = 0", "b: dev=(7,0) ino=8 ret=0"},
        {"c: dev 8,13 ino 58 len 4096", "c: dev=8,13 ino=58 len=4096"},
        {"d: fd: 0x03, count: 7", "d: count=7 fd=3"},
        {"e: some words first x= y=2", "e: text=some words first x= y=2"},
        {"f: doing iow boost", "f: text=doing iow boost"},
        {"g:", "g:"},
    };

    (void)state;
    assert_fields(cases, COUNT_OF(cases));
}

static void ever_new_fields_and_events_meet_a_limit(void **state)
{
    struct buffer text = {0};

    (void)state;
    buffer_add_text(&text, "t-1 [000] 1.0: wide:");
    for (int i = 0; i < 60; i++)
        buffer_printf(&text, " k%d=1", i);
    for (int i = 0; i < 300; i++)
        buffer_printf(&text, "\nt-1 [000] 2.0: busy: k%d=1", i);
    for (int i = 0; i < 9000; i++)
        buffer_printf(&text, "\nt-1 [000] 3.0: e%d:", i);
    buffer_add_text(&text, "\n");
    struct trace *trace = load_buffer(text);

    assert_query(
        trace,
        "SELECT extract_arg(arg_set_id, 'k47') GLOB '1 k48=1 * k59=1' FROM ftrace_event WHERE name = 'wide'",
        "1");
    assert_query(trace, "SELECT value FROM stats WHERE name = 'kernel_fields_past_limit'", "44");
    assert_query(
        trace,
        "SELECT value + (SELECT count(*) FROM ftrace_event) FROM stats WHERE name = 'systrace_parse_failure'",
        "9301");
    trace_free(trace);
}

/* From its third time on, a text is looked up rather than read. */
static void a_repeated_text_gives_the_same_fields(void **state)
{
    static const char *const texts[] = {"sched_waking: comm=a pid=9 prio=3 target_cpu=001", "e: a=1",
                                        "e: b=x", "sys_read -> 0x1"};
    struct buffer text = {0};

    (void)state;
    for (size_t i = 0; i < 5 * COUNT_OF(texts); i++)
        buffer_printf(&text, "t-%zu [%03zu] %zu.0: %s\n", i + 20, i, i, texts[i % COUNT_OF(texts)]);
    struct trace *trace = load_buffer(text);

    assert_query(
        trace, "WITH e(text) AS (" EVENTS_SQL ") SELECT text, count(*) FROM e GROUP BY text",
        "e: a=1|5\ne: b=x|5\nsched_waking: comm=a pid=9 prio=3 target_cpu=1|5\nsys_exit_read: ret=1|5");
    assert_query(
        trace,
        "SELECT count(*) FROM ftrace_event JOIN thread USING (utid) WHERE tid = cpu + 20 AND ts = cpu * 1e9",
        "20");
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_are_found_in_every_layout),
        cmocka_unit_test(other_lines_are_not_events),
        cmocka_unit_test(known_forms_give_the_fields_of_the_binary_event),
        cmocka_unit_test(other_events_are_split_by_the_usual_habits),
        cmocka_unit_test(a_repeated_text_gives_the_same_fields),
        cmocka_unit_test(ever_new_fields_and_events_meet_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
