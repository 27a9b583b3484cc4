/* The Overview screen, and the pane that explains. */
#include "tests/triage/screens.h"

#define TO_OUTLIERS "2<Shift-Tab><Shift-Tab><Shift-Tab>"

static void findings_come_first_and_enter_goes_there(void **state)
{
    struct screen *screen = *state;

    screen_keys(screen, "2");
    assert_screen_contains(screen, "1. \"frame\" took 13.56 ms on frameapp 152");
    screen_keys(screen, "<Enter>");
    assert_screen_contains(screen, "Slice: frame");
    assert_int_equal(app_selection(screen_app(screen))->item.ts, 6469981102);
    screen_keys(screen, "<Backspace>jj<Enter>");
    assert_screen_contains(screen, "Thread state: Runnable");
    assert_screen_contains(screen, "5.841 ms");
}

static void the_chart_has_a_cursor_that_leads_to_its_time(void **state)
{
    struct screen *screen = *state;

    screen_keys(screen, "2<Tab>");
    assert_screen_contains(screen, "25% busy at 0.2 s");
    screen_keys(screen, "llllllllllh<Enter>");

    const int64_t since_start =
        app_selection(screen_app(screen))->cursor - app_trace_start(screen_app(screen));
    assert_in_range(since_start, 1100000000, 1400000000);
}

static void a_table_row_leads_to_its_thread(void **state)
{
    struct screen *screen = *state;

    screen_keys(screen, "2<Tab><Tab><Tab>j");
    assert_screen_contains(screen, "Busiest threads");
    screen_keys(screen, "<Enter>");
    assert_screen_contains(screen, "Thread: frameapp 152");
}

static void slices_of_one_name_show_as_a_histogram(void **state)
{
    struct screen *screen = *state;

    screen_keys(screen, TO_OUTLIERS "j");
    assert_screen_contains(screen, "  frame         13.56 ms  1.976 ms    170  frameapp 152");
    assert_screen_contains(screen, "Durations of frame ── 1 took 10 ms to 15 ms");
    assert_contains(screen_text(screen), "   111 ███████ ▃▃▃▃▃▃▃\n"
                                         "       ███████ ███████\n"
                                         "       ███████ ███████ ▄▄▄▄▄▄▄\n"
                                         "   log ███████ ███████ ███████                 ▅▅▅▅▅▅▅\n"
                                         "       1.5 ms  2 ms    3 ms    5 ms    7 ms    10 ms\n"
                                         "                                                  ▲\n");
    screen_keys(screen, "h");
    assert_screen_contains(screen, "5 took 3 ms to 5 ms");
    screen_keys(screen, "<Enter>");
    assert_screen_contains(screen, "Slice: frame");
    assert_in_range(app_selection(screen_app(screen))->item.dur, 3000000, 5000000);
}

static void it_scrolls_by_pages_and_by_mouse(void **state)
{
    struct screen *screen = *state;

    screen_keys(screen, "2<PgDn><PgDn>");
    assert_screen_lacks(screen, "Findings");
    screen_keys(screen, "<PgUp><PgUp><PgUp>");
    assert_screen_contains(screen, "A trace of 7.62 s");
    screen_keys(screen, "G");
    assert_screen_contains(screen, "Slices by self time");
    screen_keys(screen, "g");
    screen_mouse(screen, KEYCODE_WHEEL_DOWN, 5, 5);
    screen_mouse(screen, KEYCODE_WHEEL_DOWN, 5, 5);
    click_on(screen, "tracebox 161");
    click_on(screen, "tracebox 161");
    assert_screen_contains(screen, "Process: tracebox 161");
}

static void a_wide_screen_has_tables_side_by_side(void **state)
{
    struct screen *screen = *state;
    int left_y = 0;
    int right_y = 0;

    screen_resize(screen, 200, 50);
    screen_keys(screen, "2");
    assert_true(screen_find(screen, "Busiest processes", NULL, &left_y));
    assert_true(screen_find(screen, "Busiest threads", NULL, &right_y));
    assert_int_equal(left_y, right_y);
}

static void the_page_and_its_sql_can_be_taken_away(void **state)
{
    struct screen *screen = *state;

    screen_keys(screen, "2c");
    assert_contains(screen_clipboard(screen), "Slices by self time");
    screen_keys(screen, "Q");
    assert_screen_contains(screen, "FROM finding");
}

static void y_tells_the_story_and_each_step_is_a_link(void **state)
{
    struct screen *screen = *state;

    screen_keys(screen, "2y");
    assert_screen_contains(screen, "Why: \"frame\" took 13.56 ms on frameapp 152");
    assert_screen_contains(screen, "11.44 ms   84%  asleep in \"load state\", woken by journal 167");
    screen_keys(screen, "j<Enter>");

    const struct link item = app_selection(screen_app(screen))->item;
    assert_int_equal(item.kind, LINK_THREAD_STATE);
    assert_int_equal(item.dur / 1000, 9071);
    assert_screen_contains(screen, "Why: \"frame\"");
    screen_keys(screen, "c");
    assert_contains(screen_clipboard(screen), "\"frame\" took 13.56 ms");
    assert_contains(screen_clipboard(screen), "in \"draw\"");
    screen_keys(screen, "<Esc>");
    assert_screen_contains(screen, "Thread state: Blocked (D)");
}

static void backspace_brings_back_the_earlier_answer(void **state)
{
    screen_keys(*state, "2yj<Enter>y");
    assert_screen_contains(*state, "Why: journal 167 for 9.072 ms");
    screen_keys(*state, "<Backspace>");
    assert_screen_contains(*state, "Why: \"frame\" took 13.56 ms");
}

static void the_path_can_be_pinned_to_the_timeline(void **state)
{
    struct screen *screen = *state;

    screen_resize(screen, 200, 50);
    screen_keys(screen, "2yp");
    assert_screen_contains(screen, "critical path");
    assert_screen_contains(screen, "jbd2/vda-8 132 running");
    click_on(screen, "in \"draw\"");
    click_on(screen, "in \"draw\"");
    assert_int_equal(app_selection(screen_app(screen))->item.kind, LINK_SLICE);
    screen_keys(screen, "Q");
    assert_screen_contains(screen, "why_slice(");
}

static void y_explains_states_threads_and_ranges(void **state)
{
    struct screen *screen = *state;

    screen_keys(screen, "y");
    assert_screen_contains(screen, "Select a slice, a thread");
    screen_keys(screen, "<Esc>2jjy");
    assert_screen_contains(screen, "Why: decode worker 0 164 for 5.841 ms");
    screen_keys(screen, "<Esc>Vy");
    assert_screen_contains(screen, "waited 5.841 ms for a CPU");
    screen_keys(screen, "<Esc><Esc>02<Tab><Tab>y");
    assert_screen_contains(screen, "Why: frameapp 152 for ");
}

static void without_scheduling_y_says_why_that_is_all(void **state)
{
    struct screen *screen =
        screen_open_text("[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":90,\"name\":\"outer\"},"
                         "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":10,\"dur\":60,\"name\":\"inner\"}]",
                         100, 30);

    (void)state;
    screen_keys(screen, "2");
    assert_screen_contains(screen, "There is no scheduling data");
    assert_screen_lacks(screen, "CPU use");
    assert_screen_contains(screen, "Threads by time in slices");
    screen_keys(screen, "1/outer<Enter>y");
    assert_screen_contains(screen, "60 us of it is in \"inner\"");
    assert_screen_contains(screen, "The trace has no scheduling data");
    screen_keys(screen, "p");
    assert_screen_contains(screen, "There is no path to show");
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_EXAMPLE(findings_come_first_and_enter_goes_there),
        ON_EXAMPLE(the_chart_has_a_cursor_that_leads_to_its_time),
        ON_EXAMPLE(a_table_row_leads_to_its_thread),
        ON_EXAMPLE(slices_of_one_name_show_as_a_histogram),
        ON_EXAMPLE(it_scrolls_by_pages_and_by_mouse),
        ON_EXAMPLE(a_wide_screen_has_tables_side_by_side),
        ON_EXAMPLE(the_page_and_its_sql_can_be_taken_away),
        ON_EXAMPLE(y_tells_the_story_and_each_step_is_a_link),
        ON_EXAMPLE(backspace_brings_back_the_earlier_answer),
        ON_EXAMPLE(the_path_can_be_pinned_to_the_timeline),
        ON_EXAMPLE(y_explains_states_threads_and_ranges),
        cmocka_unit_test(without_scheduling_y_says_why_that_is_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
