/* Moving and selecting on the timeline. */
#include "tests/viewer/samples.h"

static int64_t span_of(struct screen *screen)
{
    return selection_of(screen)->to - selection_of(screen)->from;
}

static void the_first_screen_is_complete_at_any_size(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys(screen, "z");
    assert_screen_matches(screen, "viewer/screens/kernel-80.txt");
    screen_resize(screen, 200, 20);
    assert_screen_matches(screen, "viewer/screens/kernel-200.txt");
    screen_resize(screen, 40, 10);
    assert_screen_matches(screen, "viewer/screens/kernel-40.txt");
    screen_resize(screen, 39, 10);
    assert_screen_contains(screen, "Terminal too small: it is 39x10");

    screen = open_sample(state, json_sample, 100, 24);
    screen_keys(screen, "z");
    assert_screen_matches(screen, "viewer/screens/json.txt");
}

static void the_view_opens_where_scheduling_was_recorded(void **state)
{
    char *late =
        memory_printf("ui-10 (10) [000] .... 99.910000: tracing_mark_write: C|10|early|1\n%s", kernel_sample);
    struct screen *screen = open_sample(state, late, 80, 24);

    assert_in_range(span_of(screen), 10000000, 11000000);
    assert_true(selection_of(screen)->from <= INT64_C(100000000000));
    screen_keys(screen, "0");
    assert_screen_contains(screen, "whole trace");
    free(late);
}

static void the_example_is_searched_and_its_slice_shown(void **state)
{
    struct screen *screen = open_sample(state, NULL, 80, 24);

    screen_keys(screen, "/load state");
    assert_screen_contains(screen, "170 matches");
    screen_keys(screen, "<Enter>");
    assert_screen_contains(screen, "Slice: load state");
    assert_screen_contains(screen, "┃load state");
    /* Not the kernel thread called writeback, which never ran. */
    screen_keys(screen, "/write<Enter>");
    assert_screen_contains(screen, "Slice: write+fsync");
}

static void zooming_keeps_the_cursor_in_its_place(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);
    const int64_t whole = span_of(screen);
    const int64_t cursor = selection_of(screen)->cursor;
    int before = 0;
    int after = 0;

    screen_find(screen, "┃", &before, NULL);
    screen_keys(screen, "w+=");
    screen_find(screen, "┃", &after, NULL);
    assert_in_range(span_of(screen), whole / 8, whole / 8 + 100);
    assert_int_equal(selection_of(screen)->cursor, cursor);
    assert_int_equal(after, before);
    screen_keys(screen, "s");
    assert_screen_contains(screen, "2.5 ms shown");
    screen_keys(screen, "wwwwwwwwwwwwwwwwwwwwwwww");
    assert_screen_contains(screen, "53 ns shown");
    screen_keys(screen, "0-");
    assert_int_equal(span_of(screen), whole);
}

static void panning_stops_at_the_ends(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys(screen, "ww");

    const int64_t from = selection_of(screen)->from;

    screen_keys(screen, "d");
    assert_in_range(selection_of(screen)->from - from, span_of(screen) / 5, span_of(screen) / 4);
    screen_keys(screen, "a");
    assert_int_equal(selection_of(screen)->from, from);
    screen_keys(screen, "aaaaaaaaaaaaaaaa");
    assert_int_equal(selection_of(screen)->from, app_trace_start(screen_app(screen)));
    screen_keys(screen, "LLLLLLLLLLLLLLLLLLLLLLLLLLLLLL");
    assert_int_equal(selection_of(screen)->to, app_trace_end(screen_app(screen)) + 1);
}

static void the_cursor_selects_what_is_under_it(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys(screen, "/10<Enter>");
    assert_int_equal(selection_of(screen)->item.kind, LINK_PROCESS);
    screen_keys(screen, "j");
    assert_int_equal(selection_of(screen)->item.kind, LINK_THREAD);
    screen_keys(screen, "HHHHHl");
    assert_selected(screen, LINK_THREAD_STATE, 0, 2000);
    screen_keys(screen, "L<Right>");
    assert_selected(screen, LINK_THREAD_STATE, 2000, 2000);
    screen_keys(screen, "j");
    assert_selected(screen, LINK_SLICE, 1000, 5000);
    screen_keys(screen, "<Down>");
    assert_selected(screen, LINK_SLICE, 1500, 4000);
    screen_keys(screen, "hhhhh<Left>");
    assert_int_equal(selection_of(screen)->item.kind, LINK_THREAD);
    screen_keys(screen, "gj");
    assert_selected(screen, LINK_SCHED, 0, 2000);
    screen_keys(screen, "<Esc><Esc>");
    assert_int_equal(selection_of(screen)->item.kind, LINK_CPU);
}

static void steps_go_from_event_to_event(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys(screen, "/frame<Enter>f");
    assert_in_range(span_of(screen), 5000000, 6500000);
    screen_keys(screen, ".");
    assert_selected(screen, LINK_SLICE, 7000, 1000);
    assert_in_range(selection_of(screen)->cursor, selection_of(screen)->from, selection_of(screen)->to);
    screen_keys(screen, ".");
    assert_screen_contains(screen, "No later event on this row");
    screen_keys(screen, ",");
    assert_selected(screen, LINK_SLICE, 1000, 5000);
    screen_keys(screen, "/queue<Enter>f");
    assert_screen_contains(screen, "Select something to fit first");
    screen_keys(screen, ".");
    assert_selected(screen, LINK_COUNTER, 1600, 0);
    screen_keys(screen, "t3ms<Enter>");
    assert_selected(screen, LINK_COUNTER, 1600, 0);
    assert_int_equal(selection_of(screen)->cursor, 100003000000);
}

static void brackets_follow_wake_ups_and_backspace_returns(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys(screen, "/load<Enter>[");
    assert_cursor_on(screen, "disk 11");
    assert_selected(screen, LINK_THREAD_STATE, 3500, 1000);
    screen_keys(screen, "[");
    assert_cursor_on(screen, "kworker/0:1");
    screen_keys(screen, "[");
    assert_screen_contains(screen, "No wake-up or flow leads to here");
    screen_keys(screen, "]");
    assert_selected(screen, LINK_THREAD_STATE, 2500, 1000);
    screen_keys(screen, "<Backspace><Backspace>]");
    assert_cursor_on(screen, "ui 10");
    assert_selected(screen, LINK_THREAD_STATE, 4000, 1000);
    screen_keys(screen, "<Backspace><Backspace>");
    assert_selected(screen, LINK_SLICE, 1500, 4000);
}

static void brackets_follow_flows(void **state)
{
    struct screen *screen = open_sample(state, json_sample, 80, 24);

    screen_keys(screen, "/send<Enter>]");
    assert_selected(screen, LINK_SLICE, 85, 15);
    screen_keys(screen, "]");
    assert_screen_contains(screen, "No wake-up or flow leads on from here");
    screen_keys(screen, "[");
    assert_selected(screen, LINK_SLICE, 70, 10);
}

static void enter_goes_from_a_cpu_to_the_thread_that_ran(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys(screen, "jjt4ms<Enter>");
    assert_selected(screen, LINK_SCHED, 3500, 1000);
    screen_keys(screen, "<Enter>");
    assert_cursor_on(screen, "disk 11");
    assert_selected(screen, LINK_THREAD_STATE, 3500, 1000);
}

static void a_typed_time_may_be_on_either_clock(void **state)
{
    static const char *const ways[] = {"t2.5ms<Enter>", "t100.0025<Enter>", "t100002500000<Enter>",
                                       "t0.0025<Enter>"};
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        screen_keys(screen, "L");
        screen_keys(screen, ways[i]);
        assert_int_equal(selection_of(screen)->cursor, 100002500000);
    }
    screen_keys(screen, "t3s<Enter>");
    assert_screen_contains(screen, "'3s' is outside the trace, which lasts 10 ms");
    screen_keys(screen, "tsoon<Enter>");
    assert_screen_contains(screen, "'soon' is not a time");
}

static int count_cells(struct screen *screen, enum colour background)
{
    const struct canvas *canvas = screen_canvas(screen);
    int count = 0;

    for (int i = 0; i < canvas->width * canvas->height; i++)
        count += canvas->cells[i].style.background == background;
    return count;
}

static void search_counts_highlights_and_steps(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys(screen, "n");
    assert_screen_contains(screen, "There is no search yet");
    screen_keys(screen, "/FRA");
    assert_screen_contains(screen, "2 matches");
    assert_in_range(count_cells(screen, COLOUR_MATCH), 32, 35);
    screen_keys(screen, "<Enter>n");
    assert_screen_contains(screen, "2 of 2 matches for 'FRA'");
    assert_selected(screen, LINK_SLICE, 7000, 1000);
    screen_keys(screen, "n");
    assert_selected(screen, LINK_SLICE, 1000, 5000);
    screen_keys(screen, "N");
    assert_selected(screen, LINK_SLICE, 7000, 1000);
    screen_keys(screen, "0<Esc>");
    assert_int_equal(count_cells(screen, COLOUR_MATCH), 0);
    screen_keys(screen, "/zebra");
    assert_screen_contains(screen, "no match");
    screen_keys(screen, "<Enter>");
    assert_screen_contains(screen, "Nothing matches 'zebra'");
    screen_keys(screen, "/sleeper 99<Enter>");
    assert_cursor_on(screen, "sleeper 99");
}

static void search_reaches_args_specks_and_folded_depths(void **state)
{
    struct screen *screen = open_sample(state, json_sample, 80, 12);

    screen_keys(screen, "z/cart<Enter>");
    assert_selected(screen, LINK_SLICE, 85, 15);
    screen_keys(screen, "0/blip");
    assert_int_equal(count_cells(screen, COLOUR_MATCH), 1);
    screen_keys(screen, "<Esc>gE");
    screen_keys(screen, "/bottom<Enter>");
    assert_cursor_on(screen, "bottom");
}

static void a_range_covers_time_and_rows(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys(screen, "jvjL");
    assert_int_equal(selection_of(screen)->item.kind, LINK_RANGE);
    assert_int_equal(selection_of(screen)->item.dur, span_of(screen) / 53 * 11);
    assert_string_equal(selection_of(screen)->cpus, "[0,1]");
    assert_string_equal(selection_of(screen)->utids, "[]");
    assert_screen_contains(screen, "range: v ends it");
    assert_true(count_cells(screen, COLOUR_RANGE) > 0);
    screen_keys(screen, "v");
    assert_screen_lacks(screen, "range: v ends it");
    screen_keys(screen, "<Esc>");
    assert_int_equal(count_cells(screen, COLOUR_RANGE), 0);

    screen_keys(screen, "/load<Enter>V");
    assert_selected(screen, LINK_RANGE, 1500, 4000);

    char *thread = memory_printf("[%d]", (int)selection_of(screen)->item.id);

    assert_string_equal(selection_of(screen)->utids, thread);
    free(thread);
    screen_keys(screen, "/batch<Enter><Backspace>");
    assert_selected(screen, LINK_RANGE, 1500, 4000);
}

static void marks_measure_to_the_cursor_and_to_each_other(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys(screen, "/frame<Enter>.m,");
    assert_screen_contains(screen, "marks 6 ms");
    screen_keys(screen, "mt9ms<Enter>");
    assert_screen_contains(screen, "─ 6 ms ─");
    assert_screen_contains(screen, "marks 2 ms");
    screen_keys(screen, "t7ms<Enter>m");
    assert_screen_contains(screen, "marks 6 ms");
    screen_keys(screen, "t9ms<Enter>");
    assert_screen_contains(screen, "marks 8 ms");
    screen_keys(screen, "M");
    assert_screen_lacks(screen, "marks");
}

static void the_mouse_selects_zooms_and_drags(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 30);
    int x = 0;
    int y = 0;

    assert_true(screen_find(screen, "▏load", &x, &y));
    screen_mouse(screen, KEYCODE_CLICK, x + 2, y);
    assert_selected(screen, LINK_SLICE, 1500, 4000);
    screen_mouse(screen, KEYCODE_DRAG, x + 6, y - 1);
    screen_mouse(screen, KEYCODE_RELEASE, x + 6, y - 1);
    assert_int_equal(selection_of(screen)->item.dur, span_of(screen) / 53 * 5);
    screen_mouse(screen, KEYCODE_WHEEL_UP, x, y);
    assert_screen_contains(screen, "5 ms shown");
    screen_mouse(screen, KEYCODE_WHEEL_DOWN, x, y);
    assert_screen_contains(screen, "whole trace");

    screen_mouse(screen, KEYCODE_CLICK, 26, 1);
    screen_mouse(screen, KEYCODE_DRAG, 36, 1);
    assert_screen_contains(screen, "1.887 ms shown");
    screen_mouse(screen, KEYCODE_CLICK, 75, 1);
    assert_true(selection_of(screen)->from > 100008000000);

    screen_mouse(screen, KEYCODE_CLICK, 1, line_of(screen, "▾ CPUs"));
    assert_screen_contains(screen, "▸ CPUs");
    screen_mouse(screen, KEYCODE_WHEEL_DOWN, 5, 5);
    assert_cursor_on(screen, "▾ ui 10             60%");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCREEN_TEST(the_first_screen_is_complete_at_any_size),
        SCREEN_TEST(the_view_opens_where_scheduling_was_recorded),
        SCREEN_TEST(the_example_is_searched_and_its_slice_shown),
        SCREEN_TEST(zooming_keeps_the_cursor_in_its_place),
        SCREEN_TEST(panning_stops_at_the_ends),
        SCREEN_TEST(the_cursor_selects_what_is_under_it),
        SCREEN_TEST(steps_go_from_event_to_event),
        SCREEN_TEST(brackets_follow_wake_ups_and_backspace_returns),
        SCREEN_TEST(brackets_follow_flows),
        SCREEN_TEST(enter_goes_from_a_cpu_to_the_thread_that_ran),
        SCREEN_TEST(a_typed_time_may_be_on_either_clock),
        SCREEN_TEST(search_counts_highlights_and_steps),
        SCREEN_TEST(search_reaches_args_specks_and_folded_depths),
        SCREEN_TEST(a_range_covers_time_and_rows),
        SCREEN_TEST(marks_measure_to_the_cursor_and_to_each_other),
        SCREEN_TEST(the_mouse_selects_zooms_and_drags),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
