/* One recording gives the same tables in every format, on any number of cores. */
#include "tests/generator/generator.h"
#include "tests/support/query.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

static char *rows_from(void (*generate)(const struct trace_shape *, FILE *), const struct trace_shape *shape,
                       const char *sql)
{
    struct buffer stored = generate_in_memory(&(struct generator){"", generate}, shape);
    struct trace *trace = test_load(buffer_bytes(&stored));
    char *rows = test_query(trace, sql);

    trace_free(trace);
    buffer_free(&stored);
    return rows;
}

static void assert_all_agree(void (*const generate[])(const struct trace_shape *, FILE *), const char *sql)
{
    struct trace_shape shape = SMALL_SHAPE;

    shape.events = 5000;
    shape.shuffled = true;
    char *expected = rows_from(*generate, &shape, sql);

    assert_true(strlen(expected) > shape.events);
    while (*++generate) {
        char *rows = rows_from(*generate, &shape, sql);

        assert_string_equal(rows, expected);
        free(rows);
    }
    free(expected);
}

#define SLICES \
    "SELECT s.ts, s.dur, s.name, s.depth, t.tid FROM slice s JOIN thread_track k ON k.id = s.track_id JOIN thread t USING (utid) ORDER BY 1, 4;"

static void kernel_formats_agree(void **state)
{
    (void)state;
    assert_all_agree(
        (void (*const[])(const struct trace_shape *, FILE *)){generate_kernel_proto, generate_kernel_text,
                                                              generate_tracecmd, generate_perf, NULL},
        SLICES
        "SELECT s.ts, s.dur, s.state, s.cpu, t.tid, t.name, w.tid FROM thread_state s JOIN thread t USING (utid) "
        "LEFT JOIN thread w ON w.utid = s.waker_utid WHERE t.tid != 0 ORDER BY 1, 5");
}

static void application_formats_agree(void **state)
{
    (void)state;
    assert_all_agree(
        (void (*const[])(const struct trace_shape *, FILE *)){generate_track_events, generate_json, NULL},
        SLICES
        "SELECT ts, substr(key, instr(key, '.')), display_value FROM slice JOIN args USING (arg_set_id) WHERE key GLOB '*.arg?' ORDER BY 1, 2");
}

static void one_core_gives_the_same_rows(void **state)
{
#define DUMP \
    "\"$TRACETTY\" query examples/lock-stall.pftrace 'SELECT * FROM thread_state; SELECT * FROM slice; SELECT * FROM ftrace_event'"
    struct run_result many = run_shell(DUMP);
    struct run_result one = run_shell("taskset -c \"$(taskset -pc $$ | sed 's/.*: //; s/[-,].*//')\" " DUMP);

    (void)state;
    assert_contains(many.out, "sched_switch");
    assert_string_equal(one.out, many.out);
    run_result_free(&many);
    run_result_free(&one);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernel_formats_agree),
        cmocka_unit_test(application_formats_agree),
        cmocka_unit_test(one_core_gives_the_same_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
