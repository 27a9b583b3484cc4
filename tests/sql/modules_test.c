/* In the fixture, times count from 1 s. com.shop is launched, and runs from 50 to 475 us on a CPU that goes
 * from 1 GHz to 2 GHz at 150 us. com.notes starts only to be a content provider. */
#include "tests/sql/answers.h"
#include "tests/support/query.h"

static int set_up(void **state)
{
    struct error err;

    *state = database_open(test_load_file("tests/sql/fixtures/android-launch.json"), &err);
    assert_answer(*state, "INCLUDE PERFETTO MODULE *", "");
    return 0;
}

static void rows_get_their_context(void **state)
{
    assert_answer(
        *state,
        "SELECT thread_name, process_name, tid, is_main_thread FROM thread_slice WHERE name = 'activityResume'",
        "com.shop|com.shop|20|1");
    assert_answer(
        *state,
        "SELECT count(*) FROM thread_or_process_slice WHERE pid = 10; SELECT count(*) FROM process_slice",
        "6\n0");
    assert_answer(*state,
                  "SELECT dur, process_name FROM sched_with_thread_process WHERE thread_name = 'com.shop'",
                  "425000|com.shop");
    assert_answer(*state,
                  "SELECT self_dur FROM slice_self_dur JOIN slice USING (id) WHERE name = 'binder reply'",
                  "90000");
}

static void times_convert(void **state)
{
    assert_answer(
        *state,
        "SELECT time_from_ms(2), time_to_us(1999), time_to_min(time_from_days(1)), time_to_s(time_from_hours(1))",
        "2000000|1|1440|3600");
}

static void counters_become_spans(void **state)
{
    assert_answer(
        *state,
        "SELECT id, min(dur, 99), next_value, delta_value FROM counter_leading_intervals!((SELECT key id, key * 10 ts,"
        " 0 track_id, value FROM json_each('[5, 5, 5, 5, 5, 7, 7, 7]')))",
        "0|10|5.0|NULL\n1|30|5.0|0.0\n4|10|7.0|0.0\n5|10|7.0|2.0\n6|99|NULL|0.0");
    assert_answer(*state, "SELECT ts, dur, freq, cpu FROM cpu_frequency_counters",
                  "1000001000|149000|1000000|0\n1000150000|851000|2000000|0");
}

static void cycles_follow_the_frequency(void **state)
{
    assert_answer(*state,
                  "SELECT millicycles, runtime, min_freq, max_freq, avg_freq FROM cpu_cycles_per_process",
                  "750000000|425000|1000000|2000000|1764705");
    assert_answer(*state,
                  "SELECT millicycles, runtime FROM cpu_cycles_per_process_in_interval(1000140000, 20000)",
                  "30000000|20000");
    assert_answer(*state,
                  "SELECT millicycles FROM cpu_cycles_per_thread_slice WHERE process_name = 'com.shop'"
                  " AND name IN ('bindApplication', 'activityResume') ORDER BY id",
                  "150000000\nNULL");
    assert_answer(*state,
                  "SELECT sum(millicycles) FROM cpu_cycles_per_thread_slice_in_interval(1000140000, 20000)",
                  "30000000");
    assert_answer(
        *state,
        "SELECT u.* FROM process p, cpu_process_utilization_per_period(250000, p.upid) u WHERE pid = 20",
        "1000000000|0.8|0.8\n1000250000|0.9|0.9");
}

static void memory_is_joined_with_the_oom_score(void **state)
{
    assert_answer(
        *state,
        "SELECT ts, bucket, oom_adj_reason, oom_adj_trigger, rss, anon_rss_and_swap"
        " FROM memory_oom_score_with_rss_and_swap_per_process LIMIT 3",
        "1000100000|NULL|NULL|NULL|1200|1000\n1000300000|foreground|activityChange|attachApplication|1200|1000\n"
        "1000400000|foreground|activityChange|attachApplication|1200|1030");
}

static void launches_are_found(void **state)
{
    assert_answer(*state, "SELECT * FROM android_startups", "7|1000000000|1001000000|1000000|com.shop|cold");
    assert_answer(*state, "SELECT thread_name FROM android_startup_threads ORDER BY tid",
                  "com.shop\ndb worker");
    assert_answer(
        *state, "SELECT process_name, reason, intent, total_dur FROM android_app_process_starts ORDER BY pid",
        "com.shop|activity|com.shop.Main|350000\ncom.notes|provider|NULL|90000");
}

static void lock_waits_are_read_from_their_names(void **state)
{
    assert_answer(
        *state,
        "SELECT blocking_method, short_blocked_method, blocking_src, blocked_src, waiter_count, blocking_thread_name,"
        " blocking_thread_tid, binder_reply_ts, lock_name FROM android_monitor_contention",
        "void com.shop.Db.save(int, long)|com.shop.Cart.add|Db.java:12|Cart.java:34|2|db worker|21|1000600000|cart");
}

static void set_text(struct trace *trace, struct column *column, uint32_t row, const char *text)
{
    column_set_string(column, row, string_intern_text(&trace->strings, text));
}

static void processes_get_their_packages(void **state)
{
    static const struct named {
        const char *name;
        int uid;
    } packages[] = {{"com.a", 10001}, {"com.b", 1000}, {"com.b.extra", 1000}},
      processes[] = {{"renamed", 10001},
                     {"com.b.extra:sync", 1000},
                     {"com.a:sandbox", 99001},
                     {"sdk", 20001},
                     {"other", 1000}};
    struct trace *trace = trace_new();

    (void)state;
    for (size_t i = 0; i < COUNT_OF(packages); i++) {
        set_text(trace, &trace->package_list.package_name, row_add(&trace->package_list.rows),
                 packages[i].name);
        column_set(&trace->package_list.uid, (uint32_t)i, packages[i].uid);
    }
    for (size_t i = 0; i < COUNT_OF(processes); i++) {
        set_text(trace, &trace->process.name, row_add(&trace->process.rows), processes[i].name);
        column_set(&trace->process.android_appid, (uint32_t)i, processes[i].uid);
    }
    void *database = open_with_trace(trace);

    assert_answer(database,
                  "INCLUDE PERFETTO MODULE android.process_metadata;"
                  "SELECT package_name, shared_uid FROM android_process_metadata ORDER BY upid",
                  "com.a|NULL\ncom.b.extra|1\ncom.a|NULL\ncom.a|NULL\nNULL|1");
    close_with_trace(&database);
}

static void rails_give_power(void **state)
{
    struct trace *trace = trace_new();

    (void)state;
    set_text(trace, &trace->track.name, row_add(&trace->track.rows), "power.rails.cpu.big");
    set_text(trace, &trace->track.type, 0, "power_rails");
    column_set(&trace->track.is_counter, 0, 1);
    for (uint32_t i = 0; i < 2; i++) {
        column_set(&trace->counter.ts, row_add(&trace->counter.rows), i * NS_PER_S);
        column_set(&trace->counter.track_id, i, 0);
        column_set(&trace->counter.value, i, cell_of_real(i * 500000.0));
    }
    void *database = open_with_trace(trace);

    assert_answer(database,
                  "INCLUDE PERFETTO MODULE android.power_rails; SELECT friendly_name, average_power"
                  " FROM android_power_rails_counters JOIN android_power_rails_metadata USING (track_id)",
                  "cpu.big|500.0\ncpu.big|NULL");
    close_with_trace(&database);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_get_their_context),
        cmocka_unit_test(times_convert),
        cmocka_unit_test(counters_become_spans),
        cmocka_unit_test(cycles_follow_the_frequency),
        cmocka_unit_test(memory_is_joined_with_the_oom_score),
        cmocka_unit_test(launches_are_found),
        cmocka_unit_test(lock_waits_are_read_from_their_names),
        cmocka_unit_test(processes_get_their_packages),
        cmocka_unit_test(rails_give_power),
    };

    return cmocka_run_group_tests(tests, set_up, close_with_trace);
}
