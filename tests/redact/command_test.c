#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/redact/redacting.h"
#include "tests/support/run.h"
#include "tests/support/scratch.h"

#define EXAMPLE "examples/lock-stall.pftrace"

static void assert_no_temporary_file(void)
{
    glob_t found;

    assert_int_equal(glob(scratch_path(".tracetty-*"), 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

static void assert_fails(struct run_result result, int status, const char *expected)
{
    assert_string_equal(result.out, "");
    assert_no_temporary_file();
    assert_run_fails(result, status, expected);
}

static void assert_succeeds(struct run_result result, const char *warning)
{
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "The target is ");
    assert_contains(result.err, warning);
    assert_no_temporary_file();
    run_result_free(&result);
}

static void assert_same_answer(const struct trace *original, const struct trace *redacted, const char *sql)
{
    char *expected = test_query(original, sql);

    assert_true(*expected);
    assert_query(redacted, sql, expected);
    free(expected);
}

static void the_target_keeps_its_story_and_strangers_their_time(void **state)
{
    static const char *const strangers[] = {"kworker", "tracebox", "rcu_preempt", "linux.ftrace"};
    const char *out = scratch_path("story.pftrace");
    struct run_result result = RUN_TRACETTY("redact", EXAMPLE, out, "--pid", "152");

    (void)state;
    assert_contains(result.out, "The target is 2 processes with 6 threads.");
    assert_contains(result.out, "  trace_config                                      0          1\n");
    assert_contains(result.out, "  sched_switch ");
    assert_succeeds(result, "");

    struct buffer before = test_read_file(EXAMPLE), after = test_read_file(out);
    for (size_t i = 0; i < COUNT_OF(strangers); i++) {
        assert_true(spells(&before, strangers[i]));
        assert_false(spells(&after, strangers[i]));
    }
    struct trace *original = load_and_free(before), *redacted = load_and_free(after);
    assert_same_answer(
        original, redacted,
        "SELECT ts, dur, cpu, tid, end_state FROM sched JOIN thread USING (utid) ORDER BY ts, cpu");
    assert_same_answer(
        original, redacted,
        "SELECT ts, dur, t.name, state FROM thread_state JOIN thread t USING (utid) JOIN process USING (upid) WHERE pid = 152 ORDER BY ts, tid");
    assert_same_answer(
        original, redacted,
        "SELECT ts, dur, name FROM slice WHERE name IN ('frame', 'load state', 'write+fsync') ORDER BY ts");
    trace_free(original);
    trace_free(redacted);
}

static void a_pipe_gives_the_same_result_as_a_file(void **state)
{
    const char *from_file = scratch_path("from-file"), *from_pipe = scratch_path("from-pipe");
    char *line = memory_printf("gzip -c " EXAMPLE " | \"$TRACETTY\" redact - %s --pid 152 && cmp %s %s",
                               from_pipe, from_pipe, from_file);

    (void)state;
    assert_succeeds(RUN_TRACETTY("redact", EXAMPLE, from_file, "--pid", "152"), "");
    assert_succeeds(run_shell(line), "");
    free(line);
}

static void files_are_replaced_only_when_asked_and_the_input_never(void **state)
{
    struct buffer trace = ENCODE_PACKETS("8:1 2{1{1:7 2:1 3:'mine'} 1{1:8 2:1 3:'theirs'}}");
    const char *in = scratch_write("in", buffer_bytes(&trace));
    const char *taken = scratch_write("taken", BYTES_LITERAL("precious"));

    (void)state;
    assert_int_equal(symlink(in, scratch_path("alias")), 0);
    assert_int_equal(mkfifo(scratch_path("fifo"), 0600), 0);
    assert_fails(RUN_TRACETTY("redact", in, in, "--pid", "7", "--force"), 1, "never overwritten");
    assert_fails(RUN_TRACETTY("redact", scratch_path("alias"), in, "--pid", "7", "--force"), 1,
                 "never overwritten");
    assert_fails(RUN_TRACETTY("redact", in, scratch_path("fifo"), "--pid", "7", "--force"), 1,
                 "not a plain file");
    assert_fails(RUN_TRACETTY("redact", in, taken, "--pid", "7"), 1, "--force");
    assert_fails(RUN_TRACETTY("redact", in, taken, "--pid", "99", "--force"), 1, "--pid 8  theirs");
    struct buffer kept = test_read_file(taken);
    assert_string_equal(buffer_text(&kept), "precious");

    assert_succeeds(RUN_TRACETTY("redact", in, taken, "--pid", "7", "--force"), "");
    struct buffer replaced = test_read_file(taken);
    assert_true(spells(&replaced, "mine"));
    buffer_free(&replaced);
    buffer_free(&kept);
    buffer_free(&trace);
}

static void failure_leaves_no_file(void **state)
{
    const char *out = scratch_path("never");
    const char *json =
        scratch_write("json", BYTES_LITERAL("[{\"ph\":\"i\",\"ts\":1,\"pid\":7,\"tid\":7,\"name\":\"a\"}]"));
    char *full_disk =
        memory_printf("trap '' XFSZ; ulimit -f 16; \"$TRACETTY\" redact " EXAMPLE " %s --pid 152", out);
    char *killed = memory_printf(
        "ulimit -c 0; ulimit -f 16; \"$TRACETTY\" redact " EXAMPLE " %s --pid 152 || exit 9", out);

    (void)state;
    assert_fails(RUN_TRACETTY("redact", json, out, "--pid", "7"), 1, "can be redacted");
    assert_fails(RUN_TRACETTY("redact", scratch_path("missing"), out, "--pid", "7"), 1, "missing");
    assert_fails(RUN_TRACETTY("redact", EXAMPLE, scratch_path("no/folder"), "--pid", "152"), 1,
                 "cannot write");
    assert_fails(run_shell(full_disk), 1, "cannot write");
    assert_fails(run_shell(killed), 9, "");
    assert_fails(RUN_TRACETTY("redact", EXAMPLE, out), 2, "exactly one");
    assert_fails(RUN_TRACETTY("redact", EXAMPLE, out, "--pid", "152", "--pid", "1"), 2, "exactly one");
    assert_fails(RUN_TRACETTY("redact", EXAMPLE, out, "--uid", "www-data"), 2, "takes a number");
    assert_fails(RUN_TRACETTY("redact", EXAMPLE, "-", "--pid", "152"), 2, "named file");
    assert_int_not_equal(access(out, F_OK), 0);
    free(full_disk);
    free(killed);
}

static void a_cut_off_end_and_a_reused_pid_are_reported(void **state)
{
    struct buffer trace = ENCODE_PACKETS("8:1 2{1{1:7 2:1 3:'mine'}}", "1{2{1:2 2:1 235{1:7}}}",
                                         "8:3 2{1{1:8 2:1 3:'cut off here'}}");
    const char *in = scratch_write("cut", bytes_take(buffer_bytes(&trace), trace.size - 3));

    (void)state;
    assert_succeeds(RUN_TRACETTY("redact", in, scratch_path("uncut"), "--pid", "7"),
                    "last packet was dropped");
    assert_succeeds(RUN_TRACETTY("redact", in, scratch_path("first"), "--pid", "7"),
                    "only the first is kept");
    buffer_free(&trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_target_keeps_its_story_and_strangers_their_time),
        cmocka_unit_test(a_pipe_gives_the_same_result_as_a_file),
        cmocka_unit_test(files_are_replaced_only_when_asked_and_the_input_never),
        cmocka_unit_test(failure_leaves_no_file),
        cmocka_unit_test(a_cut_off_end_and_a_reused_pid_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
