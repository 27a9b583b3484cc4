#include "importers/common/process/processes.h"
#include "tests/support/query.h"
#include "tests/support/test.h"

#define THREADS \
    "SELECT tid, t.start_ts, t.end_ts, pid, p.start_ts FROM thread t LEFT JOIN process p USING (upid) WHERE utid > 0"
#define PARENTS "SELECT c.pid, p.pid FROM process c JOIN process p ON p.upid = c.parent_upid"

struct fixture {
    struct trace *trace;
    struct processes *processes;
};

static int set_up(void **state)
{
    struct fixture *t = memory_zeroed(1, sizeof *t);

    t->trace = trace_new();
    t->processes = processes_new(t->trace);
    *state = t;
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *t = *state;

    processes_free(t->processes);
    trace_free(t->trace);
    free(t);
    return 0;
}

static const struct trace *finish(struct fixture *t)
{
    processes_finish(t->processes);
    trace_freeze(t->trace);
    return t->trace;
}

static string_id text(struct fixture *t, const char *name)
{
    return string_intern_text(&t->trace->strings, name);
}

static uint32_t spawn(struct fixture *t, int64_t ts, int64_t creator, int64_t tid, bool is_thread)
{
    return processes_new_task(t->processes, &(struct new_task){ts, tid, creator, text(t, "new"), is_thread});
}

static void each_life_of_a_pid_gets_its_own_rows(void **state)
{
    struct fixture *t = *state;

    processes_process(t->processes, 1);
    spawn(t, 10, 1, 7, false);
    spawn(t, 11, 7, 8, true);
    processes_end_thread(t->processes, 20, 7);
    assert_int_equal(processes_find_thread(t->processes, 8), ROW_NONE);
    assert_int_equal(processes_find_process(t->processes, 7), ROW_NONE);
    processes_end_thread(t->processes, 21, 8);
    spawn(t, 30, 1, 7, false);
    spawn(t, 40, 1, 7, false);
    spawn(t, 50, 1, 7, true);
    assert_int_equal(processes_find_process(t->processes, 7), ROW_NONE);
    assert_query(
        finish(t), THREADS,
        "1|NULL|NULL|1|NULL\n7|10|20|7|10\n8|11|NULL|7|10\n7|30|NULL|7|30\n7|40|NULL|7|40\n7|50|NULL|1|NULL");
    assert_query(t->trace, "SELECT end_ts FROM process WHERE pid = 7", "20\nNULL\nNULL");
}

static void a_process_learnt_late_reaches_siblings_and_children(void **state)
{
    struct fixture *t = *state;

    spawn(t, 10, 51, 52, true);
    spawn(t, 11, 52, 53, true);
    spawn(t, 12, 53, 60, false);
    spawn(t, 13, 53, 61, false);
    assert_int_equal(processes_upid_of(t->processes, processes_thread(t->processes, 53)), ROW_NONE);
    processes_thread_in(t->processes, 51, 50);
    assert_query(
        finish(t),
        "SELECT tid, is_main_thread FROM thread JOIN process USING (upid) WHERE pid = 50 ORDER BY tid",
        "50|1\n51|0\n52|0\n53|0");
    assert_query(t->trace, PARENTS, "60|50\n61|50");
}

static void the_first_parent_and_start_stay(void **state)
{
    struct fixture *t = *state;
    const uint32_t child = processes_process(t->processes, 9);

    processes_set_parent(t->processes, child, child);
    processes_set_parent(t->processes, child, processes_process(t->processes, 5));
    processes_set_parent(t->processes, child, processes_process(t->processes, 1));
    processes_set_start(t->processes, child, 3);
    processes_set_start(t->processes, child, 4);
    processes_set_uid(t->processes, child, 1010123);
    assert_query(finish(t), PARENTS, "9|5");
    assert_query(t->trace, "SELECT start_ts, uid, android_appid, android_user_id FROM process WHERE pid = 9",
                 "3|1010123|10123|10");
}

static void names_follow_the_strongest_source(void **state)
{
    struct fixture *t = *state;
    const uint32_t main_thread = processes_thread_in(t->processes, 5, 5);
    const uint32_t worker = processes_thread_in(t->processes, 6, 5);

    processes_name_thread(t->processes, worker, text(t, "from tree"), THREAD_NAME_PROCESS_TREE);
    processes_name_thread(t->processes, worker, STRING_NONE, THREAD_NAME_CONSTANT);
    processes_rename_task(t->processes, main_thread, text(t, "first"), THREAD_NAME_FTRACE);
    processes_rename_task(t->processes, main_thread, text(t, "second"), THREAD_NAME_FTRACE);
    processes_rename_task(t->processes, worker, text(t, "from ftrace"), THREAD_NAME_FTRACE);
    processes_name_process(t->processes, processes_process(t->processes, 5), text(t, "weak"),
                           PROCESS_NAME_TRACK_DESCRIPTOR);
    assert_query(finish(t), "SELECT t.name, p.name FROM thread t JOIN process p USING (upid) WHERE pid = 5",
                 "second|second\nfrom tree|second");
}

static void zero_is_the_idle_task_only_in_a_kernel(void **state)
{
    struct fixture *t = *state;

    assert_int_not_equal(processes_thread_in(t->processes, 0, 0), IDLE_UTID);
    processes_use_kernel_ids(t->processes);
    assert_int_equal(spawn(t, 5, 1, 0, false), ROW_NONE);
    processes_end_thread(t->processes, 6, 0);
    assert_int_equal(processes_thread(t->processes, 0), IDLE_UTID);
    assert_int_equal(processes_process(t->processes, 0), IDLE_UPID);
    assert_query(finish(t), "SELECT utid, name, is_idle, end_ts FROM thread",
                 "0|swapper|1|NULL\n1|NULL|0|NULL");
}

static void wide_shared_and_text_ids_never_merge(void **state)
{
    struct fixture *t = *state;
    const int64_t named = processes_text_id(text(t, "GPU"));
    const int64_t ids[][2] = {{7, 1},     {7, 2},        {7 + ((int64_t)1 << 32), 1}, {text(t, "GPU"), 3},
                              {named, 3}, {named, named}};
    uint32_t utids[COUNT_OF(ids)];

    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        utids[i] = processes_thread_in(t->processes, ids[i][0], ids[i][1]);
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(utids[i], utids[j]);
    }
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        assert_int_equal(processes_thread_in(t->processes, ids[i][0], ids[i][1]), utids[i]);
    assert_query(finish(t), "SELECT pid, name FROM process WHERE pid < 0", "-1|GPU");
}

static void containers_keep_their_own_pid_one(void **state)
{
    struct fixture *t = *state;

    processes_set_local_tid(t->processes, 500, 500, 1);
    processes_set_local_tid(t->processes, 600, 600, 1);
    processes_set_local_tid(t->processes, 600, 607, 2);
    assert_int_equal(processes_root_id(t->processes, 500, 1), 500);
    assert_int_equal(processes_root_id(t->processes, 600, 1), 600);
    assert_int_equal(processes_root_id(t->processes, 600, 2), 607);
    assert_int_equal(processes_root_id(t->processes, 500, 2), 2);
}

static void the_last_value_of_an_arg_stays(void **state)
{
    struct fixture *t = *state;
    const uint32_t utid = processes_thread_in(t->processes, 5, 5);
    const uint32_t upid = processes_upid_of(t->processes, utid);

    processes_set_int_arg(t->processes, upid, "process_sort_index_hint", 1);
    processes_set_thread_int_arg(t->processes, utid, "thread_sort_index_hint", -4);
    processes_set_bool_arg(t->processes, processes_process(t->processes, 6), "flag", true);
    processes_set_string_arg(t->processes, upid, "label", text(t, "tab"));
    processes_set_int_arg(t->processes, upid, "process_sort_index_hint", 2);
    assert_query(
        finish(t),
        "SELECT pid, key, coalesce(int_value, string_value), sort_order FROM _full_process JOIN args USING (arg_set_id) ORDER BY 1, 2",
        "5|label|tab|2\n5|process_sort_index_hint|2|2\n6|flag|1|NULL");
    assert_query(
        t->trace,
        "SELECT extract_arg(arg_set_id, 'thread_sort_index_hint'), sort_order FROM _full_thread WHERE tid = 5",
        "-4|-4");
}

/* The tids all fall in one slot of the tracker's cache. */
static void lookups_agree_with_a_plain_table(void **state)
{
    enum {
        TIDS = 6,
        STRIDE = 4096,
        STEPS = 5000
    };
    struct fixture *t = *state;
    uint32_t holders[TIDS];
    uint64_t seed = 1;

    memset(holders, 0xff, sizeof holders);
    for (int64_t ts = 0; ts < STEPS; ts++) {
        const uint64_t index = random_below(&seed, TIDS);
        const int64_t tid = 2 + (int64_t)index * STRIDE;

        assert_int_equal(processes_find_thread(t->processes, tid), holders[index]);
        const uint64_t action = random_below(&seed, 4);
        if (action < 2) {
            holders[index] = spawn(t, ts, 1, tid, action);
        } else if (action == 2) {
            processes_end_thread(t->processes, ts, tid);
            holders[index] = ROW_NONE;
        }
    }
}

#define TRACKER_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRACKER_TEST(each_life_of_a_pid_gets_its_own_rows),
        TRACKER_TEST(a_process_learnt_late_reaches_siblings_and_children),
        TRACKER_TEST(the_first_parent_and_start_stay),
        TRACKER_TEST(names_follow_the_strongest_source),
        TRACKER_TEST(zero_is_the_idle_task_only_in_a_kernel),
        TRACKER_TEST(wide_shared_and_text_ids_never_merge),
        TRACKER_TEST(containers_keep_their_own_pid_one),
        TRACKER_TEST(the_last_value_of_an_arg_stays),
        TRACKER_TEST(lookups_agree_with_a_plain_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
