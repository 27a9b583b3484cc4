/* What the tests of the Overview and of the panes share. */
#pragma once

#include "tests/support/test.h"
#include "tests/viewer/screen.h"

static inline void click_on(struct screen *screen, const char *text)
{
    int x = 0;
    int y = 0;

    assert_screen_contains(screen, text);
    screen_find(screen, text, &x, &y);
    screen_mouse(screen, KEYCODE_CLICK, x, y);
    screen_mouse(screen, KEYCODE_RELEASE, x, y);
}

static inline int open_example(void **state)
{
    *state = screen_open_example(80, 24);
    return 0;
}

static inline int close_example(void **state)
{
    screen_close(*state);
    return 0;
}

#define ON_EXAMPLE(test) cmocka_unit_test_setup_teardown(test, open_example, close_example)
