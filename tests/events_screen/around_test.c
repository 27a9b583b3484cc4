/* events_around(), the table function behind the Events screen. */
#include "tests/support/query.h"
#include "tests/support/test.h"

static void add_log_line(struct trace *trace, int64_t ts, const char *tag, const char *text)
{
    struct android_logs_table *table = &trace->android_logs;
    const uint32_t row = row_add(&table->rows);

    column_set(&table->ts, row, ts);
    column_set(&table->prio, row, 5);
    column_set_string(&table->tag, row, string_intern_text(&trace->strings, tag));
    column_set_string(&table->msg, row, string_intern_text(&trace->strings, text));
}

/* The log lines are out of order, as a table may be. */
static struct trace *mixed_trace(void)
{
    struct trace *trace = test_load(BYTES_LITERAL(
        "{\"traceEvents\":["
        "{\"ph\":\"X\",\"name\":\"say \\\"hi\\\"\",\"pid\":7,\"tid\":7,\"ts\":2,\"dur\":1,"
        " \"args\":{\"req\":{\"size\":12,\"path\":\"/Tmp/x\"},\"ok\":true,\"load\":0.5}},"
        "{\"ph\":\"i\",\"name\":\"mark\",\"s\":\"g\",\"ts\":5}],"
        "\"systemTraceEvents\":\""
        "app-7 [000] .... 0.000001: sched_waking: comm=disk pid=12 prio=120 target_cpu=001\\n"
        "app-7 [000] .... 0.000002: sched_wakeup: comm=disk pid=12 prio=120 target_cpu=001\\n"
        "disk-12 [001] .... 0.000004: sched_waking: comm=app pid=7 prio=112 target_cpu=000\\n\"}"));

    add_log_line(trace, 6000, "late", "size=12 is too small");
    add_log_line(trace, 2000, "early", "disk is slow");
    return trace;
}

static void kinds_merge_in_time_order(void **state)
{
    struct trace *trace = mixed_trace();

    (void)state;
    assert_query(trace, "SELECT ts, kind, name, cpu, dur, details FROM events_around(2000, 0, 0, 3)",
                 "2000|kernel|sched_wakeup|0|NULL|comm=disk pid=12 prio=120 target_cpu=1\n"
                 "2000|slice|say \"hi\"|NULL|1000|req.size=12 req.path=/Tmp/x ok=true load=0.5\n"
                 "2000|log|early|NULL|NULL|W disk is slow");
    assert_query(trace, "SELECT name FROM events_around(4000, 0, 2, 1)", "say \"hi\"\nearly\nsched_waking");
    trace_free(trace);
}

static void filters_pick_the_right_events(void **state)
{
    static const char *const cases[][2] = {
        {"", "1k 2k 2s 2l 4k 5s 6l"},
        {"name: cpu: -", "1k 2k 2s 2l 4k 5s 6l"},
        {"DISK", "1k 2k 2l 4k"},
        {"disk waking", "1k 4k"},
        {"\"is slow\"", "2l"},
        {"12", "1k 2k 2s 4k 6l"},
        {"pid=12", "1k 2k"},
        {"pid=0xc", "1k 2k"},
        {"prio=", "1k 2k 4k"},
        {"size=12", "2s 6l"},
        {"ize=1", "6l"},
        {"path=tmp ok=true load=0.5", "2s"},
        {"load=0.6", "NULL"},
        {"name:wak", "1k 2k 4k"},
        {"name:\"sched_wak\"", "NULL"},
        {"name:\"say \"\"hi\"\"\" name:mark", "2s 5s"},
        {"-name:sched -kind:log", "2s 5s"},
        {"thread:7", "1k 2k 2s"},
        {"thread:dis", "4k"},
        {"cpu:1", "4k"},
        {"cpu:0 cpu:1 name:waking", "1k 4k"},
        {"kind:s", "2s 5s"},
    };
    struct trace *trace = mixed_trace();

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *sql = memory_printf("SELECT group_concat((ts / 1000) || substr(kind, 1, 1), ' ')"
                                  " FROM events_around(3000, 0, 9, 9, '%s')",
                                  cases[i][0]);

        assert_query(trace, sql, cases[i][1]);
        free(sql);
    }
    trace_free(trace);
}

static void pages_agree_with_plain_sql(void **state)
{
    static const char *const filters[][2] = {
        {"", "1"},
        {"cpu:2", "cpu = 2"},
        {"name:\"load state\" name:\"sched_process_free\"", "name IN ('load state', 'sched_process_free')"},
        {"next_pid=167", "extract_arg(arg_set_id, 'next_pid') = 167"},
    };
    struct trace *trace = test_load_file("examples/lock-stall.pftrace");
    uint64_t seed = 1;

    (void)state;
    for (size_t i = 0; i < 3 * COUNT_OF(filters); i++) {
        const long long ts =
            column_get(&trace->ftrace_event.ts, (uint32_t)random_below(&seed, trace->ftrace_event.rows));
        char *fast = memory_printf("SELECT ts, place FROM events_around(%lld, 0, 40, 40, '%s')", ts,
                                   filters[i % COUNT_OF(filters)][0]);
        char *plain = memory_printf(
            "WITH kept AS MATERIALIZED (SELECT ts, place FROM (SELECT ts, id AS place, name, cpu, arg_set_id FROM ftrace_event"
            " UNION ALL SELECT ts, (1 << 32) + s.id, s.name, t.cpu, arg_set_id FROM slice s"
            " LEFT JOIN cpu_track t ON t.id = track_id) WHERE %s)"
            " SELECT * FROM (SELECT * FROM kept WHERE ts < %lld ORDER BY 1 DESC, 2 DESC LIMIT 40)"
            " UNION ALL SELECT * FROM (SELECT * FROM kept WHERE ts >= %lld ORDER BY 1, 2 LIMIT 40) ORDER BY 1, 2",
            filters[i % COUNT_OF(filters)][1], ts, ts);
        char *expected = test_query(trace, plain);

        assert_true(*expected);
        assert_query(trace, fast, expected);
        free(expected);
        free(plain);
        free(fast);
    }
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kinds_merge_in_time_order),
        cmocka_unit_test(filters_pick_the_right_events),
        cmocka_unit_test(pages_agree_with_plain_sql),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
