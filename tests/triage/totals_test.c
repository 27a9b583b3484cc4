/* Each function written in C for speed is checked against the same question in plain SQL. */
#include "tests/support/query.h"
#include "tests/support/test.h"
#include "tests/triage/recording.h"

#define FROM "100001000000"
#define TO "100003000000"

static void assert_same_on_random_traces(const char *fast, const char *plain)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        /* The last is long enough for whole blocks to lie outside the range. */
        struct trace *trace = recording_at_random(seed, seed == 6 ? 9000 : 600);
        char *const expected = test_query(trace, plain);

        assert_true(strlen(expected) > 0);
        assert_query(trace, fast, expected);
        free(expected);
        trace_free(trace);
    }
}

#define STAYS                                                              \
    "WITH stay AS (SELECT cpu, utid, ts, CASE WHEN dur >= 0 THEN ts + dur" \
    "  WHEN id IN (SELECT max(id) FROM sched GROUP BY cpu) THEN trace_end() ELSE ts END AS end_ts FROM sched)"

static void cpu_time_matches_sched(void **state)
{
    (void)state;
    assert_same_on_random_traces(
        "SELECT * FROM cpu_time()",
        STAYS "SELECT utid, sum(end_ts - ts), count(*) FROM stay WHERE utid != 0 GROUP BY 1 ORDER BY 1");
    assert_same_on_random_traces(
        "SELECT utid, dur FROM cpu_time(" FROM ", " TO
        ", '[1]', '[2,-3,99999999999999999999]') WHERE dur > 0",
        STAYS "SELECT utid, sum(min(end_ts, " TO ") - max(ts, " FROM ")) AS dur FROM stay "
              "WHERE ts < " TO " AND end_ts > " FROM " AND utid != 0 AND (cpu = 1 OR utid = 2) "
              "GROUP BY 1 HAVING dur > 0 ORDER BY 1");
    assert_same_on_random_traces(
        "SELECT cpu, busy_dur, known_dur, switches FROM cpu_by_cpu",
        STAYS "SELECT cpu, sum((end_ts - ts) * (utid != 0)), sum(end_ts - ts), count(*) FROM stay "
              "GROUP BY 1 ORDER BY 1");
}

static void cpu_use_matches_sched(void **state)
{
    (void)state;
    assert_same_on_random_traces(
        "SELECT ts, busy_dur FROM cpu_use(7)",
        STAYS "SELECT b.ts, (SELECT ifnull(sum(min(end_ts, b.ts + b.dur) - max(ts, b.ts)), 0) FROM stay "
              "WHERE utid != 0 AND ts < b.ts + b.dur AND end_ts > b.ts) FROM cpu_use(7) b");
    assert_same_on_random_traces("SELECT count(*), min(ts), max(ts + dur), sum(dur) FROM cpu_use(7)",
                                 "SELECT 7, min(ts), trace_end(), trace_end() - min(ts) FROM sched");
}

#define RANKS(percent) "max(iif(place = (total * " #percent " + 99) / 100, dur, NULL))"

static void waits_have_the_percentiles_of_a_sort(void **state)
{
    (void)state;
    assert_same_on_random_traces(
        "SELECT utid, count, total_dur, median_dur, p90_dur, p99_dur, max_dur, (SELECT dur FROM thread_state WHERE id = max_id) "
        "FROM thread_waits WHERE kind = 'runnable' ORDER BY 1",
        "SELECT utid, count(*), sum(dur), " RANKS(50) ", " RANKS(90) ", " RANKS(
            99) ", max(dur), max(dur) FROM ("
                "  SELECT utid, dur, row_number() OVER (PARTITION BY utid ORDER BY dur) AS place, count(*) OVER (PARTITION BY utid) AS total"
                "  FROM thread_state WHERE state IN ('R', 'R+') AND dur >= 0) GROUP BY 1 ORDER BY 1");
}

static void slice_totals_match_slices(void **state)
{
    (void)state;
    assert_same_on_random_traces(
        "SELECT name, count, total_dur, median_dur, max_dur, self_dur FROM slice_totals() ORDER BY 1",
        "SELECT name, count(*), sum(dur), " RANKS(
            50) ", max(dur), sum(self) FROM ("
                "  SELECT name, dur, row_number() OVER (PARTITION BY name ORDER BY dur) AS place, count(*) OVER (PARTITION BY name) AS total,"
                "         dur - (SELECT ifnull(sum(dur), 0) FROM slice c WHERE c.parent_id = s.id AND c.dur > 0) AS self"
                "  FROM slice s WHERE dur >= 0) GROUP BY 1 ORDER BY 1");
    assert_same_on_random_traces(
        "SELECT id, self_dur_of(id) FROM slice ORDER BY 1",
        "SELECT id, iif(dur < 0, NULL, dur - (SELECT ifnull(sum(dur), 0) FROM slice c WHERE c.parent_id = s.id AND c.dur > 0)) "
        "FROM slice s ORDER BY 1");
}

#define EVEN_TRACKS "(SELECT json_group_array(id) FROM track WHERE id % 2 = 0)"

static void a_range_cuts_slices_at_its_ends(void **state)
{
    (void)state;
    assert_same_on_random_traces(
        "SELECT id, dur FROM slices_between(" FROM ", " TO ", " EVEN_TRACKS ") ORDER BY 1",
        "SELECT id, min(iif(dur < 0, " TO ", ts + dur), " TO ") - max(ts, " FROM ") FROM slice "
        "WHERE track_id % 2 = 0 AND ts < " TO " AND (dur < 0 OR ts + dur > " FROM " OR ts >= " FROM
        ") ORDER BY 1");
    assert_same_on_random_traces(
        "SELECT name, count, total_dur, self_dur FROM slice_totals(" FROM ", " TO ", " EVEN_TRACKS
        ") ORDER BY 1",
        "SELECT name, count(*), sum(b.dur), sum(b.self_dur) FROM slices_between(" FROM ", " TO
        ", " EVEN_TRACKS ") b "
        "JOIN slice USING (id) GROUP BY 1 ORDER BY 1");
}

static void a_histogram_holds_each_slice_once(void **state)
{
    (void)state;
    assert_same_on_random_traces(
        "SELECT low_dur, count FROM slice_histogram('a')",
        "SELECT low_dur, (SELECT count(*) FROM slice WHERE name = 'a' AND dur >= low_dur AND dur < high_dur) "
        "FROM slice_histogram('a')");
    assert_same_on_random_traces(
        "SELECT sum(count), (SELECT count(*) FROM slice_histogram('none such')) FROM slice_histogram('a')",
        "SELECT count(*), 0 FROM slice WHERE name = 'a' AND dur >= 0");
}

static void the_slice_at_a_time_is_the_innermost(void **state)
{
    (void)state;
    assert_same_on_random_traces(
        "SELECT thread_slice_at(utid, ts + 1) FROM thread_state WHERE id < 300",
        "SELECT (SELECT s.id FROM slice s JOIN thread_track t ON t.id = s.track_id WHERE t.utid = w.utid AND s.ts <= w.ts + 1"
        "  AND (s.dur < 0 OR s.ts + s.dur > w.ts + 1) ORDER BY depth DESC LIMIT 1) FROM thread_state w WHERE id < 300");
}

static void a_counter_is_averaged_over_time(void **state)
{
    struct recording recording = {0};

    (void)state;
    record_event(&recording, 0, 0, "cpu_frequency: state=100 cpu_id=0");
    record_event(&recording, 1500, 0, "cpu_frequency: state=500 cpu_id=0");
    record_event(&recording, 2000, 0, "cpu_frequency: state=300 cpu_id=0");
    record_event(&recording, 4000, 0, "cpu_frequency: state=900 cpu_id=0");

    struct trace *trace = recording_load(&recording);
    assert_query(trace, "SELECT * FROM counter_totals((SELECT track_id FROM counter), " FROM ", " TO ")",
                 "3|100.0|300.0|100.0|300.0|500.0|1");
    assert_query(trace, "SELECT count(*) FROM counter_totals(77)", "0");
    trace_free(trace);
}

static void values_are_put_in_words(void **state)
{
    struct trace *trace = recording_at_random(1, 10);

    (void)state;
    assert_query(
        trace,
        "SELECT format_duration(11440000), format_count(1234), format_percent(1, 4), format_percent(1, 0),"
        " format_time(trace_start() + 1500000, 1000), format_duration(NULL), thread_label(999), process_label(NULL)",
        "11.44 ms|1,234|25%|NULL|0.001500 s|NULL|NULL|NULL");
    assert_query(
        trace,
        "SELECT group_concat(state_name(column1)) FROM (VALUES ('Running'), ('R'), ('R+'), ('S'), ('I'),"
        " ('P'), ('D'), ('DK'), ('DKN'), ('t'), ('Z'), ('?'))",
        "Running,Runnable,Preempted,Sleeping,Idle,Parked,Blocked,Blocked,Idle,Stopped,Exited,Unknown");
    assert_query(trace,
                 "SELECT _quoted(NULL), substr(_quoted('x' || replace(printf('%80s', ''), ' ', 'é')), -6)",
                 "a slice with no name|éé...\"");
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_time_matches_sched),
        cmocka_unit_test(cpu_use_matches_sched),
        cmocka_unit_test(waits_have_the_percentiles_of_a_sort),
        cmocka_unit_test(slice_totals_match_slices),
        cmocka_unit_test(a_range_cuts_slices_at_its_ends),
        cmocka_unit_test(a_histogram_holds_each_slice_once),
        cmocka_unit_test(the_slice_at_a_time_is_the_innermost),
        cmocka_unit_test(a_counter_is_averaged_over_time),
        cmocka_unit_test(values_are_put_in_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
