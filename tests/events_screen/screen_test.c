#include "tests/support/test.h"
#include "tests/viewer/screen.h"

enum {
    TICKS = 1000
};

/* A thousand numbered events, a millisecond apart, on two CPUs and three threads; then a slice and a long
 * line. */
static int open_events(void **state)
{
    struct buffer text = {0};

    for (int i = 0; i < TICKS; i++)
        buffer_printf(&text, "worker%d-%d [00%d] .... 1.%03d000: %s: number=%d\n", i % 3, 10 + i % 3, i % 2,
                      i, i % 10 ? "tick" : "tock", i);
    buffer_printf(&text,
                  "worker0-10 [000] .... 2.000000: tracing_mark_write: B|10|say \"hi\"\n"
                  "worker0-10 [000] .... 2.002000: tracing_mark_write: E|10\n"
                  "worker0-10 [000] .... 2.003000: wordy: first=x%040d last=found\n",
                  0);
    *state = screen_open_text(buffer_text(&text), 80, 24);
    screen_keys(*state, "3g");
    buffer_free(&text);
    return 0;
}

static int close_events(void **state)
{
    screen_close(*state);
    return 0;
}

#define SCREEN_TEST(name) cmocka_unit_test_setup_teardown(name, open_events, close_events)

static void the_list_starts_at_the_first_event(void **state)
{
    screen_keys(*state, "kjj");
    assert_string_equal(screen_line(*state, 2), "       Time CPU Thread          Event              Details");
    assert_string_equal(screen_line(*state, 3),
                        " 0.000000 s   0 worker0 10      tock               number=0");
    assert_string_equal(screen_line(*state, 4),
                        " 0.001000 s   1 worker1 11      tick               number=1");
    assert_contains(screen_line(*state, 20), "tick at 0.002000000 s, CPU 0, worker2 12");
    assert_string_equal(screen_line(*state, 21), " number=2");
}

static void paging_crosses_any_number_of_fetches(void **state)
{
    for (int i = 0; i < 25; i++)
        screen_keys(*state, "<PgDn>");
    assert_screen_contains(*state, "tick at 0.425000000 s");
    assert_contains(screen_line(*state, 3), "number=425");
    assert_contains(screen_line(*state, 19), "number=441");
    for (int i = 0; i < 24; i++)
        screen_keys(*state, "<PgUp>");
    assert_screen_contains(*state, "tick at 0.017000000 s");
    screen_keys(*state, "Gj");
    assert_screen_contains(*state, "wordy at 1.003000000 s");
    assert_screen_contains(*state, "100% through");
}

static void details_scroll_sideways(void **state)
{
    screen_keys(*state, "G");
    assert_null(strstr(screen_line(*state, 19), "last=found"));
    screen_keys(*state, "l");
    assert_screen_contains(*state, "◂ Details");
    screen_keys(*state, "hh");
    assert_screen_lacks(*state, "◂");
}

static void the_filter_applies_as_it_is_typed(void **state)
{
    screen_keys(*state, "/number=77");
    assert_contains(screen_line(*state, 3), "number=77");
    assert_string_equal(screen_line(*state, 4), "");
    screen_keys(*state, "7<Enter>");
    assert_screen_contains(*state, "Filter: number=777");
    screen_keys(*state, "&x");
    assert_screen_contains(*state, "No event passes the filter");
    screen_keys(*state, "<Esc>");
    assert_screen_contains(*state, "tick at 0.777000000 s");
    screen_keys(*state, "j<Esc>");
    assert_screen_contains(*state, "number=778");
}

static void keys_narrow_to_the_selected_event(void **state)
{
    screen_keys(*state, "nj");
    assert_screen_contains(*state, "tock at 0.010000000 s");
    screen_keys(*state, "tj");
    assert_screen_contains(*state, "tock at 0.040000000 s");
    screen_keys(*state, "nuj");
    assert_screen_contains(*state, "Filter: thread:11 cpu:0");
    assert_screen_contains(*state, "tick at 0.046000000 s");
    screen_keys(*state, "x");
    assert_screen_contains(*state, "tock at 0.070000000 s");
}

static void names_with_quotes_can_be_picked(void **state)
{
    screen_keys(*state, "Gkku");
    assert_screen_contains(*state, "This event has no CPU");
    screen_keys(*state, "n");
    assert_screen_contains(*state, "Filter: name:\"say \"\"hi\"\"\"");
    assert_screen_contains(*state, "say \"hi\" at 1.000000000 s, 2 ms, worker0 10");
}

static void the_list_and_the_timeline_keep_in_step(void **state)
{
    struct app *app = screen_app(*state);

    screen_keys(*state, "jjj");
    assert_int_equal(app_selection(app)->cursor, 1003000000);
    screen_keys(*state, "13");
    assert_screen_contains(*state, "tick at 0.003000000 s");
    screen_keys(*state, "1");
    app_select(app, LINK_AT(LINK_TIME, 0, 1500500000, 0));
    screen_keys(*state, "3");
    assert_screen_contains(*state, "tick at 0.501000000 s");
    screen_keys(*state, "1");
    app_select(app, LINK_TO(LINK_SLICE, 0));
    screen_keys(*state, "3");
    assert_screen_contains(*state, "say \"hi\" at 1.000000000 s");
}

static void enter_shows_the_event_and_backspace_returns(void **state)
{
    screen_keys(*state, "Gkk<Enter>");
    assert_int_equal(app_selection(screen_app(*state))->item.kind, LINK_SLICE);
    assert_screen_lacks(*state, "through the trace");
    screen_keys(*state, "<Backspace>");
    assert_screen_contains(*state, "say \"hi\" at 1.000000000 s");
}

static void the_mouse_scrolls_selects_and_follows(void **state)
{
    screen_mouse(*state, KEYCODE_WHEEL_DOWN, 9, 9);
    assert_screen_contains(*state, "tick at 0.003000000 s");
    screen_mouse(*state, KEYCODE_CLICK, 9, 9);
    assert_screen_contains(*state, "tick at 0.006000000 s");
    screen_mouse(*state, KEYCODE_CLICK, 9, 9);
    assert_screen_lacks(*state, "through the trace");
}

static void the_event_can_be_copied(void **state)
{
    screen_keys(*state, "jc");
    assert_string_equal(screen_clipboard(*state), "tick at 0.001000000 s, CPU 1, worker1 11: number=1");
}

static void a_trace_without_events_says_so(void **state)
{
    struct screen *screen = screen_open_text("[{\"ph\":\"C\",\"ts\":1,\"args\":{\"n\":1}}]", 80, 24);

    (void)state;
    screen_keys(screen, "3jGn<Enter>c");
    assert_screen_contains(screen, "This trace has no kernel events, slices or log lines");
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCREEN_TEST(the_list_starts_at_the_first_event),
        SCREEN_TEST(paging_crosses_any_number_of_fetches),
        SCREEN_TEST(details_scroll_sideways),
        SCREEN_TEST(the_filter_applies_as_it_is_typed),
        SCREEN_TEST(keys_narrow_to_the_selected_event),
        SCREEN_TEST(names_with_quotes_can_be_picked),
        SCREEN_TEST(the_list_and_the_timeline_keep_in_step),
        SCREEN_TEST(enter_shows_the_event_and_backspace_returns),
        SCREEN_TEST(the_mouse_scrolls_selects_and_follows),
        SCREEN_TEST(the_event_can_be_copied),
        SCREEN_TEST(a_trace_without_events_says_so),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
