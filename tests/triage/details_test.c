/* The details pane, and the totals of a range. */
#include "tests/system/packets.h"
#include "tests/triage/recording.h"
#include "tests/triage/screens.h"

#define TO_SLOW_FRAME "2<Enter>"

/* Thread 10 calls thread 20 twice by binder, and is blocked on a disk the second time. */
static struct screen *open_binder_calls(int width, int height)
{
    struct recording recording = {0};

    record_switch(&recording, 0, 0, "R", 10);
    for (int call = 0; call < 2; call++) {
        const int us = 100 + call * 1000;

        record_event(
            &recording, us, 0,
            "binder_transaction: transaction=%d dest_node=5 dest_proc=20 dest_thread=20 reply=0 flags=0x10 code=0x1",
            us);
        record_switch(&recording, us + 10, 0, call ? "D" : "S", 20);
        if (call)
            record_event(&recording, us + 10, 0, "sched_blocked_reason: pid=10 iowait=1 caller=io_schedule");
        record_event(&recording, us + 20, 0, "binder_transaction_received: transaction=%d", us);
        record_event(
            &recording, us + 400, 0,
            "binder_transaction: transaction=%d dest_node=0 dest_proc=10 dest_thread=10 reply=1 flags=0x0 code=0x0",
            us + 1);
        record_wake(&recording, us + 410, 0, 10);
        record_switch(&recording, us + 460, 0, "S", 10);
        record_event(&recording, us + 500, 0, "binder_transaction_received: transaction=%d", us + 1);
    }
    return screen_open(recording_load(&recording), width, height);
}

static struct screen *open_nested_args(void)
{
    return screen_open_text(
        "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":90,\"name\":\"load\",\"args\":{\"file\":{\"path\":\"/tmp/a\","
        "\"sizes\":[17,23]},\"note\":\"one two three four five six seven eight nine ten eleven twelve last\"}},"
        "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":10,\"dur\":20,\"name\":\"parse\"},"
        "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":100,\"dur\":5,\"name\":\"load\",\"args\":{\"file\":{\"path\":\"/tmp/b\"}}}]",
        80, 40);
}

static void the_tabs_of_totals_change_without_entering_the_pane(void **state)
{
    screen_keys(*state, "jV");
    assert_screen_contains(*state, "Runs");
    screen_keys(*state, ">");
    assert_screen_lacks(*state, "Runs");
    assert_screen_contains(*state, "Threads");
}

static void a_heading_shows_the_trace(void **state)
{
    assert_screen_contains(*state, "2 for what stands out");
    assert_screen_contains(*state, "System      Linux 6.1.0-61-amd64 x86_64");
    screen_keys(*state, "j");
    assert_screen_contains(*state, "Busy  424 ms, 5.6%");
}

static void a_slice_shows_self_time_states_and_waker(void **state)
{
    struct screen *screen = *state;

    screen_keys(screen, TO_SLOW_FRAME);
    assert_screen_contains(screen, "Self time  28.68 us");
    assert_screen_contains(screen, "Sleeping  11.44 ms  84%");
    assert_screen_contains(screen, "Woken by  journal 167 ▸");
    screen_keys(screen, "c");
    screen_keys(screen, "<Tab>c");
    assert_contains(screen_clipboard(screen), "Slice: frame\nStart\t1.868655245 s\nDuration\t13.56 ms\n");
    screen_keys(screen, "lG<Enter>");
    assert_screen_contains(screen, "Thread state: Running");
    assert_screen_contains(screen, "journal 167 ▸");
    screen_keys(screen, "<Backspace>");
    assert_screen_contains(screen, "Slice: frame");
}

static void links_lead_to_thread_and_process(void **state)
{
    struct screen *screen = *state;

    screen_keys(screen, TO_SLOW_FRAME "<Tab>lhjjjj<Enter>");
    assert_screen_contains(screen, "Process: frameapp 152");
    assert_screen_contains(screen, "Command  frameapp 170 600");
    assert_screen_contains(screen, "CPU time  930.2 ms, 12% of one CPU");
    click_on(screen, "bash 139");
    click_on(screen, "bash 139 ▸");
    assert_screen_contains(screen, "Process: bash 139");
    screen_keys(screen, "/journal<Enter>");
    assert_screen_contains(screen, "Thread: journal 167");
    assert_screen_contains(screen, "Blocked   20.13 ms");
    screen_keys(screen, "<Tab><Enter>");
    assert_screen_contains(screen, "Process: frameapp 152");
    screen_keys(screen, "<Tab>Q");
    assert_screen_contains(screen, "SELECT 'upid', upid");
}

static void a_counter_sample_shows_its_value_in_words(void **state)
{
    struct screen *screen = *state;

    screen_keys(screen, "/queue depth<Enter>");
    assert_screen_contains(screen, "Track: queue depth");
    screen_keys(screen, "..");
    assert_screen_contains(screen, "Counter: queue depth");
    assert_screen_contains(screen, "Held for");
    screen_keys(screen, "/cpuidle<Enter>...");
    assert_screen_contains(screen, "not idle");
}

static void a_state_shows_its_waker_latency_and_cpu(void **state)
{
    struct screen *screen = open_binder_calls(80, 30);

    (void)state;
    app_go(screen_app(screen), LINK_AT(LINK_THREAD, 1, AT_US(1200), 0));
    screen_keys(screen, "");
    assert_screen_contains(screen, "Thread state: Blocked (D)");
    assert_screen_contains(screen, "Blocked in  io_schedule");
    assert_screen_contains(screen, "I/O wait    yes");
    assert_screen_contains(screen, "Woken by  t20 20 ▸");
    assert_screen_contains(screen, "Latency   50 us waiting for a CPU ▸");
    assert_screen_contains(screen, "Priority  120 (normal)");
    assert_screen_contains(screen, "In slice  binder transaction ▸");
    screen_keys(screen, "<Tab>ljj<Enter>");
    assert_screen_contains(screen, "CPU 0: t10 10");
    assert_screen_contains(screen, "Woken by  t20 20 ▸");
    screen_close(screen);
}

static void a_process_lists_its_open_files(void **state)
{
    struct screen *screen = screen_open(LOAD_PACKETS("8:10 2{1{1:50 2:1 3:'server' 3:'--quiet' 5:33}}",
                                                     "8:20 9{1{1:50 2:4 15{1:3 2:'/var/log/server.log'}}}"),
                                        80, 24);

    (void)state;
    screen_keys(screen, "/server<Enter>");
    assert_screen_contains(screen, "server --quiet");
    assert_screen_contains(screen, "uid      33");
    assert_screen_contains(screen, "fd 3  /var/log/server.log");
    screen_close(screen);
}

static void an_arg_that_names_a_thread_is_a_link(void **state)
{
    struct screen *screen = open_binder_calls(160, 60);

    (void)state;
    screen_keys(screen, "/binder transaction<Enter>)))");
    assert_screen_contains(screen, "Flow to   binder reply ▸");
    assert_screen_contains(screen, "2  t20 20 ▸");
    click_on(screen, "destination utid");
    screen_keys(screen, "<Enter>");
    assert_screen_contains(screen, "Thread: t20 20");
    screen_close(screen);
}

static void args_are_a_tree_that_folds(void **state)
{
    struct screen *screen = open_nested_args();

    (void)state;
    screen_keys(screen, "/load<Enter>");
    assert_screen_contains(screen, "▾ sizes");
    assert_screen_contains(screen, "[1]  23");
    assert_screen_contains(screen, "last");
    screen_keys(screen, "<Tab>ljjjj<Space>");
    assert_screen_contains(screen, "▸ sizes");
    assert_screen_lacks(screen, "[1]");
    screen_keys(screen, "<Enter>");
    assert_screen_contains(screen, "[1]");
    screen_keys(screen, "kk<Space><Tab>.");
    assert_screen_contains(screen, "Duration   5 us");
    assert_screen_contains(screen, "▸ file");
    screen_resize(screen, 50, 40);
    assert_screen_contains(screen, "▸ file");
    screen_close(screen);
}

static void a_range_has_a_tab_for_each_kind_of_total(void **state)
{
    struct screen *screen = *state;

    screen_keys(screen, "jjjjjV");
    assert_screen_contains(screen, "Range: 7.62 s");
    assert_screen_contains(screen, "frame           170  362.2 ms  9.119 ms  1.976 ms  13.56 ms");
    screen_keys(screen, "<Tab>>");
    assert_screen_contains(screen, "frameapp 152         frameapp 152  405.1 ms");
    screen_keys(screen, "<Space>");
    assert_screen_contains(screen, "frameapp 152  930.2 ms");
    screen_keys(screen, ">");
    assert_screen_contains(screen, "all 5 threads        930.2 ms  338.4 ms  21.04 ms");
    click_on(screen, "Counters");
    assert_screen_contains(screen, "mem.rss ");
    screen_keys(screen, "<<<j<Enter>");
    assert_screen_contains(screen, "decode worker 1 165");
    assert_screen_lacks(screen, "Range:");
}

static void totals_sort_and_lead_to_the_longest_slice(void **state)
{
    struct screen *screen = open_nested_args();

    (void)state;
    screen_keys(screen, "/load<Enter>k0V<Tab>");
    assert_screen_contains(screen, "load       2  95 us  75 us");
    assert_screen_lacks(screen, "CPU by thread");
    screen_keys(screen, "lloog<Enter>");
    assert_screen_contains(screen, "Slice: parse");
    screen_keys(screen, "<Backspace>");
    screen_mouse(screen, KEYCODE_WHEEL_DOWN, 5, 36);
    click_on(screen, "95 us  75 us");
    assert_screen_contains(screen, "Duration   90 us");
    screen_keys(screen, "<Backspace>Q");
    assert_screen_contains(screen, "FROM slice_totals(");
    screen_close(screen);
}

static void slices_group_by_any_arg(void **state)
{
    struct screen *screen = open_nested_args();

    (void)state;
    screen_keys(screen, "/load<Enter>k0V<Tab><");
    assert_screen_contains(screen, "args.file.path ");
    screen_keys(screen, "<Enter>");
    assert_screen_contains(screen, "By args.file.path");
    assert_screen_contains(screen, "/tmp/a      1  90 us  70 us");
    screen_keys(screen, "<Esc>");
    assert_screen_contains(screen, "Key to group by");
    screen_keys(screen, "bfirst<Enter>bno.such.key<Enter>");
    assert_screen_contains(screen, " By no.such.key");
    assert_screen_contains(screen, "Nothing of this kind is in the range");
    screen_close(screen);
}

static void slices_group_by_a_resolved_name(void **state)
{
    struct screen *screen = open_binder_calls(100, 60);

    (void)state;
    screen_keys(screen, "/binder transaction<Enter>kk0V<Tab><");
    click_on(screen, "destination thread_name");
    screen_keys(screen, "<Enter>");
    assert_screen_contains(screen, "t20        2  ");
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_EXAMPLE(the_tabs_of_totals_change_without_entering_the_pane),
        ON_EXAMPLE(a_heading_shows_the_trace),
        ON_EXAMPLE(a_slice_shows_self_time_states_and_waker),
        ON_EXAMPLE(links_lead_to_thread_and_process),
        ON_EXAMPLE(a_counter_sample_shows_its_value_in_words),
        cmocka_unit_test(a_state_shows_its_waker_latency_and_cpu),
        cmocka_unit_test(a_process_lists_its_open_files),
        cmocka_unit_test(an_arg_that_names_a_thread_is_a_link),
        cmocka_unit_test(args_are_a_tree_that_folds),
        ON_EXAMPLE(a_range_has_a_tab_for_each_kind_of_total),
        cmocka_unit_test(totals_sort_and_lead_to_the_longest_slice),
        cmocka_unit_test(slices_group_by_any_arg),
        cmocka_unit_test(slices_group_by_a_resolved_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
