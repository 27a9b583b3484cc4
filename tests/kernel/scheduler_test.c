#include "importers/common/kernel/task_state.h"
#include "tests/kernel/script.h"

#define SWITCH(ts, cpu, prev, state, next)                                                          \
#ts " " #cpu " " #prev " sched_switch prev_pid=" #prev " prev_state=" #state " next_pid=" #next \
        " next_prio=120\n"
#define LINUX_6 MACHINE("6.1.0-9", "x86_64")
#define WAKERS                                                                                                \
    "SELECT s.ts, w.tid, s.irq_context, by.state FROM thread_state s JOIN thread w ON w.utid = s.waker_utid " \
    "LEFT JOIN thread_state by ON by.id = s.waker_id"

static void a_thread_runs_sleeps_and_is_woken(void **state)
{
    struct trace *trace =
        script_load(LINUX_6 SWITCH(10, 0, 0, 0, 1)
                        SWITCH(20, 0, 1, 2, 2) "30 0 2 sched_waking pid=1 comm='one'\n"
                                               "35 0 2 sched_waking pid=1\n"
                                               "36 0 2 sched_waking pid=2\n" SWITCH(40, 0, 2, 256, 1));

    (void)state;
    assert_query(trace, STATES,
                 "10|10|1|Running\n20|10|1|D\n20|20|2|Running\n30|10|1|R\n40|-1|2|R+\n40|-1|1|Running");
    assert_query(trace, WAKERS, "30|2|NULL|Running");
    assert_query(trace, "SELECT ts, dur, cpu, name, end_state, priority FROM sched JOIN thread USING (utid)",
                 "10|10|0|one|D|120\n20|20|0|NULL|R+|120\n40|-1|0|one|NULL|120");
    trace_free(trace);
}

static void the_flags_of_a_wake_up_tell_interrupts_apart(void **state)
{
    (void)state;
    assert_script(
        "packet{1{1:0 2{1:10 2:5 5:0x09 20{2:1}} 2{1:11 2:5 5:0x10 20{2:2}} 2{1:12 2:5 5:1 20{2:3}}}}",
        WAKERS, "10|5|1|NULL\n11|5|1|NULL\n12|5|0|NULL");
}

static void sched_wakeup_serves_only_without_sched_waking(void **state)
{
    (void)state;
    assert_script("10 0 2 sched_wakeup pid=1", STATES, "10|-1|1|R");
    assert_script("10 0 2 sched_wakeup pid=1\n20 0 2 sched_waking pid=3", STATES, "20|-1|3|R");
}

static void a_thread_on_two_cpus_has_its_first_state_cut_short(void **state)
{
    (void)state;
    assert_script(SWITCH(10, 0, 0, 0, 1) SWITCH(15, 1, 0, 0, 1), STATES, "10|5|1|Running\n15|-1|1|Running");
}

static void a_missing_switch_leaves_ends_unknown(void **state)
{
    struct trace *trace = script_load(SWITCH(10, 0, 1, 1, 2) SWITCH(20, 0, 1, 1, 0));

    (void)state;
    assert_query(trace, STATES, "10|-1|1|S\n10|-1|2|Running\n20|-1|1|S");
    assert_query(trace, "SELECT dur FROM sched", "-1\n-1");
    assert_int_equal(stat_value(trace, "mismatched_sched_switch_tids"), 1);
    trace_free(trace);
}

static void nothing_is_assumed_across_lost_events(void **state)
{
    struct trace *trace = script_load(
        SWITCH(10, 0, 0, 0, 1) "12 0 1 softirq_entry vec=1\n"
                               "packet{1{1:0 3:1 2{1:50 2:1 24{1:1}} 2{1:55 2:1 25{1:1}}}}\n" SWITCH(60, 0, 1,
                                                                                                     1, 0));

    (void)state;
    assert_query(trace, STATES, "10|-1|1|Running\n60|-1|1|S");
    assert_query(trace, "SELECT ts, dur, depth FROM slice", "12|-1|0\n50|5|0");
    assert_int_equal(stat_value(trace, "ftrace_cpu_has_data_loss"), 1);
    trace_free(trace);
}

static void a_blocked_reason_describes_the_sleep_even_after_the_wake_up(void **state)
{
    (void)state;
    assert_script("packet{seq:1 flags:CLEARED interned{26{1:7 2:'io_schedule'}}}\n"
                  "5 0 0 sched_blocked_reason pid=1 io_wait=1\n" SWITCH(
                      10, 0, 1, 2, 0) "20 0 0 sched_waking pid=1\n"
                                      "21 0 0 sched_blocked_reason pid=1 caller=7 io_wait=1",
                  "SELECT state, io_wait, blocked_function FROM thread_state",
                  "D|1|io_schedule\nR|NULL|NULL");
}

static void events_that_name_no_thread_are_counted(void **state)
{
    struct trace *trace = script_load("1 0 1 sched_switch\n2 0 1 sched_waking\n3 0 1 sched_process_free\n"
                                      "4 0 1 sched_process_fork\n" SWITCH(5, 0, 1, 0x10000, 2));

    (void)state;
    assert_int_equal(stat_value(trace, "sched_event_without_tid"), 4);
    assert_int_equal(stat_value(trace, "task_state_invalid"), 1);
    trace_free(trace);
}

static void an_id_has_32_bits_whatever_its_field_holds(void **state)
{
    (void)state;
    assert_script("packet{1{1:0 2{1:1 2:1 327{1:'sched_waking' 2{1:'pid' 4:0x80007e477fffffff}}}}}", STATES,
                  "1|-1|2147483647|R");
}

static void companions_follow_each_life_of_a_tid(void **state)
{
    struct trace *trace = script_load("5 0 1 sched_migrate_task pid=7\n"
                                      "10 0 1 task_newtask pid=7 comm='first'\n"
                                      "20 0 1 signal_generate pid=7 sig=9\n"
                                      "30 0 1 sched_process_free pid=7\n"
                                      "35 0 1 sched_migrate_task pid=7\n"
                                      "40 0 1 task_newtask pid=7 comm='second'\n"
                                      "45 0 7 task_rename newcomm='renamed'\n"
                                      "50 0 1 sched_process_exit pid=7 tgid=7\n"
                                      "60 0 1 binder_transaction to_proc=7 to_thread=0");

    (void)state;
    assert_query(trace,
                 "SELECT ts, extract_arg(arg_set_id, 'thread_name'), extract_arg(arg_set_id, 'process_name') "
                 "FROM ftrace_event WHERE ts < 60",
                 "5|NULL|NULL\n10|first|NULL\n20|first|NULL\n30|first|NULL\n35|NULL|NULL\n40|renamed|NULL\n"
                 "45|NULL|NULL\n50|renamed|renamed");
    assert_query(trace,
                 "SELECT extract_arg(arg_set_id, 'to_process_name'), extract_arg(arg_set_id, 'to_utid') "
                 "FROM ftrace_event WHERE ts = 60",
                 "renamed|NULL");
    assert_query(trace, WAKERS, "10|1|0|NULL\n40|1|0|NULL");
    trace_free(trace);
}

static void a_fork_gives_the_tid_of_a_dead_thread_a_new_life(void **state)
{
    (void)state;
    assert_script(LINUX_6 "5 0 1 sched_process_fork child_pid=7 child_comm='old'\n" SWITCH(
                      10, 0, 7, 16, 1) "20 0 1 sched_process_fork child_pid=7 child_comm='new'\n"
                                       "21 0 1 sched_wakeup_new pid=7",
                  "SELECT name, state FROM thread_state JOIN thread USING (utid) WHERE tid = 7",
                  "old|X\nnew|R");
}

static void states_are_read_for_the_kernel_that_wrote_them(void **state)
{
    static const struct {
        const char *release;
        uint64_t number;
        const char *name;
    } numbers[] = {
        {"6.1", 0, "R"},     {"6.1", 0x80, "I"},   {"6.1", 0x40, "P"},    {"6.1", 0x100, "R+"},
        {"6.1", 0x200, ""},  {"4.9.3", 0x40, "x"}, {"4.9", 0x1000, "R+"}, {"4.9", 0x82, "DK"},
        {"4.4", 0x402, "I"}, {"4.4", 0x800, "R+"}, {"3.18", 0x400, "R+"}, {"3.4", 0x200, "R+"},
        {"", 0x80, "I"},     {"", 0x100, "R+"},    {"", 0x1000, "R+"},    {"", 0x2001, "S"},
    };
    static const char *const texts[][2] = {{"R", "R"},   {"R+", "R+"}, {"K|D", "DK"},
                                           {"D|N", "I"}, {"S?", ""},   {"", ""}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const struct state_bits bits = state_bits_of_release(bytes_of_text(numbers[i].release));
        const struct state_name name = state_name_of_number(&bits, numbers[i].number);
        assert_string_equal(name.text, numbers[i].name);
    }
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const struct state_name name = state_name_of_text(bytes_of_text(texts[i][0]));
        assert_string_equal(name.text, texts[i][1]);
    }
}

enum {
    CPUS = 3,
    THREADS = 9,
    STEPS = 3000
};

/* Writes each step of a random workload both ways. A CPU's first switch, which only the plain form could
 * store, is compact in both. */
static void write_workload(uint64_t seed, struct buffer *plain, struct buffer *compact)
{
    static const int states[] = {0, 1, 2, 0x80, 0x100};
    int on_cpu[CPUS] = {0};

    for (int step = 0; step < STEPS; step++) {
        const int cpu = step < CPUS ? step : (int)random_below(&seed, CPUS);
        const int tid = 1 + (int)random_below(&seed, THREADS);
        const int left_in = states[random_below(&seed, COUNT_OF(states))];
        const int ts = 100 + 10 * step;
        const int prev = on_cpu[cpu];

        if (step >= CPUS && random_below(&seed, 2)) {
            const int flags = (int)random_below(&seed, 32);

            encode(compact, "packet{1{1:%d 4{5:'t%d' 7:[%d] 8:[%d] 9:[1] 10:[%d] 11:[0] 12:[%d]}}}", cpu, tid,
                   ts, tid, tid, flags);
            encode(plain, "packet{1{1:%d 2{1:%d 2:%d 5:%d 20{1:'t%d' 2:%d 3:%d 5:1}}}}", cpu, ts, prev, flags,
                   tid, tid, tid);
            continue;
        }
        for (struct buffer *out = compact; out; out = out == compact && step < CPUS ? plain : NULL)
            encode(out, "packet{1{1:%d 4{5:'t%d' 1:[%d] 2:[%d] 3:[%d] 4:[%d] 6:[0]}}}", cpu, tid, ts, left_in,
                   tid, tid);
        if (step >= CPUS)
            encode(plain, "packet{1{1:%d 2{1:%d 2:%d 4{1:'t%d' 2:%d 3:%d 4:%d 5:'t%d' 6:%d 7:%d}}}}", cpu, ts,
                   prev, prev, prev, prev, left_in, tid, tid, tid);
        on_cpu[cpu] = tid;
    }
}

static void compact_events_give_the_rows_of_plain_ones(void **state)
{
    static const char everything[] =
        "SELECT * FROM sched; SELECT * FROM thread_state; SELECT utid, tid, name FROM thread;"
        "SELECT *, arg_set_to_json(arg_set_id) FROM ftrace_event; SELECT * FROM arg_annotation ORDER BY 1";
    struct buffer plain = {0};
    struct buffer compact = {0};

    (void)state;
    write_workload(7, &plain, &compact);
    struct trace *from_plain = load_encoded(&plain);
    struct trace *from_compact = load_encoded(&compact);
    char *expected = test_query(from_plain, everything);

    assert_query(from_compact, everything, expected);
    assert_query(from_compact, "SELECT count(*) FROM ftrace_event", "2997");
    /* A state that has an end is followed at once by its thread's next. */
    assert_query(from_compact,
                 "SELECT count(*) > 1000, sum(dur >= 0 AND ts + dur IS NOT next) FROM "
                 "(SELECT ts, dur, lead(ts) OVER (PARTITION BY utid ORDER BY id) AS next FROM thread_state)",
                 "1|0");
    free(expected);
    trace_free(from_plain);
    trace_free(from_compact);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_runs_sleeps_and_is_woken),
        cmocka_unit_test(the_flags_of_a_wake_up_tell_interrupts_apart),
        cmocka_unit_test(sched_wakeup_serves_only_without_sched_waking),
        cmocka_unit_test(a_thread_on_two_cpus_has_its_first_state_cut_short),
        cmocka_unit_test(a_missing_switch_leaves_ends_unknown),
        cmocka_unit_test(nothing_is_assumed_across_lost_events),
        cmocka_unit_test(a_blocked_reason_describes_the_sleep_even_after_the_wake_up),
        cmocka_unit_test(events_that_name_no_thread_are_counted),
        cmocka_unit_test(an_id_has_32_bits_whatever_its_field_holds),
        cmocka_unit_test(companions_follow_each_life_of_a_tid),
        cmocka_unit_test(a_fork_gives_the_tid_of_a_dead_thread_a_new_life),
        cmocka_unit_test(states_are_read_for_the_kernel_that_wrote_them),
        cmocka_unit_test(compact_events_give_the_rows_of_plain_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
