#include "tests/support/query.h"
#include "tests/support/run.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/system/packets.h"
#include "tests/triage/recording.h"

#define EXAMPLE "examples/lock-stall.pftrace"

/* Reads JSON with SQLite, which also proves that it is valid. */
static void assert_json(const char *json, const char *path, const char *expected)
{
    struct trace *trace = recording_at_random(1, 5);
    struct buffer sql = {0};

    buffer_add_text(&sql, "SELECT json_extract('");
    for (; *json; json++)
        buffer_add(&sql, *json == '\'' ? BYTES_LITERAL("''") : bytes_of(json, 1));
    buffer_printf(&sql, "', '%s')", path);
    assert_query(trace, buffer_text(&sql), expected);
    buffer_free(&sql);
    trace_free(trace);
}

static void assert_fails(struct run_result result, int status, const char *message)
{
    assert_string_equal(result.out, "");
    assert_run_fails(result, status, message);
}

static void the_slow_frame_is_the_first_finding(void **state)
{
    struct run_result result = RUN_TRACETTY("summary", EXAMPLE);
    struct run_result piped_viewer = RUN_TRACETTY(EXAMPLE);

    (void)state;
    assert_int_equal(result.status, 0);
    assert_contains(result.out,
                    " 1. \"frame\" took 13.56 ms on frameapp 152 at 1.868 s; the median of 170 is 1.976 ms.");
    assert_contains(result.out, "asleep for 11.44 ms in \"load state\" until journal 167 woke it");
    assert_contains(result.out, "Linux 6.1.0-61-amd64 x86_64");
    assert_contains(result.out, "Busiest threads");
    assert_null(strstr(result.out, "Janky frames"));
    assert_null(strstr(result.out, "Health"));
    assert_string_equal(piped_viewer.out, result.out);
    run_result_free(&result);
    run_result_free(&piped_viewer);
}

static void json_has_exact_numbers(void **state)
{
    struct run_result summary = RUN_TRACETTY("summary", EXAMPLE, "--format", "json", "--rows", "2");
    struct run_result why = RUN_TRACETTY("why", EXAMPLE, "--slice", "frame", "--format", "json");

    (void)state;
    assert_json(summary.out, "$.findings[0].ts", "6469981102");
    assert_json(summary.out, "$.recording.cpus", "4");
    assert_json(summary.out, "$.threads[1].tid", "152");
    assert_json(summary.out, "$.threads[2]", "NULL");
    assert_json(summary.out, "$.janky_frames", "[]");
    assert_json(why.out, "$.whole.longest_ts", "6469981102");
    assert_json(why.out, "$.parts[1].thread", "journal 167");
    assert_json(why.out, "$.parts[1].state", "D");
    run_result_free(&summary);
    run_result_free(&why);
}

static void why_takes_a_name_an_id_or_a_thread(void **state)
{
    struct run_result by_name = RUN_TRACETTY("why", EXAMPLE, "--slice", "frame");
    struct run_result by_id =
        run_shell("\"$TRACETTY\" why " EXAMPLE " --slice-id $(\"$TRACETTY\" query " EXAMPLE
                  " \"SELECT id FROM slice WHERE ts = 6469981102\" | tail -n 1 | tr -d '\\r')");
    struct run_result by_time =
        RUN_TRACETTY("why", EXAMPLE, "--tid", "152", "--from", "1.87s", "--to", "1880ms");
    struct run_result later = RUN_TRACETTY("why", EXAMPLE, "--slice", "frame", "--from", "3s");
    struct run_result whole_life = RUN_TRACETTY("why", EXAMPLE, "--tid", "167");

    (void)state;
    assert_contains(by_name.out, "   11.44 ms   84%  asleep in \"load state\", woken by journal 167\n");
    assert_contains(by_name.out, "|- journal 167 blocked (state D) in \"write+fsync\"");
    assert_string_equal(by_id.out, by_name.out);
    assert_contains(by_time.out, "frameapp 152 for 10 ms from 1.870 s");
    assert_contains(whole_life.out, "journal 167 for ");
    assert_contains(later.out, "on frameapp 152, from 3.");
    run_result_free(&later);
    run_result_free(&by_name);
    run_result_free(&by_id);
    run_result_free(&by_time);
    run_result_free(&whole_life);
}

static void wrong_questions_are_explained(void **state)
{
    const char *const bare =
        scratch_write("bare.txt", BYTES_LITERAL("a-1 [000] 1.000000: cpu_idle: state=1 cpu_id=0\n"));

    (void)state;
    assert_fails(RUN_TRACETTY("why", EXAMPLE), 2, "one of --slice, --slice-id and --tid");
    assert_fails(RUN_TRACETTY("why", EXAMPLE, "--slice-id", "1", "--from", "1s"), 2,
                 "go with --slice or --tid");
    assert_fails(RUN_TRACETTY("why", EXAMPLE, "--slice", "frame", "--from", "6s"), 1,
                 "no slice in that time");
    assert_fails(RUN_TRACETTY("why", EXAMPLE, "--tid", "152", "--window"), 2, "needs --from or --to");
    assert_fails(RUN_TRACETTY("why", EXAMPLE, "--tid", "main"), 2, "whole number");
    assert_fails(RUN_TRACETTY("why", EXAMPLE, "--tid", "152", "--to", "soon"), 2, "such as 1.5s");
    assert_fails(RUN_TRACETTY("why", EXAMPLE, "--tid", "152", "--from", "2s", "--to", "1s"), 2,
                 "before --to");
    assert_fails(RUN_TRACETTY("why", EXAMPLE, "--tid", "152", "--from", "1h"), 1, "outside the trace");
    assert_fails(RUN_TRACETTY("why", EXAMPLE, "--tid", "99999"), 1, "no thread has the tid 99999");
    assert_fails(RUN_TRACETTY("why", EXAMPLE, "--slice-id", "99999"), 1, "no slice has the id 99999");
    assert_fails(RUN_TRACETTY("why", EXAMPLE, "--slice", "Load"), 1, "there are \"load state\", ");
    assert_fails(RUN_TRACETTY("why", bare, "--slice", "frame"), 1, "use --tid");
    assert_fails(RUN_TRACETTY("summary", EXAMPLE, "--rows", "0"), 2, "from 1 to");
}

static void names_cannot_steer_the_terminal(void **state)
{
    const char *const path = scratch_write(
        "escape.json",
        BYTES_LITERAL(
            "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":9,\"name\":\"a\\u001b[2Jb\"},{\"ph\":\"X\","));
    struct run_result results[] = {RUN_TRACETTY("summary", path),
                                   RUN_TRACETTY("summary", path, "--format", "json"),
                                   RUN_TRACETTY("why", path, "--slice-id", "0")};

    (void)state;
    assert_contains(results[0].out, "Health of the trace\n  ! ");
    assert_contains(results[0].out, "There is no scheduling data");
    assert_contains(results[0].out, "has the most time of its own: 9 us.");
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        assert_contains(results[i].out, "[2Jb");
        assert_null(strchr(results[i].out, '\033'));
        run_result_free(&results[i]);
    }
}

static void a_full_machine_and_a_starved_thread_are_found(void **state)
{
    struct recording recording = {0};

    (void)state;
    record_switch(&recording, 0, 0, "R", 10);
    record_switch(&recording, 1000, 0, "R+", 20);
    record_switch(&recording, 91000, 0, "S", 10);
    record_wake(&recording, 100000, 0, 20);

    struct trace *trace = recording_load(&recording);
    assert_query(trace, "SELECT kind, headline, explanation FROM finding",
                 "saturation|The CPU was 100% busy.|The busiest thread was t20 20, with 90% of one CPU.\n"
                 "delay|The longest wait for a CPU of any program was 90 ms, at 0.001 s.|"
                 "t10 10 waited 90 ms for a CPU while t20 20 held it.");
    trace_free(trace);
}

static void one_busy_thread_among_idle_cpus_is_found(void **state)
{
    struct recording recording = {0};

    (void)state;
    record_switch(&recording, 0, 0, "R", 10);
    record_switch(&recording, 0, 1, "R", 20);
    record_switch(&recording, 10, 1, "S", 0);
    record_wake(&recording, 100000, 0, 20);

    struct trace *trace = recording_load(&recording);
    assert_query(trace, "SELECT kind, headline FROM finding", "hog|t10 10 ran for 100% of the time.");
    trace_free(trace);
}

static void a_storm_of_processes_is_found(void **state)
{
    struct recording recording = {0};

    (void)state;
    record_switch(&recording, 0, 0, "R", 10);
    for (int i = 0; i < 30; i++) {
        record_event(&recording, i * 100, 0, "task_newtask: pid=%d comm=grep clone_flags=0 oom_score_adj=0",
                     100 + i);
        record_event(&recording, i * 100 + 50, 0, "sched_process_free: comm=grep pid=%d prio=120", 100 + i);
    }

    struct trace *trace = recording_load(&recording);
    assert_query(
        trace, "SELECT headline, explanation FROM finding WHERE kind = 'storm'",
        "\"grep\" was started 30 times in 2.95 ms.|Each lived for 50 us on average. The commonest parent is t10 10.");
    trace_free(trace);
}

/* A display frame of process 7 that starts at `n` tenths of a second and takes 40 ms. */
#define FRAME(n, jank) \
    "8:" #n "00000000 76{2{1:" #n " 2:" #n " 3:7 7:" jank "}}", "8:" #n "40000000 76{5{1:" #n "}}"
#define NO_JANK "1"
#define APP_DEADLINE_MISSED "64"
#define BUFFER_STUFFING "128"

static void janky_frames_are_found(void **state)
{
    struct trace *trace =
        LOAD_PACKETS(FRAME(1, NO_JANK), FRAME(2, APP_DEADLINE_MISSED), FRAME(3, BUFFER_STUFFING));

    (void)state;
    assert_query(
        trace, "SELECT headline, explanation FROM finding",
        "1 of 3 frames of process 7 was janky.|The longest took 40 ms, at 0.100 s: App Deadline Missed.");
    trace_free(trace);
}

static void the_manual_shows_what_is_printed(void **state)
{
    struct buffer manual = test_read_file("docs/triage.md");
    struct run_result why = RUN_TRACETTY("why", EXAMPLE, "--slice", "frame");
    struct run_result summary = RUN_TRACETTY("summary", EXAMPLE);
    char *const after_findings = strstr(summary.out, "\n CPU use over time");

    (void)state;
    assert_non_null(after_findings);
    *after_findings = '\0';
    assert_contains(buffer_text(&manual), summary.out);
    assert_contains(why.out, "journal");
    assert_contains(buffer_text(&manual), why.out);
    run_result_free(&why);
    run_result_free(&summary);
    buffer_free(&manual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_slow_frame_is_the_first_finding),
        cmocka_unit_test(json_has_exact_numbers),
        cmocka_unit_test(why_takes_a_name_an_id_or_a_thread),
        cmocka_unit_test(wrong_questions_are_explained),
        cmocka_unit_test(names_cannot_steer_the_terminal),
        cmocka_unit_test(a_full_machine_and_a_starved_thread_are_found),
        cmocka_unit_test(one_busy_thread_among_idle_cpus_is_found),
        cmocka_unit_test(a_storm_of_processes_is_found),
        cmocka_unit_test(janky_frames_are_found),
        cmocka_unit_test(the_manual_shows_what_is_printed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
