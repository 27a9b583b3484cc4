/* Which rows the timeline shows, and in what order. */
#include "model/trace.h"
#include "tests/viewer/samples.h"

static void rows_fold_one_by_one_or_all_at_once(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 30);

    screen_keys(screen, "z<Space>");
    assert_screen_contains(screen, "▸ CPUs (2)");
    assert_screen_lacks(screen, "cpu 0");
    screen_keys(screen, "<Enter>jj<Space>");
    assert_cursor_on(screen, "▸ CPUs (2)");
    screen_keys(screen, "E");
    assert_screen_matches(screen, "viewer/screens/unfolded.txt");
    screen_keys(screen, "jjE");
    assert_cursor_on(screen, "▸ CPUs (2)");
    assert_screen_lacks(screen, "▾");
}

static void a_deep_stack_folds_to_its_first_levels(void **state)
{
    struct screen *screen = open_sample(state, json_sample, 80, 24);

    screen_keys(screen, "z/bottom<Enter>");
    assert_cursor_on(screen, "▴ fewer");
    screen_keys(screen, "<Space>");
    assert_cursor_on(screen, "▸ 4 more");
    assert_screen_lacks(screen, "bottom");
    screen_keys(screen, "<Space>");
    assert_screen_contains(screen, "bottom");
}

static void a_counter_unfolds_to_a_taller_chart(void **state)
{
    struct screen *screen = open_sample(state, json_sample, 80, 24);

    screen_keys(screen, "z&heap<Enter>G<Space>");
    assert_screen_matches(screen, "viewer/screens/counter.txt");
}

static void tasks_sort_by_time_name_or_id(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 30);

    assert_true(line_of(screen, "▾ ui 10   ") < line_of(screen, "disk 11"));
    screen_keys(screen, "zo");
    assert_screen_contains(screen, "Sorted by name");
    assert_true(line_of(screen, "disk 11") < line_of(screen, "▏frame"));
    screen_keys(screen, "o");
    assert_true(line_of(screen, "batch 5") < line_of(screen, "▏frame"));
    assert_true(line_of(screen, "▏frame") < line_of(screen, "disk 11"));
    screen_keys(screen, "o");
    assert_screen_contains(screen, "Sorted by CPU time");
}

static void processes_nest_under_their_parents(void **state)
{
    struct screen *screen = open_sample(state, NULL, 120, 200);
    int flat = 0;
    int nested = 0;

    assert_true(screen_find(screen, "frameapp 152", &flat, NULL));
    screen_keys(screen, "T");
    assert_true(screen_find(screen, "frameapp 152", &nested, NULL));
    assert_true(nested > flat);
    screen_keys(screen, "T");
    assert_true(screen_find(screen, "frameapp 152", &nested, NULL));
    assert_int_equal(nested, flat);
}

static void processes_that_are_each_others_parents_are_still_shown(void **state)
{
    struct trace *trace = trace_new();

    trace->process.rows = 3;
    for (uint32_t upid = 1; upid < 3; upid++) {
        column_set(&trace->process.pid, upid, 40 + upid);
        column_set(&trace->process.parent_upid, upid, 3 - upid);
    }
    trace_freeze(trace);
    *state = screen_open(trace, 80, 24);
    screen_keys(*state, "T");
    assert_screen_contains(*state, "process 41");
    assert_screen_contains(*state, "process 42");
}

static void the_filter_narrows_as_it_is_typed(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys(screen, "z&kwork");
    assert_screen_contains(screen, "kworker/0:1");
    assert_screen_lacks(screen, "CPUs (2)");
    screen_keys(screen, "<Esc>");
    assert_screen_contains(screen, "▸ kernel threads");
    screen_keys(screen, "&zebra<Enter>pE.<Space>");
    assert_screen_contains(screen, "only zebra");
    assert_cursor_on(screen, "nothing to show");
    screen_keys(screen, "<Esc>&batch<Enter>/frame<Enter>");
    assert_screen_lacks(screen, "only batch");
    assert_cursor_on(screen, "frame");
}

static void pinned_rows_stay_while_the_rest_scroll(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 12);

    screen_keys(screen, "zjjpG");
    assert_int_equal(line_of(screen, "• cpu 1"), 3);
    assert_screen_lacks(screen, "CPUs (2)");
    screen_keys(screen, "<PgUp><PgUp><PgUp>");
    assert_cursor_on(screen, "• cpu 1");
    screen_keys(screen, "p");
    assert_screen_lacks(screen, "•");
    assert_cursor_on(screen, "cpu 1");
    screen_keys(screen, "<PgDn><PgDn>");
    assert_cursor_on(screen, "idle");
}

static void a_result_becomes_a_row_with_links(void **state)
{
#define SPAN(start_us, dur, name, slice)                                                                  \
    {DATUM_INTEGER, .integer = 100000000000 + (start_us)*INT64_C(1000)}, {DATUM_INTEGER, .integer = dur}, \
        {DATUM_TEXT, sizeof(name) - 1, .text = name},                                                     \
    {                                                                                                     \
        DATUM_INTEGER, .integer = slice                                                                   \
    }
    struct rows rows = {4, 4, (const char *const[]){"ts", "dur", "name", "slice_id"},
                        (const struct datum[]){SPAN(6000, -1, "open", 999),
                                               SPAN(2000, 2000000, "inner", 1),
                                               SPAN(1000, 4000000, "outer", 0),
                                               {0},
                                               {0},
                                               {0},
                                               {0}}};
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    app_add_row(screen_app(screen), "mine", &rows);
    screen_keys(screen, "");
    assert_screen_contains(screen, "Pinned 3 of 4 rows");
    assert_int_equal(line_of(screen, "▏outer"), line_of(screen, "▏open"));
    assert_int_equal(line_of(screen, "▏outer") + 1, line_of(screen, "▏inner"));
    screen_keys(screen, "gjt3ms<Enter><Enter>");
    assert_selected(screen, LINK_SLICE, 1500, 4000);
    screen_keys(screen, "gt8ms<Enter><Enter>");
    assert_screen_contains(screen, "The trace has nothing with that id");

    rows.count = 1;
    app_add_row(screen_app(screen), "mine", &rows);
    screen_keys(screen, "0");
    assert_screen_lacks(screen, "outer");
    screen_keys(screen, "gp");
    assert_screen_lacks(screen, "mine");
}

static void a_trace_with_nothing_in_it_says_so(void **state)
{
    struct trace *trace = trace_new();

    trace_freeze(trace);
    *state = screen_open(trace, 80, 24);
    screen_keys(*state, "wdl.fmvl<Esc>/x<Enter>");
    assert_screen_contains(*state, "nothing to show");
}

static void folded_memory_draws_the_resident_size(void **state)
{
    struct screen *screen = open_sample(state,
                                        "app-1 [000] 1.000000: tracing_mark_write: B|1|work\n"
                                        "app-1 [000] 1.000000: tracing_mark_write: C|1|mem.anon|5\n"
                                        "app-1 [000] 1.000000: tracing_mark_write: C|1|mem.rss|70\n"
                                        "app-1 [000] 1.000050: tracing_mark_write: C|1|mem.rss|90\n"
                                        "app-1 [000] 1.000100: tracing_mark_write: E|1\n",
                                        100, 30);
    const char *const line = screen_line(screen, line_of(screen, "memory (2)"));

    assert_contains(line, "▁70▁");
    assert_contains(line, "▇90▇");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCREEN_TEST(rows_fold_one_by_one_or_all_at_once),
        SCREEN_TEST(a_deep_stack_folds_to_its_first_levels),
        SCREEN_TEST(a_counter_unfolds_to_a_taller_chart),
        SCREEN_TEST(folded_memory_draws_the_resident_size),
        SCREEN_TEST(tasks_sort_by_time_name_or_id),
        SCREEN_TEST(processes_nest_under_their_parents),
        SCREEN_TEST(processes_that_are_each_others_parents_are_still_shown),
        SCREEN_TEST(the_filter_narrows_as_it_is_typed),
        SCREEN_TEST(pinned_rows_stay_while_the_rest_scroll),
        SCREEN_TEST(a_result_becomes_a_row_with_links),
        SCREEN_TEST(a_trace_with_nothing_in_it_says_so),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
