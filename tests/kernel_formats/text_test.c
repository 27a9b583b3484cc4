/* Whole files of kernel text, and what they come wrapped in. */
#include <zlib.h>

#include "importers/ftrace_text/splitter.h"
#include "tests/kernel_formats/recording.h"

#define FIRST \
    "  <idle>-0  (-----) [000] d..2 1.000000: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=Zoë 解 next_pid=11 next_prio=120"
#define SECOND " Zoë 解-11 (   10) [000] .... 1.000100: tracing_mark_write: B|10|draw"
#define THIRD " Zoë 解-11 (   10) [000] .... 1.000300: tracing_mark_write: E|10"
#define LAST \
    " Zoë 解-11 (   10) [000] d..2 1.000500: sched_switch: prev_comm=Zoë 解 prev_pid=11 prev_prio=120 prev_state=D ==> next_comm=swapper/0 next_pid=0 next_prio=120"
#define LINES(end) FIRST end SECOND end THIRD end LAST end
#define TEXT "# tracer: nop\n#\n" LINES("\n")

#define TASKS_SQL                                                                              \
    "SELECT tid, t.name, p.pid, p.name, parent.pid FROM thread t JOIN process p USING (upid) " \
    "LEFT JOIN process parent ON parent.upid = p.parent_upid WHERE tid > 1 ORDER BY tid"

static void assert_shows_the_lines(struct bytes file, const char *warnings)
{
    struct trace *trace = test_load(file);

    assert_query(
        trace,
        "SELECT ts, dur, t.name, pid, end_state FROM sched JOIN thread t USING (utid) JOIN process USING (upid) WHERE tid = 11",
        "1000000000|500000|Zoë 解|10|D");
    assert_query(trace, "SELECT ts, dur, name FROM slice", "1000100000|200000|draw");
    assert_query(trace, "SELECT start_ts, end_ts FROM trace_bounds", "1000000000|1000500000");
    assert_query(trace, WARNINGS_SQL, warnings);
    trace_free(trace);
}

static void the_way_a_file_was_saved_changes_nothing(void **state)
{
    static const char *const files[] = {
        TEXT,
        LINES("\n"),
        LINES("\r\n"),
        LINES("\r"),
        LINES("  \r\r\n\n"),
        "\xef\xbb\xbf" LINES("\n"),
        FIRST "\n" SECOND "\n" THIRD "\n" LAST,
        LAST "\n" THIRD "\n" FIRST "\n" SECOND "\n",
        "Welcome to build-7!\n[root@build-7 ~]# cat trace\n" TEXT,
        "[root@build-7 ~]# cat trace\n" TEXT,
        "capturing trace... done\nTRACE:\n" TEXT,
        "\x1b[01;32mroot\x1b[0m# cat trace\n" LINES("\x1b[0m\n\x1b[1;31m\x1b[K"),
        FIRST
        "\n\xc2\xa0Zoë 解-11 (   10) [000] .... 1.000100: tracing_mark_write: B|10|\x1b[31mdraw\x1b[m\n"
        "Zoë\xc2\xa0解-11\xc2\xa0(10)\xc2\xa0[000] .... 1.000300: tracing_mark_write: E|10\xc2\xa0\n" LAST,
        "version = 6\nCPU 1 is empty\ncpus=2\n" LINES("\n"),
        "<!DOCTYPE html>\n<script>\n  var linuxPerfData = \"\\\n# tracer: nop\\n\\\n" LINES(
            "\\n\\\n") "dummy-0000  [000] 0.0: 0: trace_event_clock_sync: parent_ts=0.0\\n\";\n</script>\n",
        "<HTML>\r\n<script>var s = 'trace-data';</script>\r\n<script class=\"trace-data\" type=\"application/text\">\r\n" TEXT
        "</script>\n<script class=\"trace-data\">\n{\"metadata\": {\"clock-domain\": \"SYSTRACE\"}}  </script>",
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_shows_the_lines(bytes_of_text(files[i]), "");
}

static void bad_lines_are_counted_with_the_first_place(void **state)
{
    struct buffer file = {0};

    (void)state;
    assert_shows_the_lines(BYTES_LITERAL("# tracer: nop\nnonsense\n" LINES("\n") "t-1 [000] 1.0: ???\n"),
                           "systrace_parse_failure|2|first at line 2");
    assert_shows_the_lines(BYTES_LITERAL(TEXT "t-1 [000] 2.0: sched_switch: prev_comm=t prev_pid=1"),
                           "trace_cut_off|1|first at line 7");
    assert_shows_the_lines(
        BYTES_LITERAL("<html>\n<script class=\"trace-data\">\n" TEXT "nonsense\nt-1 [000] 2.0: 0: B|1|cu"),
        "systrace_parse_failure|1|first at line 9\ntrace_cut_off|1|after line 9");
    buffer_printf(&file, FIRST "\n" SECOND "%*s\n" SECOND "\n" THIRD "\n" LAST "\n", 2 * MAX_LINE_SIZE, "x");
    assert_shows_the_lines(buffer_bytes(&file), "systrace_parse_failure|1|first at line 2");
    buffer_free(&file);
}

static void text_without_events_is_refused(void **state)
{
    (void)state;
    assert_load_fails(BYTES_LITERAL("# tracer: function_graph\n 0)   0.5 us |  kfree();\n"),
                      "no calls with a time and a task");
    assert_load_fails(BYTES_LITERAL("# tracer: nop\n#\n"), "holds no events");
    assert_load_fails(BYTES_LITERAL("<!doctype html>\n<p>Not found</p>\n"), "holds no systrace text");
}

static void lost_events_are_reported(void **state)
{
    struct trace *trace = test_load(
        BYTES_LITERAL("# entries-in-buffer/entries-written: 4/104   #P:4\n"
                      "CPU:1 [LOST 18 EVENTS]\n" LINES("\n") "CPU:2 [7 EVENTS DROPPED]\n"
                                                             "##### CPU 5 buffer started ####\n"
                                                             "perf 5 [003] 2.0: PERF_RECORD_LOST lost 3\n"));

    (void)state;
    assert_query(
        trace,
        "SELECT idx, value FROM stats WHERE value > 0 AND name IN ('kernel_buffer_overrun', 'ftrace_cpu_lost_events') ORDER BY idx",
        "NULL|100\n1|18\n2|7\n3|3");
    assert_query(trace, "SELECT idx FROM stats WHERE name = 'ftrace_cpu_has_data_loss' ORDER BY idx",
                 "1\n2\n3\n5");
    trace_free(trace);
}

static struct buffer compressed_atrace(struct bytes text, const char *newline)
{
    uLongf size = compressBound(text.size);
    uint8_t *packed = memory_allocate(size, 1);
    struct buffer file = {0};

    assert_int_equal(compress2(packed, &size, text.data, text.size, Z_NO_COMPRESSION), Z_OK);
    buffer_printf(&file, "capturing trace... done%sTRACE:%s", newline, newline);
    for (size_t i = 0; i < size; i++)
        buffer_add(&file, packed[i] == '\n' ? bytes_of_text(newline) : bytes_of(&packed[i], 1));
    free(packed);
    return file;
}

static void compressed_atrace_opens_even_through_a_terminal(void **state)
{
    static const char *const newlines[] = {"\n", "\r\n", "\r\r\n"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(newlines); i++) {
        struct buffer file = compressed_atrace(BYTES_LITERAL(TEXT), newlines[i]);
        char *warning = memory_printf("atrace_stream_damaged|1|at byte %zu", file.size - 2);

        assert_shows_the_lines(bytes_of(file.data, file.size - 2), warning);
        buffer_add_text(&file, "left over");
        assert_shows_the_lines(buffer_bytes(&file), "");
        free(warning);
        buffer_free(&file);
    }
}

static void the_old_ps_lists_threads_after_their_process(void **state)
{
    struct trace *trace =
        test_load(BYTES_LITERAL(TEXT "USER     PID   PPID  VSIZE  RSS     WCHAN    PC        NAME\n"
                                     "u0_a1     10    1     9000   700   ffffffff 00000000 S com.example\n"
                                     "u0_a1     11    10    9000   700   ffffffff 00000000 S older name\n"
                                     "u0_a1     12    10    9000   700   ffffffff 00000000 S Task #1\n"
                                     "u0_a1     13    10    400    20    ffffffff 00000000 R sh\n"));

    (void)state;
    assert_query(
        trace, TASKS_SQL,
        "10|com.example|10|com.example|1\n11|Zoë 解|10|com.example|1\n12|Task #1|10|com.example|1\n13|sh|13|sh|10");
    assert_query(trace, WARNINGS_SQL, "");
    trace_free(trace);
}

static void the_process_dump_of_a_page_names_processes(void **state)
{
    struct trace *trace =
        test_load(BYTES_LITERAL("<html>\n<script class=\"trace-data\">\nPROCESS DUMP\n"
                                "USER  PID  PPID     VSZ    RSS WCHAN  PC S NAME         COMM\n"
                                "root    2     0       0      0 kthreadd 0 S [kthreadd]  2\n"
                                "app    10     1    9000    700        0 S com.example  app_process64\n"
                                "USER  PID   TID CMD\n"
                                "app    10    12 Jit thread pool\n"
                                "</script>\n<script class=\"trace-data\">\n" TEXT "</script>\n"
                                "<script class=\"trace-data\">\nCGROUP DUMP\ncpuset 3 6 1\n</script>\n"));

    (void)state;
    assert_query(trace, TASKS_SQL,
                 "2|kthreadd|2|kthreadd|NULL\n10|com.example|10|com.example|1\n11|Zoë 解|10|com.example|1\n"
                 "12|Jit thread pool|10|com.example|1");
    assert_query(trace, WARNINGS_SQL, "");
    trace_free(trace);
}

static void perf_script_gives_its_tracepoints(void **state)
{
    struct trace *trace = test_load(BYTES_LITERAL(
        " swapper     0 [001] 1.000000:  sched:sched_switch: swapper/1:0 [120] R ==> db 1:31 [120]\n"
        "\tffffffff81001000 schedule+0x31 ([kernel.kallsyms])\n"
        "            7f12a0 db::wait(int) (/usr/bin/db)\n\n"
        "    db 1 30/31 [001] 1.100000:  250000 cpu-clock:pppH: ffffffff81001000 schedule ([kernel.kallsyms])\n"
        "        ffffffff81001000 schedule ([kernel.kallsyms])\n"
        "    db 1 30/31 [001] 1.200000:  1 power:cpu_idle: state=1 cpu_id=1\n"
        "     :-1    -1 [001] 1.500000:  sched:sched_switch: db 1:31 [120] Z ==> swapper/1:0 [120]\n"));

    (void)state;
    assert_query(trace, "SELECT e.name, tid FROM ftrace_event e JOIN thread USING (utid) ORDER BY ts",
                 "sched_switch|0\ncall_stack|0\ncpu_idle|31\nsched_switch|31");
    assert_query(trace,
                 "SELECT extract_arg(arg_set_id, 'caller') FROM ftrace_event WHERE name = 'call_stack'",
                 "schedule < db::wait(int)");
    assert_query(
        trace,
        "SELECT dur, t.name, pid FROM sched JOIN thread t USING (utid) JOIN process USING (upid) WHERE tid > 0",
        "500000000|db 1|30");
    assert_query(trace, "SELECT value FROM stats WHERE name = 'perf_lines_not_tracepoints'", "2");
    assert_query(trace, WARNINGS_SQL, "");
    trace_free(trace);
}

static void a_stack_trace_is_one_event(void **state)
{
    struct trace *trace =
        test_load(BYTES_LITERAL("t-1 [000] .... 1.0: <stack trace>\n => schedule\n => do_exit\n"
                                "t-1 [000] 2.0: kernel_stack: <stack trace >\n=> kfree (ffff8100)\n"
                                "t-1 [000] .... 3.0: <user stack trace>\n =>  <00007f12>\n"));

    (void)state;
    assert_query(
        trace, EVENTS_SQL,
        "kernel_stack: caller=schedule < do_exit\nkernel_stack: caller=kfree\nuser_stack: caller=<00007f12>");
    trace_free(trace);
}

static void lines_do_not_depend_on_where_chunks_end(void **state)
{
    const struct bytes text = BYTES_LITERAL("\xef\xbb\xbfone\r\n\ntwo \nthree");

    (void)state;
    for (size_t size = 1; size <= text.size; size++) {
        struct splitter splitter = {0};
        struct buffer lines = {0};
        struct bytes line;

        for (struct bytes rest = text; rest.size > 0; rest = bytes_drop(rest, size))
            for (struct bytes chunk = bytes_take(rest, size); splitter_next(&splitter, &chunk, &line);)
                buffer_printf(&lines, "%.*s|", BYTES_PRINTF(line));
        assert_true(splitter_last(&splitter, &line));
        buffer_add(&lines, line);
        assert_string_equal(buffer_text(&lines), "one||two|three");
        assert_false(splitter_last(&splitter, &line));
        buffer_free(&lines);
        splitter_free(&splitter);
    }
}

static void a_name_keeps_its_non_breaking_space(void **state)
{
    struct trace *trace =
        test_load(BYTES_LITERAL("t-1 [000] .... 1.0: tracing_mark_write: B|1|5\xc2\xa0km\n"));

    (void)state;
    assert_query(trace, "SELECT name FROM slice", "5\xc2\xa0km");
    trace_free(trace);
}

#define GRAPH_SQL                                                                                          \
    "SELECT ts - 7000000000, dur, depth, s.name, tid FROM slice s JOIN thread_track t ON t.id = track_id " \
    "JOIN thread USING (utid) ORDER BY s.id"

static void a_function_graph_gives_nested_slices(void **state)
{
    static const char *const files[] = {
        "    7.000010 |   1)    sh-48     |               |  vfs_read() {\n"
        "    7.000010 |   1)    sh-48     |   0.700 us    |    kfree();\n"
        "    7.000010 |   1)    sh-48     |   0.541 us    |    xfs_ilock [xfs]();\n"
        "    7.000024 |   1)    sh-48     | + 14.237 us   |  }\n",

        "# tracer: function_graph\n"
        " ------------------------------------------\n 1)  <idle>-0  =>  sh-48\n"
        "    7.000010 |   1)    sh-48     |  d..1 |               |  vfs_read(file=0x12) {\n"
        "    7.000010 |   1)    sh-48     |  d..1 |   0.700 us    |    kfree(); /* = 0x0 */\n"
        "    7.000010 |   1)    sh-48     |  d..1 |   ==========> |\n"
        "    7.000010 |   1)    sh-48     |  d..1 |   0.541 us    |    xfs_ilock [xfs]();\n"
        "    7.000024 |   1)    sh-48     |  d..1 | + 14.237 us   |  } /* vfs_read */\n",

        "sh-48 [001] 7.000010: funcgraph_entry:                   |  vfs_read() {\n"
        "sh-48 [001] 7.000010: funcgraph_entry:        0.700 us   |    kfree();\n"
        "sh-48 [001] 7.000010: funcgraph_entry:        0.541 us   |    xfs_ilock [xfs]();\n"
        "sh-48 [001] 7.000024: funcgraph_exit:       + 14.237 us  |  }\n",
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct trace *trace = test_load(bytes_of_text(files[i]));

        assert_query(trace, GRAPH_SQL,
                     "10000|14000|0|vfs_read|48\n10000|700|1|kfree|48\n10700|541|1|xfs_ilock [xfs]|48");
        assert_query(trace, WARNINGS_SQL, "");
        trace_free(trace);
    }
}

static void comments_in_a_function_graph_are_events(void **state)
{
    struct trace *trace =
        test_load(BYTES_LITERAL("7.000001 | 0) sh-48 |          |  /* B|48|load */\n"
                                "7.000002 | 0) sh-48 |          |  /* cpu_idle: state=1 cpu_id=0 */\n"
                                "7.000003 | 0) sh-48 | 1.5 us   |  }\n"
                                "7.000004 | 0) sh-48 |          |  nonsense\n"));

    (void)state;
    assert_query(trace, EVENTS_SQL,
                 "print: buf=B|48|load\ncpu_idle: cpu_id=0 state=1\nfuncgraph_exit: duration=1500");
    assert_query(trace, WARNINGS_SQL, "systrace_parse_failure|1|first at line 4");
    trace_free(trace);
}

static void json_in_a_page_joins_the_kernel_text(void **state)
{
    static const char sql[] =
        "SELECT s.name, dur, t.name FROM slice s JOIN thread_track k ON k.id = track_id "
        "JOIN thread t USING (utid) ORDER BY ts";
    struct buffer page = {0};

    (void)state;
    buffer_printf(&page,
                  "<html>\n<script class=\"trace-data\">\n{\"traceEvents\":[%*s"
                  "{\"ph\":\"X\",\"pid\":10,\"tid\":11,\"ts\":1000400,\"dur\":5,\"name\":\"layout\"}",
                  2 * MAX_LINE_SIZE, "");
    struct trace *trace = test_load(buffer_bytes(&page));

    assert_query(trace, sql, "layout|5000|NULL");
    assert_query(trace, "SELECT name FROM stats WHERE value > 0 AND severity != 'info'", "trace_cut_off");
    trace_free(trace);

    buffer_add_text(&page, "]}\n</script>\n<script class=\"trace-data\">\n" TEXT "</script>\n");
    trace = load_buffer(page);
    assert_query(trace, sql, "draw|200000|Zoë 解\nlayout|5000|Zoë 解");
    assert_query(trace, WARNINGS_SQL, "");
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_in_a_page_joins_the_kernel_text),
        cmocka_unit_test(a_name_keeps_its_non_breaking_space),
        cmocka_unit_test(a_function_graph_gives_nested_slices),
        cmocka_unit_test(comments_in_a_function_graph_are_events),
        cmocka_unit_test(the_way_a_file_was_saved_changes_nothing),
        cmocka_unit_test(bad_lines_are_counted_with_the_first_place),
        cmocka_unit_test(text_without_events_is_refused),
        cmocka_unit_test(lost_events_are_reported),
        cmocka_unit_test(compressed_atrace_opens_even_through_a_terminal),
        cmocka_unit_test(the_old_ps_lists_threads_after_their_process),
        cmocka_unit_test(the_process_dump_of_a_page_names_processes),
        cmocka_unit_test(perf_script_gives_its_tracepoints),
        cmocka_unit_test(a_stack_trace_is_one_event),
        cmocka_unit_test(lines_do_not_depend_on_where_chunks_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
