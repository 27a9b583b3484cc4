/* --from and --to, checked against a filter on the whole trace. */
#include <inttypes.h>

#include "importers/load.h"
#include "model/time.h"
#include "tests/generator/generator.h"
#include "tests/support/query.h"
#include "tests/support/run.h"
#include "tests/support/test.h"
#include "tests/viewer/screen.h"

/* Enough for several sweeps. */
enum {
    EVENTS = 150000
};

#define OVERLAPS(row) \
    row ".ts <= w.till AND (" row ".ts >= w.since OR " row ".dur < 0 OR " row ".ts + " row ".dur > w.since)"

static const char *const comparisons[] = {
    "SELECT s.ts, s.dur, s.state, t.name, s.waker_utid, iif(" OVERLAPS(
        "waker") ", waker.ts, NULL) FROM w, thread_state s "
                 "JOIN thread t USING (utid) LEFT JOIN thread_state waker ON waker.id = s.waker_id WHERE " OVERLAPS(
                     "s") " ORDER BY s.id",
    "SELECT s.ts, s.dur, s.cpu, s.utid, s.end_state FROM w, sched s WHERE " OVERLAPS("s") " ORDER BY s.id",
    "SELECT s.ts, s.dur, s.name, s.depth, parent.ts, arg_set_to_json(s.arg_set_id) FROM w, slice s "
    "LEFT JOIN slice parent ON parent.id = s.parent_id WHERE " OVERLAPS("s") " ORDER BY s.id",
    "SELECT ts, name, utid, arg_set_to_json(arg_set_id) FROM w, ftrace_event WHERE ts BETWEEN w.since AND w.till ORDER BY id",
};

static struct trace *load_window(struct bytes stored, struct window_edges edges)
{
    struct error err = {0};
    struct trace *trace = load_bytes(stored, &(struct load_options){.window = edges}, &err);

    assert_string_equal(err.message, "");
    return trace;
}

static void assert_same_rows(const struct trace *whole, const struct trace *part, const char *query)
{
    char *sql = memory_printf("WITH w(since, till) AS (VALUES (%" PRId64 ", %" PRId64 ")) %s", part->start_ts,
                              part->end_ts, query);
    char *expected = test_query(whole, sql);

    assert_query(part, sql, expected);
    free(expected);
    free(sql);
}

static void a_window_holds_exactly_the_rows_that_overlap_it(void **state)
{
    static const struct generator formats[] = {
        {"", generate_kernel_proto}, {"", generate_track_events}, {"", generate_json}};
    struct trace_shape shape = SMALL_SHAPE;

    (void)state;
    shape.events = EVENTS;
    shape.threads = 300;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct buffer stored = generate_in_memory(&formats[i], &shape);
        struct trace *whole = test_load(buffer_bytes(&stored));
        const int64_t since_start = (whole->end_ts - whole->start_ts) / 2;
        const int64_t till = whole->start_ts + since_start + since_start / 50;
        struct trace *part =
            load_window(buffer_bytes(&stored),
                        (struct window_edges){{EDGE_SINCE_START, since_start}, {EDGE_TIMESTAMP, till}});

        assert_true(part->start_ts == whole->start_ts + since_start && part->end_ts == till);
        assert_in_range(part->slice.rows, 100, whole->slice.rows / 10);
        for (size_t query = 0; query < COUNT_OF(comparisons); query++)
            assert_same_rows(whole, part, comparisons[query]);
        trace_free(part);
        trace_free(whole);
        buffer_free(&stored);
    }
}

static void counters_start_with_their_last_earlier_value_and_flows_need_both_ends(void **state)
{
    const struct bytes json = BYTES_LITERAL(
        "[{\"ph\":\"C\",\"name\":\"c\",\"ts\":1,\"args\":{\"v\":1}},{\"ph\":\"C\",\"name\":\"c\",\"ts\":2,\"args\":{\"v\":2}},"
        "{\"ph\":\"C\",\"name\":\"c\",\"ts\":15,\"args\":{\"v\":3}},{\"ph\":\"C\",\"name\":\"c\",\"ts\":30,\"args\":{\"v\":4}},"
        "{\"ph\":\"X\",\"name\":\"early\",\"ts\":3,\"dur\":1,\"bind_id\":1,\"flow_out\":true},"
        "{\"ph\":\"X\",\"name\":\"a\",\"ts\":11,\"dur\":1,\"bind_id\":1,\"flow_in\":true,\"flow_out\":true},"
        "{\"ph\":\"X\",\"name\":\"b\",\"ts\":13,\"dur\":1,\"bind_id\":1,\"flow_in\":true}]");
    struct trace *part =
        load_window(json, (struct window_edges){{EDGE_TIMESTAMP, 10000}, {EDGE_TIMESTAMP, 20000}});

    (void)state;
    assert_query(part, "SELECT ts, value FROM counter", "2000|2.0\n15000|3.0");
    assert_query(
        part,
        "SELECT a.name, b.name FROM flow JOIN slice a ON a.id = slice_out JOIN slice b ON b.id = slice_in",
        "a|b");
    trace_free(part);
}

static void the_screen_says_where_the_window_is(void **state)
{
    const struct bytes json = BYTES_LITERAL("[{\"ph\":\"X\",\"ts\":1000000,\"dur\":9000000,\"name\":\"a\"}]");
    struct screen *screen =
        screen_open(load_window(json, (struct window_edges){{EDGE_SINCE_START, INT64_C(3) * NS_PER_S},
                                                            {EDGE_SINCE_START, INT64_C(5) * NS_PER_S}}),
                    100, 24);

    (void)state;
    assert_contains(screen_line(screen, 0), "2 s from 3 s");
    assert_contains(screen_line(screen, 1), "whole window");
    screen_close(screen);
}

#define ON_EXAMPLE(command, ...) RUN_TRACETTY(command, "examples/lock-stall.pftrace", __VA_ARGS__)

static void why_explains_the_same_from_a_window(void **state)
{
    struct run_result results[] = {
        ON_EXAMPLE("why", "--slice", "frame"),
        ON_EXAMPLE("why", "--slice", "frame", "--from", "1.8s", "--to", "2s", "--window"),
        ON_EXAMPLE("why", "--tid", "152", "--from", "1.86s", "--to", "1.881s"),
        ON_EXAMPLE("why", "--tid", "152", "--from", "1.86s", "--to", "1.881s", "--window"),
    };

    (void)state;
    assert_contains(results[1].out, "took 13.56 ms on frameapp 152, from 0.068 s into the window\n");
    for (size_t i = 0; i < COUNT_OF(results); i += 2) {
        assert_contains(results[i].out, "woken by journal 167");
        assert_string_equal(strchr(results[i].out, '\n'), strchr(results[i + 1].out, '\n'));
    }
    for (size_t i = 0; i < COUNT_OF(results); i++)
        run_result_free(&results[i]);
}

static void a_window_is_not_taken_for_the_whole_trace(void **state)
{
    struct run_result why =
        ON_EXAMPLE("why", "--slice", "frame", "--from", "1.8s", "--to", "1.875s", "--window");
    struct run_result summary = ON_EXAMPLE("summary", "--from", "1.8s", "--to", "2s");

    (void)state;
    assert_contains(why.out, "not woken before the window ended");
    assert_contains(why.out, "unknown: the window does not say");
    assert_contains(summary.out, "A window of 200 ms, from 1.8 s: 4 CPUs");
    run_result_free(&why);
    run_result_free(&summary);
}

static void wrong_windows_are_explained(void **state)
{
    static const struct {
        const char *line, *message;
        int status;
    } cases[] = {
        {"--from 2s --to 1s", "--from must be before --to", 2},
        {"--from soon", "--from takes a time", 2},
        {"--from 1h", "the trace lasts", 1},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *line =
            memory_printf("\"$TRACETTY\" query examples/lock-stall.pftrace 'SELECT 1' %s", cases[i].line);

        assert_run_fails(run_shell(line), cases[i].status, cases[i].message);
        free(line);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_holds_exactly_the_rows_that_overlap_it),
        cmocka_unit_test(counters_start_with_their_last_earlier_value_and_flows_need_both_ends),
        cmocka_unit_test(the_screen_says_where_the_window_is),
        cmocka_unit_test(why_explains_the_same_from_a_window),
        cmocka_unit_test(a_window_is_not_taken_for_the_whole_trace),
        cmocka_unit_test(wrong_windows_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
