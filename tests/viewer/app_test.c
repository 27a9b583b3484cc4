/* What surrounds the screens: keys, help, panes, copying, and statements that take long. */
#include "tests/support/scratch.h"
#include "tests/viewer/samples.h"
#include "tui/app/manual.h"
#include "tui/app/session.h"
#include "tui/commands/view/views.h"

#define ENDLESS "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"

static void check_action(const struct action_table *table, size_t index)
{
    const struct action *action = &table->actions[index];
    struct key key;

    assert_true(action->keys[0] && action->help && !action->run != !action->run_with);
    for (size_t i = 0; i < ACTION_MAX_KEYS && action->keys[i]; i++) {
        if (!key_named(text_of(action->keys[i]), &key))
            fail_msg("%s: no key is called %s", table->title, action->keys[i]);
        for (const struct action *other = table->actions; other < action; other++) {
            for (size_t j = 0; j < ACTION_MAX_KEYS && other->keys[j] && !other->applies; j++)
                assert_string_not_equal(other->keys[j], action->keys[i]);
        }
    }
}

static void every_key_exists_and_is_bound_once_in_its_table(void **state)
{
    const struct action_table *table = NULL;

    (void)state;
    for (size_t i = 0; (table = key_table_at(all_views, i)); i++) {
        for (size_t j = 0; j < table->count; j++)
            check_action(table, j);
    }
}

static char *written_by(void (*write)(FILE *, const struct view_ops *const *))
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    write(out, all_views);
    fclose(out);
    return text;
}

static void the_manual_lists_the_keys_that_are_bound(void **state)
{
    char *markdown = written_by(keys_write_markdown);
    char *man = written_by(keys_write_man);

    (void)state;
    expect_file(markdown, "docs/keys.md", __FILE__, __LINE__);
    assert_contains(man, ".TP\n\\fBs\\fR, \\fB\\-\\fR\n\\&Zoom out.\n");
    free(markdown);
    free(man);
}

static void help_starts_with_the_keys_at_hand_and_scrolls(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    assert_screen_contains(screen, "Space fold");
    screen_keys(screen, "jl");
    assert_string_equal(screen_line(screen, 23),
                        " w/s zoom  a/d pan  y why  ,/. step  f fit  / search  : SQL  ? help  q quit");
    screen_keys(screen, "?");
    assert_screen_contains(screen, "w + =              Zoom in at the cursor");
    screen_keys(screen, "<Space>");
    assert_screen_lacks(screen, "Zoom in at the cursor");
    screen_keys(screen, "G");
    assert_screen_contains(screen, "Close the help");
    screen_keys(screen, "q");
    assert_screen_contains(screen, "whole trace");
    assert_false(screen_has_quit(screen));
    screen_keys(screen, "<Ctrl-L><Ctrl-Z>q");
    assert_true(screen_has_quit(screen));
}

static bool shows_tab(struct screen *screen, const char *title)
{
    int x = 0;

    assert_true(screen_find(screen, title, &x, NULL));
    return canvas_cell(screen_canvas(screen), x, 0)->style.background == COLOUR_SELECTED;
}

static void digits_and_tabs_switch_screens(void **state)
{
    static const char *const tabs[] = {"2 Overview", "3 Events", "4 SQL", "1 Timeline"};
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    for (size_t i = 0; i < COUNT_OF(tabs); i++) {
        assert_false(shows_tab(screen, tabs[i]));
        screen_press(screen, (struct key){.code = (uint8_t)tabs[i][0]});
        assert_true(shows_tab(screen, tabs[i]));
    }
    screen_mouse(screen, KEYCODE_CLICK, 66, 0);
    assert_true(shows_tab(screen, "3 Events"));
}

static void the_pane_takes_the_focus_resizes_and_hides(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys(screen, "/load<Enter>");

    const int divider = line_of(screen, "Slice: load");

    screen_keys(screen, "<Tab>k");
    assert_selected(screen, LINK_SLICE, 1500, 4000);
    screen_keys(screen, "))(");
    assert_int_equal(line_of(screen, "Slice: load"), divider - 2);
    screen_mouse(screen, KEYCODE_CLICK, 40, divider - 2);
    screen_mouse(screen, KEYCODE_DRAG, 40, 9);
    screen_mouse(screen, KEYCODE_RELEASE, 40, 9);
    assert_int_equal(line_of(screen, "Slice: load"), 9);
    screen_keys(screen, "<Tab>k");
    assert_selected(screen, LINK_SLICE, 1000, 5000);
    screen_keys(screen, "z");
    assert_screen_lacks(screen, "Slice: frame");
    screen_keys(screen, "<Enter>");
    assert_screen_contains(screen, "Slice: frame");
}

static void why_gives_way_to_the_next_selection_and_comes_back(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys(screen, "/load<Enter>y");
    assert_screen_contains(screen, "─ Why");
    screen_keys(screen, "<Tab>k");
    assert_screen_contains(screen, "Slice: frame");
    screen_keys(screen, "<Backspace>");
    assert_screen_contains(screen, "─ Why");
    screen_keys(screen, "<Esc>");
    assert_screen_contains(screen, "Slice: load");
}

static void a_pane_opens_its_own_sql_ready_to_run(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 120, 40);

    screen_keys(screen, "/load<Enter>Q");
    assert_screen_contains(screen, "FROM timeline_cells('slice', ");
    screen_keys(screen, "<Enter>");
    assert_screen_contains(screen, "4000000");
}

static void copied_text_is_clean_and_can_go_to_a_file(void **state)
{
    struct screen *screen = open_sample(state, json_sample, 200, 24);
    const char *const path = scratch_path("copied.txt");

    screen_keys(screen, "/cafe<Enter>c");
    assert_contains(screen_clipboard(screen), "cafe\u0301␛]0;x␇");
    for (int round = 0; round < 2; round++) {
        screen_keys(screen, "C");
        screen_paste(screen, path);
        screen_keys(screen, "<Enter>");
        assert_screen_contains(screen, round == 0 ? "Saved to" : "File exists");
    }

    struct buffer saved = test_read_file(path);

    assert_string_equal(buffer_text(&saved), screen_clipboard(screen));
    buffer_free(&saved);
}

static void pasted_text_is_never_a_command(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_paste(screen, "wq\n");
    assert_false(screen_has_quit(screen));
    assert_screen_contains(screen, "whole trace");
}

static void keys_typed_ahead_act_in_order(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);

    screen_keys_no_wait(screen, "/load<Ctrl-J>[[");
    screen_keys(screen, "");
    assert_cursor_on(screen, "kworker/0:1");
    /* Esc and the key after it, which arrived together. */
    screen_keys(screen, "/x<Alt-g>");
    assert_cursor_on(screen, "CPUs");
}

static void a_warning_is_shown_at_once_and_counted(void **state)
{
    struct screen *screen =
        open_sample(state, "[{'ph':'X','ts':1,'dur':5,'name':'a'},{'ph':'X','ts':", 120, 24);

    assert_contains(screen_line(screen, 0), "1 warning ");
    assert_contains(screen_line(screen, 23), "(2 tells more)");
}

static void a_slow_statement_holds_up_nothing_and_can_be_cancelled(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);
    struct query *query = query_new(screen_app(screen), LANE_USER);

    query_ask(query, ENDLESS, NULL, 0);
    screen_keys_no_wait(screen, "w");
    assert_screen_contains(screen, "5 ms shown");
    for (int wakes = 0; wakes < 10 && !screen_find(screen, "Working… ", NULL, NULL); wakes++) {
        app_sleep(screen_app(screen));
        screen_keys_no_wait(screen, "");
    }
    assert_screen_contains(screen, "Working… ");
    screen_keys_no_wait(screen, "<Ctrl-C>");
    assert_int_equal(query_state(query), QUERY_CANCELLED);
    assert_false(screen_has_quit(screen));

    query_ask(query, "SELECT 1; CREATE TABLE t(a); SELECT x'00', 2.5", NULL, 0);
    assert_true(rows_real(query_wait(query), 0, 1) == 2.5);
    query_ask(query, "SELECT 1; SELECT nonsense", NULL, 0);
    query_wait(query);
    assert_int_equal(query_error(query)->offset, 17);
    screen_keys(screen, "<Ctrl-C>");
    assert_true(screen_has_quit(screen));
}

static void escape_ends_a_wait(void **state)
{
    struct screen *screen = open_sample(state, kernel_sample, 80, 24);
    struct query *query = query_new(screen_app(screen), LANE_PANE);

    query_ask(query, "SELECT 1", NULL, 0);
    assert_int_equal(query_wait(query)->count, 1);
    query_ask(query, ENDLESS, NULL, 0);
    screen_type_ahead(screen, "w<Esc>");
    assert_int_equal(query_wait(query)->count, 0);
    screen_keys(screen, "");
    assert_screen_contains(screen, "Cancelled");
    assert_screen_contains(screen, "whole trace");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCREEN_TEST(every_key_exists_and_is_bound_once_in_its_table),
        SCREEN_TEST(the_manual_lists_the_keys_that_are_bound),
        SCREEN_TEST(help_starts_with_the_keys_at_hand_and_scrolls),
        SCREEN_TEST(digits_and_tabs_switch_screens),
        SCREEN_TEST(the_pane_takes_the_focus_resizes_and_hides),
        SCREEN_TEST(why_gives_way_to_the_next_selection_and_comes_back),
        SCREEN_TEST(a_pane_opens_its_own_sql_ready_to_run),
        SCREEN_TEST(copied_text_is_clean_and_can_go_to_a_file),
        SCREEN_TEST(pasted_text_is_never_a_command),
        SCREEN_TEST(keys_typed_ahead_act_in_order),
        SCREEN_TEST(a_warning_is_shown_at_once_and_counted),
        SCREEN_TEST(a_slow_statement_holds_up_nothing_and_can_be_cancelled),
        SCREEN_TEST(escape_ends_a_wait),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
