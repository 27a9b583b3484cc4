#include <unistd.h>

#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/viewer/screen.h"

#define ENDLESS "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i < 0"

static struct screen *open_small_trace(void)
{
    return screen_open_text(
        "[{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":7,\"tid\":8,\"args\":{\"name\":\"io\"}},"
        "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":7,\"args\":{\"name\":\"server\"}},"
        "{\"ph\":\"X\",\"name\":\"read\",\"pid\":7,\"tid\":8,\"ts\":1000,\"dur\":2500},"
        "{\"ph\":\"X\",\"name\":\"=write\",\"pid\":7,\"tid\":8,\"ts\":5000,\"dur\":4000}]",
        80, 24);
}

static int open_sql(void **state)
{
    *state = open_small_trace();
    char *history = memory_printf("%s/tracetty/sql_history", getenv("XDG_STATE_HOME"));

    unlink(history);
    free(history);
    screen_keys(*state, "4");
    return 0;
}

static int close_sql(void **state)
{
    screen_close(*state);
    return 0;
}

#define SCREEN_TEST(name) cmocka_unit_test_setup_teardown(name, open_sql, close_sql)
#define assert_editor_holds(screen, text) assert_string_equal(screen_line(screen, 1), " sql> " text)

static void a_query_shows_its_rows_with_names_beside_ids(void **state)
{
    screen_keys(*state, "<Enter>SELECT s.name, utid, upid AS owner_upid, NULL AS missing FROM slice s"
                        " JOIN thread_track t ON t.id = track_id JOIN thread USING (utid)<Enter>");
    assert_contains(screen_line(*state, 2), "JOIN thread USING (utid)");
    assert_screen_contains(*state, "2 rows in");
    assert_string_equal(screen_line(*state, 5), " read    (io 8) 2  (server 7) 1  NULL");
    screen_keys(*state, "ll");
    assert_screen_contains(*state, "owner_upid 1: server 7");
}

static void the_selected_cell_is_explained(void **state)
{
    screen_keys(*state, "SELECT ts, dur, printf('%.90c', 'x') || 'end' AS long FROM slice<Enter>j");
    assert_screen_contains(*state, "ts: 0.004000000 s into the trace");
    screen_keys(*state, "l");
    assert_screen_contains(*state, "dur: 4 ms");
    assert_screen_lacks(*state, "xend");
    screen_keys(*state, "l");
    assert_screen_contains(*state, "xend");
}

static void a_query_may_have_several_lines_and_statements(void **state)
{
    screen_keys(*state,
                "CREATE TABLE t AS<Alt-Enter>SELECT 6 AS n; -- six<Ctrl-J>SELECT n * 7 FROM t<Up><Up>");
    assert_editor_holds(*state, "CREATE TABLE t AS");
    screen_keys(*state, "<Enter>");
    assert_screen_contains(*state, "1 row in");
    assert_screen_contains(*state, "42");
    screen_keys(*state, ":DROP TABLE t<Enter>");
    assert_screen_contains(*state, "Done in");
}

static void a_long_query_scrolls(void **state)
{
    screen_paste(*state, "SELECT 'first',\n1,\n1,\n1,\n1,\n1,\n1,\n1,\n1,\n1,\n1,\n1,\n'last'");
    assert_screen_contains(*state, "'last'");
    assert_screen_lacks(*state, "'first'");
    screen_keys(*state, "<Esc>");
    assert_editor_holds(*state, "SELECT 'first',");
}

static void an_error_puts_the_caret_on_its_place(void **state)
{
    screen_keys(*state, "SELECT 1; SELECT ame FROM slice<Enter>");
    assert_screen_contains(*state, "no such column: ame");
    screen_keys(*state, "n<Enter>");
    assert_screen_contains(*state, "=write");
}

static void a_running_query_can_be_cancelled(void **state)
{
    static const char *const keys[] = {"<Esc>", "<Ctrl-C>"};

    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        screen_keys(*state, ":" ENDLESS);
        screen_keys_no_wait(*state, "<Enter>");
        screen_keys_no_wait(*state, keys[i]);
        screen_keys(*state, "");
        assert_screen_contains(*state, "Cancelled after 0 rows");
        assert_false(screen_has_quit(*state));
    }
    screen_keys(*state, ":SELECT 6 * 7<Enter>");
    assert_screen_contains(*state, "42");
}

static void history_is_recalled_and_searched(void **state)
{
    screen_keys(*state, "SELECT 'apple'<Enter>:SELECT 'pear'<Enter>:draft<Up>");
    assert_editor_holds(*state, "SELECT 'pear'");
    screen_keys(*state, "<Ctrl-P><Up>");
    assert_editor_holds(*state, "SELECT 'apple'");
    assert_screen_contains(*state, "There is no earlier query");
    screen_keys(*state, "<Down><Ctrl-N>");
    assert_editor_holds(*state, "draft");
    screen_keys(*state, "<Ctrl-U>APP<Ctrl-R>");
    assert_editor_holds(*state, "SELECT 'apple'");

    struct screen *later = open_small_trace();

    screen_keys(later, ":<Up>");
    assert_editor_holds(later, "SELECT 'pear'");
    screen_close(later);
}

static void completion_follows_the_context(void **state)
{
    screen_keys(*state,
                "SEL<Tab> trace_du<Tab>) FROM thread_st<Tab> AS s, slice WHERE s.waker_u<Tab> AND dep<Tab>");
    assert_editor_holds(*state, "SELECT trace_dur() FROM thread_state AS s, slice WHERE s.waker_utid AND");
    assert_string_equal(screen_line(*state, 2), "      depth");
    assert_screen_contains(*state, "depth: How many slices enclose it");
    screen_keys(*state, " s.dep<Tab>");
    assert_screen_contains(*state, "No table, column or function starts like that");
}

static void several_completions_open_a_list(void **state)
{
    screen_keys(*state, "SELECT * FROM thread_state WHERE wak<Tab>");
    assert_editor_holds(*state, "SELECT * FROM thread_state WHERE waker_");
    assert_contains(screen_line(*state, 3), "The waker's own state");
    screen_keys(*state, "<Tab><Down>");
    assert_editor_holds(*state, "SELECT * FROM thread_state WHERE waker_id");
    screen_keys(*state, "<Shift-Tab><Enter>");
    assert_editor_holds(*state, "SELECT * FROM thread_state WHERE waker_utid");
    assert_screen_contains(*state, "Enter run");
}

static void the_users_own_tables_are_completed(void **state)
{
    screen_keys(*state, "CREATE TABLE zebra(stripes)<Enter>:SELECT 1 FROM zeb<Tab> WHERE strip<Tab>");
    assert_editor_holds(*state, "SELECT 1 FROM zebra WHERE stripes");
}

static void the_browser_finds_and_describes_tables(void **state)
{
    screen_keys(*state, "<Ctrl-T>/blocked_function<Enter>");
    assert_screen_contains(*state, "Tables and functions with \"blocked_function\"");
    screen_keys(*state, "/no such thing<Enter>");
    assert_screen_contains(*state, "No table, column or function matches");
    screen_keys(*state, "<Esc>/thread_state<Enter>");
    assert_screen_contains(*state, "What each thread was doing");
    screen_resize(*state, 80, 14);
    assert_screen_lacks(*state, "irq_context");
    screen_keys(*state, "lG");
    assert_screen_contains(*state, "irq_context");
    screen_keys(*state, "h<Enter>");
    assert_editor_holds(*state, "SELECT * FROM thread_state LIMIT 1000");
    assert_screen_contains(*state, "0 rows in");
    screen_keys(*state, "t/extract_arg<Enter><Enter>");
    assert_contains(screen_line(*state, 1), "SELECT extract_arg(arg_set_id, ");
    screen_keys(*state, "<Esc>t");
    assert_screen_contains(*state, "0 rows in");
}

static void the_browser_shows_the_table_that_is_typed(void **state)
{
    screen_keys(*state, "SELECT * FROM sched JOIN no_such_table WHERE ");
    assert_screen_contains(*state, "What ran on each CPU");
}

static void the_focus_moves_between_editor_and_rows(void **state)
{
    static const char *const ways_there_and_back[] = {"e<Esc>", "i<Shift-Tab>", "<Tab><Down>",
                                                      "<Shift-Tab> <Tab>"};

    screen_keys(*state, "SELECT 1<Enter>");
    for (size_t i = 0; i < COUNT_OF(ways_there_and_back); i++) {
        screen_keys(*state, ways_there_and_back[i]);
        assert_screen_contains(*state, "e edit");
    }
    screen_keys(*state, "e+ 1");
    assert_editor_holds(*state, "SELECT 1 + 1");
}

static void enter_goes_to_the_rows_place(void **state)
{
    const struct selection *selection = app_selection(screen_app(*state));

    screen_keys(*state, "SELECT id, name FROM slice<Enter>j<Enter>");
    assert_int_equal(selection->item.kind, LINK_SLICE);
    assert_int_equal(selection->item.id, 1);
    screen_keys(*state, "<Backspace>");
    assert_screen_contains(*state, "2 rows in");
    screen_keys(*state, ":SELECT 1 AS id, 4000000 AS ts<Enter><Enter>");
    assert_int_equal(selection->cursor, 4000000);
    screen_keys(*state, ":SELECT utid FROM thread WHERE tid = 8<Enter><Enter>");
    assert_int_equal(selection->item.kind, LINK_THREAD);
    screen_keys(*state, ":SELECT 1<Enter><Enter>");
    assert_screen_contains(*state, "a row needs ts, slice_id");
}

static void rows_become_a_timeline_row(void **state)
{
    screen_keys(*state, "SELECT 1<Enter>p");
    assert_screen_contains(*state, "needs a column called ts");
    screen_keys(*state, ":SELECT ts, dur, upper(name) AS name FROM slice<Enter>p<Enter>");
    assert_screen_contains(*state, "query 1");
    assert_screen_contains(*state, "READ");
}

static void save_as(struct screen *screen, const char *name, const char *expected)
{
    char *keys = memory_printf(">~/%s<Enter>", name);

    screen_keys(screen, keys);
    struct buffer saved = test_read_file(scratch_path(name));

    assert_string_equal(buffer_text(&saved), expected);
    buffer_free(&saved);
    free(keys);
}

static void rows_are_saved_in_their_order_and_replace_nothing(void **state)
{
    setenv("HOME", scratch_path(""), 1);
    screen_keys(*state, "SELECT dur, name, 0.5 AS r, NULL AS n FROM slice<Enter>o");
    save_as(*state, "rows.csv", "dur,name,r,n\n4000000,'=write,0.5,\n2500000,read,0.5,\n");
    assert_screen_contains(*state, "Saved 2 rows");
    screen_keys(*state, ":SELECT 'a' AS t<Enter>");
    save_as(*state, "rows.jsonl", "{\"t\":\"a\"}\n");
    screen_keys(*state, ":SELECT 'b' AS t<Enter>");
    save_as(*state, "rows.jsonl", "{\"t\":\"a\"}\n");
    assert_screen_contains(*state, "Not saved");
}

static void the_mouse_picks_a_pane_and_follows_a_row(void **state)
{
    int x = 0;
    int y = 0;

    screen_keys(*state, "<Ctrl-T>/sched<Enter>");
    screen_mouse(*state, KEYCODE_CLICK, 2, 3);
    assert_editor_holds(*state, "SELECT * FROM sched LIMIT 1000");
    screen_mouse(*state, KEYCODE_CLICK, 70, 1);
    screen_keys(*state, "<Ctrl-U>SELECT slice_id, name FROM slice<Enter>");
    assert_true(screen_find(*state, "=write", &x, &y));
    screen_mouse(*state, KEYCODE_WHEEL_DOWN, x, y);
    screen_mouse(*state, KEYCODE_CLICK, x, y);
    assert_int_equal(app_selection(screen_app(*state))->item.id, 1);
    assert_screen_lacks(*state, "sql>");
}

static void a_click_moves_the_caret(void **state)
{
    int x = 0;
    int y = 0;

    screen_keys(*state, "SELECT '解码', 2<Alt-Enter>FROM slice");
    assert_true(screen_find(*state, ", 2", &x, &y));
    screen_mouse(*state, KEYCODE_CLICK, x, y);
    screen_keys(*state, " AS a");
    screen_mouse(*state, KEYCODE_CLICK, 70, y);
    screen_keys(*state, "3");
    screen_mouse(*state, KEYCODE_CLICK, 0, y + 1);
    screen_keys(*state, "/**/");
    assert_contains(screen_text(*state), "' AS a, 23\n      /**/FROM slice");
}

static void a_panes_own_sql_opens_and_runs(void **state)
{
    screen_keys(*state, "my draft<Alt-3>Q");
    assert_screen_contains(*state, "events_around(");
    screen_keys(*state, "<Enter>");
    assert_screen_contains(*state, "2 rows in");
    screen_keys(*state, ":draft<Ctrl-R>");
    assert_editor_holds(*state, "my draft");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCREEN_TEST(a_query_shows_its_rows_with_names_beside_ids),
        SCREEN_TEST(the_selected_cell_is_explained),
        SCREEN_TEST(a_query_may_have_several_lines_and_statements),
        SCREEN_TEST(a_long_query_scrolls),
        SCREEN_TEST(an_error_puts_the_caret_on_its_place),
        SCREEN_TEST(a_running_query_can_be_cancelled),
        SCREEN_TEST(history_is_recalled_and_searched),
        SCREEN_TEST(completion_follows_the_context),
        SCREEN_TEST(several_completions_open_a_list),
        SCREEN_TEST(the_users_own_tables_are_completed),
        SCREEN_TEST(the_browser_finds_and_describes_tables),
        SCREEN_TEST(the_browser_shows_the_table_that_is_typed),
        SCREEN_TEST(the_focus_moves_between_editor_and_rows),
        SCREEN_TEST(enter_goes_to_the_rows_place),
        SCREEN_TEST(rows_become_a_timeline_row),
        SCREEN_TEST(rows_are_saved_in_their_order_and_replace_nothing),
        SCREEN_TEST(the_mouse_picks_a_pane_and_follows_a_row),
        SCREEN_TEST(a_click_moves_the_caret),
        SCREEN_TEST(a_panes_own_sql_opens_and_runs),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
