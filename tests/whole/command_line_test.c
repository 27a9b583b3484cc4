/* The program's arguments, messages and exit status. */
#include "tests/support/run.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tui/cli/command.h"

#define EXAMPLE "examples/lock-stall.pftrace"

static size_t count_lines(const char *text)
{
    size_t count = 0;

    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

static void assert_fails(struct run_result result, int status, const char *message)
{
    assert_int_equal(count_lines(result.err), status == 2 ? 2 : 1);
    assert_string_equal(result.out, "");
    assert_run_fails(result, status, message);
}

static void assert_prints(struct run_result result, const char *expected)
{
    assert_string_equal(result.err, "");
    assert_contains(result.out, expected);
    assert_int_equal(result.status, 0);
    run_result_free(&result);
}

static void a_file_that_cannot_be_read_gets_one_line(void **state)
{
    (void)state;
    assert_fails(RUN_TRACETTY("missing.json"), 1, "missing.json: No such file");
    assert_fails(RUN_TRACETTY(scratch_write("empty", bytes_of(NULL, 0))), 1, "empty: the file is empty");
    assert_fails(RUN_TRACETTY("LICENSE"), 1, "Perfetto protobuf, Chrome JSON");
    assert_fails(RUN_TRACETTY("examples"), 1, "directory");
    assert_fails(RUN_TRACETTY("-"), 1, "standard input: the file is empty");
    assert_fails(RUN_TRACETTY("./\033[31m"), 1, "\xe2\x90\x9b[31m");
}

static void a_trace_without_events_is_never_an_empty_screen(void **state)
{
    const char *path = scratch_write(
        "names.json",
        BYTES_LITERAL("[{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"args\":{\"name\":\"quiet\"}}]"));
    struct run_result result = RUN_TRACETTY(path);

    (void)state;
    assert_contains(result.err, "holds no slices");
    assert_int_equal(result.status, 1);
    run_result_free(&result);
    assert_prints(RUN_TRACETTY("query", path, "SELECT name FROM process"), "quiet");
}

static void a_wrong_call_says_what_was_wrong(void **state)
{
    (void)state;
    assert_fails(run_tracetty(bytes_of(NULL, 0), (const char *[]){NULL}), 2, "expected TRACE");
    assert_fails(RUN_TRACETTY("sumary", EXAMPLE), 2, "did you mean 'summary'?");
    assert_fails(RUN_TRACETTY("qeury", EXAMPLE), 2, "did you mean 'query'?");
    assert_fails(RUN_TRACETTY("summary", EXAMPLE, "--colour"), 2, "unknown option --colour");
    assert_fails(RUN_TRACETTY("summary", EXAMPLE, "-z"), 2, "unknown option -z");
    assert_fails(RUN_TRACETTY("summary", EXAMPLE, "--format"), 2, "--format needs a value");
    assert_fails(RUN_TRACETTY("summary", EXAMPLE, "--format=xml"), 2, "--format takes text|json, not 'xml'");
    assert_fails(RUN_TRACETTY("summary", EXAMPLE, "more"), 2, "Try 'tracetty summary --help'");
}

static void options_may_come_anywhere(void **state)
{
    (void)state;
    assert_prints(RUN_TRACETTY("query", "--format", "jsonl", EXAMPLE, "SELECT 1 AS a"), "{\"a\":1}");
    assert_prints(RUN_TRACETTY("query", EXAMPLE, "SELECT 1 AS a", "--format=jsonl"), "{\"a\":1}");
    assert_prints(RUN_TRACETTY("query", EXAMPLE, "-- a comment\nSELECT 6 = 6 AS same"), "same");
    assert_prints(RUN_TRACETTY("query", EXAMPLE, "--", "-- a comment\nSELECT 7"), "7");
}

static void every_command_has_help_with_examples(void **state)
{
    const struct command *command;

    (void)state;
    for (size_t i = 1; (command = command_at(i)); i++) {
        assert_prints(RUN_TRACETTY("--help"), command->name);
        assert_prints(RUN_TRACETTY(command->name, "-h"), command->examples[0]);
    }
    assert_prints(RUN_TRACETTY("--version"), "tracetty " TRACETTY_VERSION);
}

static void a_cut_off_trace_opens_and_says_so(void **state)
{
    struct run_result result =
        run_shell("head -c 150000 " EXAMPLE " | \"$TRACETTY\" query - 'SELECT count(*) > 100 FROM sched'");

    (void)state;
    assert_contains(result.err, "warning: The file is cut off");
    assert_contains(result.out, "\n1");
    assert_int_equal(result.status, 0);
    run_result_free(&result);
}

static void a_full_disk_is_an_error_and_a_closed_pipe_is_not(void **state)
{
    (void)state;
    assert_fails(run_shell("\"$TRACETTY\" summary " EXAMPLE " >/dev/full"), 1, "No space left");
    assert_fails(run_shell("\"$TRACETTY\" query " EXAMPLE " 'SELECT * FROM sched' >/dev/full"), 1,
                 "No space left");
    assert_prints(run_shell("\"$TRACETTY\" query " EXAMPLE " 'SELECT * FROM sched, thread_state' | head -1"),
                  "id,ts");
}

static void a_window_needs_room_for_its_temporary_file(void **state)
{
    static const char *const lines[] = {
        "TMPDIR=/nonexistent \"$TRACETTY\" summary --from 1s " EXAMPLE,
        "ulimit -f 8; \"$TRACETTY\" summary --from 1s " EXAMPLE,
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct run_result result = run_shell(lines[i]);

        assert_contains(result.err, "cannot write a temporary file");
        assert_int_equal(result.status, 1);
        run_result_free(&result);
    }
}

static void ctrl_c_stops_a_load_that_waits_on_a_pipe(void **state)
{
    /* The writer gets past the pipe's capacity only once the program is reading. */
    char *line = memory_printf(
        "(cat " EXAMPLE
        "; kill -INT $(cat %1$s); while kill -0 $(cat %1$s); do sleep 0.05; done) 2>/dev/null | "
        "sh -c 'echo $$ >%1$s; exec \"$TRACETTY\" summary -'",
        scratch_path("pid"));

    (void)state;
    assert_fails(run_shell(line), 1, "stopped");
    free(line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_cannot_be_read_gets_one_line),
        cmocka_unit_test(a_trace_without_events_is_never_an_empty_screen),
        cmocka_unit_test(a_wrong_call_says_what_was_wrong),
        cmocka_unit_test(options_may_come_anywhere),
        cmocka_unit_test(every_command_has_help_with_examples),
        cmocka_unit_test(a_cut_off_trace_opens_and_says_so),
        cmocka_unit_test(a_full_disk_is_an_error_and_a_closed_pipe_is_not),
        cmocka_unit_test(a_window_needs_room_for_its_temporary_file),
        cmocka_unit_test(ctrl_c_stops_a_load_that_waits_on_a_pipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
