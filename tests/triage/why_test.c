#include "tests/support/query.h"
#include "tests/support/test.h"
#include "tests/system/packets.h"
#include "tests/triage/recording.h"

#define WORK "(SELECT id FROM slice WHERE name = 'work')"
#define TREE "SELECT depth, dur / 1000, description FROM why_slice(" WORK ") WHERE depth > 0"
#define STORY "SELECT story FROM why_slice(" WORK ") WHERE depth = 0"

/* Thread 10 is in "work" from 10 us, and waits in `state` from 100 us. Thread 20 runs on CPU 1 all the while.
 */
static struct recording start_waiting(const char *state, bool lacks_flags)
{
    struct recording recording = {.lacks_flags = lacks_flags};

    record_switch(&recording, 0, 0, "R", 10);
    record_switch(&recording, 0, 1, "R", 20);
    record_begin(&recording, 10, 0, "work");
    record_switch(&recording, 100, 0, state, 0);
    return recording;
}

/* It runs again from 1000 us, and "work" ends at 1010. */
static struct trace *finish(struct recording *recording)
{
    record_switch(recording, 1000, 0, "R", 10);
    record_end(recording, 1010, 0);
    record_switch(recording, 1100, 0, "S", 0);
    return recording_load(recording);
}

static void the_example_tells_its_story(void **state)
{
    struct trace *trace = test_load_file("examples/lock-stall.pftrace");

    (void)state;
    assert_query(
        trace,
        "SELECT kind, dur / 10000, thread_label(utid), slice_name, thread_label(waker_utid), disk_requests "
        "FROM why_slice((SELECT id FROM slice WHERE name = 'frame' ORDER BY dur DESC LIMIT 1)) LIMIT 4",
        "whole|1355|frameapp 152|frame|NULL|NULL\n"
        "asleep|1143|frameapp 152|load state|journal 167|NULL\n"
        "blocked|943|journal 167|write+fsync|NULL|5\n"
        "woken_by_thread|907|jbd2/vda-8 132|NULL|jbd2/vda-8 132|NULL");
    trace_free(trace);
}

static void a_wait_is_followed_back_through_its_wakers(void **state)
{
    struct recording recording = start_waiting("S", false);

    (void)state;
    record_begin(&recording, 100, 1, "lock");
    record_switch(&recording, 200, 1, "D", 30);
    record_event(&recording, 200, 1, "sched_blocked_reason: pid=20 iowait=1 caller=io_schedule");
    record_event(&recording, 300, 1, "block_rq_issue: 8,0 W 4096 () 64 + 8 [t30]");
    record_event(&recording, 700, 1, "block_rq_complete: 8,0 W () 64 + 8 [0]");
    record_wake(&recording, 800, 1, 20);
    record_switch(&recording, 850, 1, "S", 20);
    record_wake(&recording, 1000, 1, 10);

    struct trace *trace = finish(&recording);
    assert_query(
        trace, TREE,
        "1|900|asleep in \"work\", woken by t20 20\n"
        "2|600|t20 20 blocked (state D) in \"lock\" at io_schedule with 1 disk request (4.1 kB) in flight, "
        "woken by t30 30\n"
        "3|600|t30 30 running\n"
        "2|250|t20 20 running in \"lock\"\n"
        "2|50|t20 20 waiting for a CPU, CPU held by t30 30\n"
        "1|100|running in \"work\" itself");
    assert_query(
        trace,
        "SELECT (ts - 100000000000) / 1000, dur / 1000, thread_label(utid), hops "
        "FROM critical_path((SELECT utid FROM thread WHERE tid = 10), 100000050000, 100001005000)",
        "50|50|t10 10|0\n100|100|t20 20|1\n200|600|t30 30|2\n800|50|t20 20|1\n850|150|t20 20|1\n1000|5|t10 10|0");
    trace_free(trace);
}

static void the_interrupted_thread_is_not_blamed(void **state)
{
    (void)state;
    for (int lacks_flags = 0; lacks_flags < 2; lacks_flags++) {
        struct recording recording = start_waiting("S", lacks_flags);

        record_interrupt(&recording, 990, 1, "eth0");
        record_wake(&recording, 1000, 1, 10);
        record_interrupt(&recording, 1000 + 1, 1, NULL);

        struct trace *trace = finish(&recording);
        assert_query(trace, STORY, "t10 10 was asleep for 900 us in \"work\" until interrupt eth0 woke it.");
        trace_free(trace);
    }
}

static void an_idle_cpu_wakes_only_from_an_interrupt(void **state)
{
    struct recording recording = start_waiting("S", true);

    (void)state;
    record_event(&recording, 900, 0, "softirq_entry: vec=1 [action=TIMER]");
    record_wake(&recording, 910, 0, 10);
    record_event(&recording, 920, 0, "softirq_exit: vec=1 [action=TIMER]");

    struct trace *trace = finish(&recording);
    assert_query(trace, TREE,
                 "1|810|asleep in \"work\", woken by softirq TIMER\n1|100|running in \"work\" itself\n"
                 "1|90|waiting for a CPU, CPU still idle");
    trace_free(trace);
}

static void a_wakeup_without_context_is_uncertain(void **state)
{
    struct recording recording = start_waiting("S", true);

    (void)state;
    record_wake(&recording, 1000, 1, 10);

    struct trace *trace = finish(&recording);
    assert_query(trace, TREE " LIMIT 1", "1|900|asleep in \"work\", woken by t20 20 (uncertain)");
    assert_query(
        trace,
        "SELECT story LIKE '%woke it (uncertain)%' AND caveat LIKE '%interrupt%' FROM why_slice(" WORK
        ") LIMIT 1",
        "1");
    assert_query(trace, "SELECT message LIKE 'Wake-ups do not say%' FROM trace_health", "1");
    trace_free(trace);
}

static void a_missing_wakeup_is_said_to_be_missing(void **state)
{
    struct recording recording = start_waiting("T", false);
    struct trace *trace = finish(&recording);

    (void)state;
    assert_query(trace, STORY, "t10 10 was stopped for 900 us in \"work\" with no wake-up recorded.");
    assert_query(trace,
                 "SELECT kind, message LIKE '%record the kernel event sched_waking%' FROM trace_health",
                 "missing|1");
    trace_free(trace);
}

static void a_wait_for_a_cpu_names_its_holders(void **state)
{
    struct recording recording = {0};

    (void)state;
    record_switch(&recording, 0, 0, "R", 10);
    record_begin(&recording, 10, 0, "work");
    record_switch(&recording, 100, 0, "R+", 20);
    record_switch(&recording, 800, 0, "S", 30);

    struct trace *trace = finish(&recording);
    assert_query(trace, TREE " LIMIT 3",
                 "1|900|waiting for a CPU\n2|700|CPU held by t20 20\n2|200|CPU held by t30 30");
    assert_query(trace, STORY, "t10 10 waited 900 us for a CPU, 700 us of it while t20 20 held it.");
    trace_free(trace);
}

static void a_thread_that_moved_did_not_wait_for_an_idle_cpu(void **state)
{
    (void)state;
    for (int is_woken = 0; is_woken < 2; is_woken++) {
        struct recording recording = {0};

        record_switch(&recording, 0, 1, "R", 10);
        record_switch(&recording, 0, 0, "R", 30);
        record_begin(&recording, 10, 1, "work");
        record_switch(&recording, 100, 1, is_woken ? "S" : "R+", 20);
        if (is_woken)
            record_wake(&recording, 100, 1, 10);
        record_switch(&recording, 990, 0, "S", 0);

        struct trace *trace = finish(&recording);
        assert_query(trace, STORY,
                     is_woken ? "t10 10 waited 900 us for a CPU, 890 us of it while t20 20 held it."
                              : "t10 10 waited 900 us for a CPU while t20 20 held it.");
        trace_free(trace);
    }
}

static void running_time_shows_slices_interrupts_and_frequency(void **state)
{
    struct recording recording = {0};

    (void)state;
    record_switch(&recording, 0, 0, "R", 10);
    record_event(&recording, 0, 0, "cpu_frequency: state=1000000 cpu_id=0");
    record_begin(&recording, 0, 0, "work");
    record_begin(&recording, 100, 0, "child");
    record_interrupt(&recording, 200, 0, "eth0");
    record_interrupt(&recording, 400, 0, NULL);
    record_event(&recording, 500, 0, "cpu_frequency: state=2000000 cpu_id=0");
    record_end(&recording, 950, 0);
    record_end(&recording, 1000, 0);

    struct trace *trace = recording_load(&recording);
    assert_query(
        trace, TREE,
        "1|1000|running at 1.50 GHz\n2|650|in \"child\"\n2|200|handling interrupt eth0\n2|150|in \"work\" itself");
    assert_query(trace, STORY, "t10 10 ran for 1 ms at 1.50 GHz, 650 us of it in \"child\".");
    trace_free(trace);
}

static void the_wait_for_a_new_thread_goes_to_its_creator(void **state)
{
    struct recording recording = start_waiting("S", false);

    (void)state;
    record_event(&recording, 700, 1, "task_newtask: pid=30 comm=t30 clone_flags=0 oom_score_adj=0");
    record_switch(&recording, 700, 1, "S", 30);
    record_wake(&recording, 1000, 1, 10);

    struct trace *trace = finish(&recording);
    assert_query(trace, TREE " LIMIT 2 OFFSET 1",
                 "2|600|t30 30 not started yet, created by t20 20\n3|600|t20 20 running");
    trace_free(trace);
}

static void time_outside_the_recording_is_unknown(void **state)
{
    struct recording recording = start_waiting("S", false);
    struct trace *trace = finish(&recording);

    (void)state;
    assert_query(
        trace,
        "SELECT kind, dur / 1000 FROM why_thread((SELECT utid FROM thread WHERE tid = 20), 99999000000, 100002000000)",
        "whole|3000\nunknown|1900\nrunning|1100");
    assert_query(trace, "SELECT count(*) FROM why_thread(999) UNION ALL SELECT count(*) FROM why_slice(-1)",
                 "0\n0");
    trace_free(trace);
}

static void a_wait_that_never_ends_is_said_to(void **state)
{
    struct recording recording = start_waiting("D", false);

    (void)state;
    record_switch(&recording, 9100, 1, "X", 0);

    struct trace *trace = recording_load(&recording);
    assert_query(trace, "SELECT description, story FROM why_slice(" WORK ") LIMIT 1",
                 "\"work\" had not ended after 9.09 ms on t10 10, from 0.0000 s|"
                 "t10 10 was blocked (state D) for 9 ms in \"work\" with no wake-up before the trace ended.");
    assert_query(trace, "SELECT kind, max_dur FROM thread_waits WHERE kind = 'blocked'", "blocked|9000000");
    trace_free(trace);
}

static void a_binder_call_names_both_ends(void **state)
{
    struct recording recording = {0};

    (void)state;
    record_switch(&recording, 0, 0, "R", 10);
    record_begin(&recording, 10, 0, "work");
    record_event(
        &recording, 90, 0,
        "binder_transaction: transaction=1 dest_node=5 dest_proc=20 dest_thread=0 reply=0 flags=0x10 code=0x1");
    record_switch(&recording, 100, 0, "S", 20);
    record_event(&recording, 100, 0, "binder_transaction_received: transaction=1");
    record_event(
        &recording, 1000, 0,
        "binder_transaction: transaction=2 dest_node=0 dest_proc=10 dest_thread=10 reply=1 flags=0x0 code=0x0");
    record_wake(&recording, 1000, 0, 10);
    record_switch(&recording, 1000, 0, "S", 10);
    record_event(&recording, 1005, 0, "binder_transaction_received: transaction=2");
    record_end(&recording, 1010, 0);

    struct trace *trace = recording_load(&recording);
    assert_query(
        trace, STORY,
        "t10 10 was asleep for 900 us in \"binder transaction\" within \"work\" until t20 20 woke it. "
        "Meanwhile t20 20 ran for 900 us in \"binder reply\".");
    trace_free(trace);
}

static void without_scheduling_the_children_are_all(void **state)
{
    struct trace *trace = test_load(BYTES_LITERAL(
        "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":100,\"tts\":0,\"tdur\":40,\"name\":\"work\"},"
        "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":10,\"dur\":30,\"name\":\"read\"},"
        "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":50,\"dur\":40,\"name\":\"read\"},"
        "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":55,\"dur\":5,\"name\":\"copy\"},"
        "{\"ph\":\"i\",\"pid\":1,\"tid\":1,\"ts\":200,\"name\":\"mark\"}]"));

    (void)state;
    assert_query(
        trace, TREE,
        "1|70|in \"read\" (2 times)\n2|65|in \"read\" itself\n2|5|in \"copy\"\n1|30|in \"work\" itself");
    assert_query(
        trace, STORY,
        "70 us of it is in \"read\" (2 times). The thread used 40 us of CPU time, so it mostly waited.");
    assert_query(trace, "SELECT caveat FROM why_slice(" WORK ") LIMIT 1",
                 "The trace has no scheduling data, so this shows only slices, not what was waited for.");
    assert_query(
        trace,
        "SELECT kind, dur FROM why_thread((SELECT utid FROM thread WHERE tid = 1), 57000, 200000) WHERE depth = 1",
        "unknown|100000\nslice|43000");
    assert_query(trace, "SELECT story FROM why_slice((SELECT id FROM slice WHERE name = 'mark'))",
                 "It is an instant, so there is no time to account for.");
    trace_free(trace);
}

static void a_threads_slices_may_come_from_several_tracks(void **state)
{
    struct trace *trace =
        LOAD_PACKETS("8:1 10:1 60{1:1 4{1:10 2:10}}", "8:1 10:1 60{1:2 5:1 2:'tasks'}",
                     "8:100 10:1 11{9:1 11:1 23:'event'}", "8:150 10:1 11{9:1 11:2 23:'task'}",
                     "1{1:0 2{1:200 2:10 3{2:'B|10|marker'}} 2{1:300 2:10 3{2:'E|10'}}}",
                     "8:400 10:1 11{9:2 11:1}", "8:500 10:1 11{9:2 11:2}");

    (void)state;
    assert_query(trace,
                 "SELECT (SELECT name FROM slice WHERE id = thread_slice_at(utid, column1)) "
                 "FROM thread, (VALUES (160), (250), (350), (450)) WHERE tid = 10",
                 "event\nmarker\nevent\nNULL");
    trace_free(trace);
}

static void many_small_parts_are_gathered(void **state)
{
    struct recording recording = {0};

    (void)state;
    record_switch(&recording, 0, 0, "R", 10);
    record_begin(&recording, 0, 0, "work");
    for (int i = 0; i < 30; i++)
        record_switch(&recording, 10 + i * 33, 0, "R+", 100 + i);

    struct trace *trace = finish(&recording);
    assert_query(trace, "SELECT count(*), sum(dur) FROM why_slice(" WORK ") WHERE depth = 2", "11|990000");
    assert_query(trace, "SELECT dur, description FROM why_slice(" WORK ") WHERE kind = 'others'",
                 "660000|20 smaller parts");
    trace_free(trace);
}

/* For every slice, and for every thread over a range: counts the answers, and those of their parts that are
 * not the sum of their children, are empty, or as a whole differ from the time asked about. */
static const char parts_that_do_not_add_up[] =
    "WITH asked AS (SELECT utid, trace_start() + utid * 7919 % 5000 - 2000 AS a, trace_end() - utid * 104729 AS b FROM thread),"
    "part AS MATERIALIZED ("
    "  SELECT s.id AS question, iif(s.dur < 0, trace_end() - s.ts, s.dur) AS wanted, w.id, w.parent_id, w.dur"
    "  FROM slice s CROSS JOIN why_slice(s.id) w"
    "  UNION ALL"
    "  SELECT -1 - q.utid, max(b - a, 0), w.id, w.parent_id, w.dur FROM asked q CROSS JOIN why_thread(q.utid, a, b) w),"
    "children AS (SELECT question, parent_id AS id, sum(dur) AS total FROM part GROUP BY 1, 2)"
    "SELECT sum(id = 0) = (SELECT count(*) FROM slice) + (SELECT count(*) FROM thread),"
    "       sum(iif(id = 0, dur != wanted OR ifnull(total, 0) != dur, dur <= 0 OR ifnull(total, dur) != dur))"
    "FROM part LEFT JOIN children USING (question, id)";

/* Counts the steps, and those that do not start where the one before ended or that end the path elsewhere. */
static const char steps_that_do_not_join[] =
    "SELECT count(*) > 0, total(ts != expected OR dur <= 0 OR is_last AND ts + dur != trace_end()) FROM ("
    "  SELECT p.ts, p.dur, lag(p.ts + p.dur, 1, trace_start()) OVER path AS expected, lead(p.ts) OVER path IS NULL AS is_last"
    "  FROM thread t CROSS JOIN critical_path(t.utid, trace_start(), trace_end()) p"
    "  WINDOW path AS (PARTITION BY t.utid ORDER BY p.ts))";

static void the_parts_of_every_answer_add_up(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed <= 40; seed++) {
        struct trace *trace =
            seed ? recording_at_random(seed, 400) : test_load_file("examples/lock-stall.pftrace");

        assert_query(trace, parts_that_do_not_add_up, "1|0");
        assert_query(trace, steps_that_do_not_join, "1|0.0");
        trace_free(trace);
    }
}

static void the_parts_add_up_where_slices_overlap_and_never_end(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct buffer json = {0};
        uint64_t random = seed << 32;

        for (int i = 0; i < 120; i++) {
            const int ts = (int)random_below(&random, 2000);
            const int dur = (int)random_below(&random, 1U << random_below(&random, 11));

            buffer_printf(&json,
                          "%c{\"ph\":\"%s\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"dur\":%d,\"name\":\"s%d\"}",
                          i ? ',' : '[', i % 40 == 1 ? "B" : "X", i % 2 + 1, ts, dur, i % 13);
        }
        buffer_add_byte(&json, ']');

        struct trace *trace = test_load(buffer_bytes(&json));
        assert_query(trace, parts_that_do_not_add_up, "1|0");
        trace_free(trace);
        buffer_free(&json);
    }
}

static void a_very_long_chain_ends_in_unknown_time(void **state)
{
    struct recording recording = {0};
    enum {
        CHAIN = 40
    };

    (void)state;
    for (int i = 0; i <= CHAIN; i++)
        record_switch(&recording, i, 0, "S", 10 + i);
    for (int i = CHAIN - 1; i >= 0; i--) {
        record_wake(&recording, 2000 - i, 0, 10 + i);
        record_switch(&recording, 2000 - i, 0, "S", 10 + i);
    }

    struct trace *trace = recording_load(&recording);
    assert_query(
        trace,
        "SELECT hops, thread_state_id FROM critical_path((SELECT utid FROM thread WHERE tid = 10), 100000500000, 100000600000)",
        "25|NULL");
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_tells_its_story),
        cmocka_unit_test(a_wait_is_followed_back_through_its_wakers),
        cmocka_unit_test(the_interrupted_thread_is_not_blamed),
        cmocka_unit_test(an_idle_cpu_wakes_only_from_an_interrupt),
        cmocka_unit_test(a_wakeup_without_context_is_uncertain),
        cmocka_unit_test(a_missing_wakeup_is_said_to_be_missing),
        cmocka_unit_test(a_wait_for_a_cpu_names_its_holders),
        cmocka_unit_test(a_thread_that_moved_did_not_wait_for_an_idle_cpu),
        cmocka_unit_test(running_time_shows_slices_interrupts_and_frequency),
        cmocka_unit_test(the_wait_for_a_new_thread_goes_to_its_creator),
        cmocka_unit_test(time_outside_the_recording_is_unknown),
        cmocka_unit_test(a_wait_that_never_ends_is_said_to),
        cmocka_unit_test(a_binder_call_names_both_ends),
        cmocka_unit_test(without_scheduling_the_children_are_all),
        cmocka_unit_test(a_threads_slices_may_come_from_several_tracks),
        cmocka_unit_test(many_small_parts_are_gathered),
        cmocka_unit_test(the_parts_of_every_answer_add_up),
        cmocka_unit_test(the_parts_add_up_where_slices_overlap_and_never_end),
        cmocka_unit_test(a_very_long_chain_ends_in_unknown_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
