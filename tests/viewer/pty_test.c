/* What only a real terminal shows. */
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/viewer/pty.h"

#define VIEWER "exec \"$TRACETTY\" examples/lock-stall.pftrace"
#define LEAVE_SCREEN "\033[?1049l"
#define MOUSE_OFF "\033[?1000l"

static int new_pty(void **state)
{
    *state = memory_zeroed(1, sizeof(struct pty));
    return 0;
}

/* Only a program that ends by itself is checked for leaks. Ctrl-C cancels, then warns, then quits. */
static void quit_any_running(struct pty *pty)
{
    if (pty->program > 0) {
        pty_type(pty, "\003\003\003");
        assert_int_equal(pty_status(pty), 0);
    }
}

static int free_pty(void **state)
{
    quit_any_running(*state);
    pty_end(*state);
    free(*state);
    return 0;
}

static const char *start(struct pty *pty, const char *line)
{
    quit_any_running(pty);
    pty_start(pty, line, 120, 40);
    return pty_frame(pty);
}

static void assert_given_back(struct pty *pty)
{
    pty_expect(pty, LEAVE_SCREEN);
    pty_expect(pty, MOUSE_OFF);
    assert_true(pty_is_restored(pty));
}

/* Curses sends only what changed, so the text is looked for in a frame that is painted whole. */
static void assert_keys_show(struct pty *pty, const char *keys, const char *text)
{
    char *with_repaint = memory_printf("%s\014", keys);

    pty_type(pty, with_repaint);
    free(with_repaint);
    pty_expect(pty, text);
}

static void a_search_and_a_query_then_quit(void **state)
{
    assert_contains(start(*state, VIEWER), "lock-stall.pftrace");
    assert_false(pty_is_restored(*state));
    assert_keys_show(*state, "/load state\r", "Slice: load state");
    assert_keys_show(*state, ":select 'row' || 'sy'\r", "rowsy");
    pty_type(*state, "\003\003");
    assert_int_equal(pty_status(*state), 0);
    assert_given_back(*state);
}

static void keys_typed_while_it_loads_are_not_lost(void **state)
{
    pty_start(*state, "read -r start; " VIEWER, 120, 40);
    pty_type(*state, "\r:select 'row' || 'sy'\r");
    pty_expect(*state, "rowsy");
}

static void keys_come_from_the_terminal_when_the_trace_is_piped(void **state)
{
    assert_contains(start(*state, "cat examples/lock-stall.pftrace | \"$TRACETTY\" -"), "standard input");
    pty_type(*state, "q");
    assert_int_equal(pty_status(*state), 0);
    assert_given_back(*state);
}

static void the_screen_follows_the_window_whatever_the_environment_says(void **state)
{
    start(*state, "LINES=40 COLUMNS=120 " VIEWER);
    pty_resize(*state, 30, 8);
    pty_expect(*state, "too small");
    pty_resize(*state, 250, 60);
    pty_expect(*state, "\033[60");
}

static void any_signal_that_ends_it_gives_the_terminal_back(void **state)
{
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGABRT, SIGSEGV};
    struct pty *pty = *state;

    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        start(pty, "ASAN_OPTIONS=handle_segv=0 TSAN_OPTIONS=handle_segv=0 " VIEWER);
        kill(pty->program, signals[i]);

        const int status = pty_status(pty);

        assert_int_equal(WIFSIGNALED(status) ? WTERMSIG(status) : -1, signals[i]);
        assert_given_back(pty);
    }
}

static void suspending_gives_the_terminal_back_until_it_goes_on(void **state)
{
    struct pty *pty = *state;

    start(pty, VIEWER);
    for (int by_signal = 0; by_signal < 2; by_signal++) {
        pty_type(pty, by_signal ? "" : "\032");
        if (by_signal)
            kill(pty->program, SIGTSTP);
        assert_true(WIFSTOPPED(pty_status(pty)));
        assert_given_back(pty);
        pty_forget(pty);
        kill(pty->program, SIGCONT);
        pty_expect(pty, "whole trace");
        assert_false(pty_is_restored(pty));
    }
    assert_keys_show(pty, "w", " shown");
}

static void a_dropped_connection_ends_it_even_in_a_query(void **state)
{
    start(*state, VIEWER);
    assert_keys_show(*state,
                     ":with recursive n(i) as (select 1 union all select i from n) select count(*) from n\r",
                     "Working");
    pty_hang_up(*state);
    assert_true(WIFSIGNALED(pty_status(*state)));
}

static void an_unknown_terminal_works_and_a_dumb_one_is_refused(void **state)
{
    assert_contains(start(*state, "TERM=no-such-terminal " VIEWER), "\033[38;5;");
    assert_keys_show(*state, "\033[B\033OB", "CPU 1");
    quit_any_running(*state);
    pty_start(*state, "TERM=dumb " VIEWER, 80, 24);
    pty_expect(*state, "cannot move its cursor");
    assert_int_equal(WEXITSTATUS(pty_status(*state)), 1);
}

static bool is_ascii(const char *text)
{
    while (*text != '\0' && (uint8_t)*text < 0x80)
        text++;
    return *text == '\0';
}

static void glyphs_and_colours_are_those_that_the_terminal_has(void **state)
{
    assert_contains(start(*state, VIEWER), "解码");
    assert_contains(start(*state, "LANG=xx_YY.UTF-8 " VIEWER), "解码");
    assert_true(is_ascii(start(*state, "LANG=C " VIEWER)));
    assert_true(is_ascii(start(*state, VIEWER " --ascii")));
    assert_null(strstr(start(*state, VIEWER " --no-mouse"), "\033[?1000h"));

    const char *output = start(*state, "TERM=screen " VIEWER);

    assert_contains(output, "\033[32m");
    assert_null(strstr(output, "38;5;"));
    output = start(*state, "NO_COLOR=1 " VIEWER);
    assert_contains(output, ";7m");
    assert_null(strstr(output, "38;5;"));
}

static void escape_sequences_in_a_trace_never_reach_the_terminal(void **state)
{
    const char *const path = scratch_write(
        "names.json",
        BYTES_LITERAL("[{\"ph\":\"X\",\"ts\":0,\"dur\":9,\"name\":\"a\\u001b]0;b\\u0007\\u009b1m\"}]"));
    char *line = memory_printf("exec \"$TRACETTY\" %s", path);

    assert_contains(start(*state, line), "a␛]0;b␇�1m");
    free(line);
}

static void the_mouse_pastes_and_the_clipboard_are_spoken(void **state)
{
    start(*state, "TERM=tmux-256color " VIEWER);
    assert_keys_show(*state, "\033[<0;8;6M\033[<0;8;6m", "CPU 1");
    assert_keys_show(*state, "\033[M \050\047\033[M#\050\047", "CPU 2");
    assert_keys_show(*state, "\033[<64;60;6M", " shown");
    /* A pasted q does not quit, and neither does the end of a sequence that means nothing. */
    assert_keys_show(*state, "\033[200~q\033[201~\033[1;9q/解码\r", "Thread: 解码");
    pty_type(*state, "c");
    pty_expect(*state, "\033]52;c;VGhyZWFkOiDop6PnoIE");
}

static size_t bytes_for(struct pty *pty, char key)
{
    pty_type(pty, (const char[]){key, '\0'});
    return strlen(pty_frame(pty));
}

static void a_key_sends_little(void **state)
{
    size_t zooms = 0;
    size_t zoom_bytes = 0;

    start(*state, VIEWER);
    for (const char *key = "wwwwwwwwwwssssssssss"; *key; key++, zooms++) {
        zoom_bytes += bytes_for(*state, *key);
        for (const char *move = *key == 'w' ? "jlljh" : "khk"; *move; move++)
            assert_in_range(bytes_for(*state, *move), 1, 2047);
    }
    assert_in_range(zoom_bytes / zooms, 1, 12 * 1024 - 1);
}

static void held_keys_make_one_frame(void **state)
{
    start(*state, VIEWER);
    pty_type(*state, "jjjjjjjjjjjjjjjjjjjjjjjjjjjjjjjjjjjjjjjj?");

    const char *const output = pty_expect(*state, "Zoom in at");

    assert_null(strstr(strstr(output, "\033[?2026h") + 1, "\033[?2026h"));
}

static void idle_it_draws_nothing(void **state)
{
    struct pty *pty = *state;

    start(pty, VIEWER);
    pty_forget(pty);
    assert_true(pty_stays_quiet(pty));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_and_a_query_then_quit),
        cmocka_unit_test(keys_typed_while_it_loads_are_not_lost),
        cmocka_unit_test(keys_come_from_the_terminal_when_the_trace_is_piped),
        cmocka_unit_test(the_screen_follows_the_window_whatever_the_environment_says),
        cmocka_unit_test(any_signal_that_ends_it_gives_the_terminal_back),
        cmocka_unit_test(suspending_gives_the_terminal_back_until_it_goes_on),
        cmocka_unit_test(a_dropped_connection_ends_it_even_in_a_query),
        cmocka_unit_test(an_unknown_terminal_works_and_a_dumb_one_is_refused),
        cmocka_unit_test(glyphs_and_colours_are_those_that_the_terminal_has),
        cmocka_unit_test(escape_sequences_in_a_trace_never_reach_the_terminal),
        cmocka_unit_test(the_mouse_pastes_and_the_clipboard_are_spoken),
        cmocka_unit_test(a_key_sends_little),
        cmocka_unit_test(held_keys_make_one_frame),
        cmocka_unit_test(idle_it_draws_nothing),
    };

    return cmocka_run_group_tests(tests, new_pty, free_pty);
}
