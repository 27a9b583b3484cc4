#include <sys/stat.h>

#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tui/screens/sql/history.h"

static void entries_survive_exactly_and_privately(void **state)
{
    const char *const awkward = "SELECT '\\n',\n  'é\\'";
    struct history history;
    struct stat status;

    (void)state;
    setenv("XDG_STATE_HOME", "relative paths do not count", 1);
    setenv("HOME", scratch_path("home"), 1);
    history_open(&history);
    assert_true(history_add(&history, awkward));
    assert_true(history_add(&history, awkward));
    history_close(&history);

    assert_int_equal(stat(scratch_path("home/.local/state/tracetty/sql_history"), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    history_open(&history);
    assert_int_equal(history.entries.count, 1);
    assert_string_equal(history_step(&history, HISTORY_OLDER, ""), awkward);
    history_close(&history);
}

static void a_long_file_is_cut_to_its_newest_entries(void **state)
{
    struct history history;
    struct stat status;

    (void)state;
    setenv("XDG_STATE_HOME", scratch_path("long"), 1);
    history_open(&history);
    for (int i = 0; i < 2000; i++) {
        char *sql = memory_printf("SELECT %d", i);

        history_add(&history, sql);
        free(sql);
    }
    for (int i = 0; i < 2; i++) {
        history_close(&history);
        history_open(&history);
    }
    assert_int_equal(history.entries.count, 1000);
    assert_string_equal(history.entries.items[0], "SELECT 1000");
    assert_int_equal(stat(history.path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    history_close(&history);
}

static void an_entry_that_cannot_be_saved_is_still_recalled(void **state)
{
    struct history history;

    (void)state;
    setenv("XDG_STATE_HOME", scratch_write("a file", BYTES_LITERAL("")), 1);
    history_open(&history);
    assert_false(history_add(&history, "SELECT 1"));
    assert_string_equal(history_step(&history, HISTORY_OLDER, ""), "SELECT 1");
    history_close(&history);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_survive_exactly_and_privately),
        cmocka_unit_test(a_long_file_is_cut_to_its_newest_entries),
        cmocka_unit_test(an_entry_that_cannot_be_saved_is_still_recalled),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
