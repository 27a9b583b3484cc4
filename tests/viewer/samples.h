/* Small traces whose every event is known, and what the timeline's tests share. */
#pragma once

#include "tests/support/test.h"
#include "tests/viewer/screen.h"

/* 10 ms from 100 s. `ui` draws two frames, and in the first it sleeps until `disk` wakes it. */
extern const char kernel_sample[];
/* 100 us from 0, with no scheduling: a stack ten deep, a flow, a counter, and names that need cleaning. */
extern const char json_sample[];

/* Opens a screen, which SCREEN_TEST closes. A NULL sample is the bundled example. Single quotes become
 * double. */
struct screen *open_sample(void **state, const char *sample, int width, int height);
int close_sample(void **state);
#define SCREEN_TEST(test) cmocka_unit_test_teardown(test, close_sample)

const struct selection *selection_of(struct screen *screen);
/* The line that holds `text`, which must be on the screen. */
int line_of(struct screen *screen, const char *text);

/* The times are in microseconds since the start of the trace. */
#define assert_selected(screen, link_kind, start_us, dur_us)                                  \
    do {                                                                                      \
        assert_int_equal(selection_of(screen)->item.kind, link_kind);                         \
        assert_int_equal(selection_of(screen)->item.ts - app_trace_start(screen_app(screen)), \
                         (start_us)*1000);                                                    \
        assert_int_equal(selection_of(screen)->item.dur, (dur_us)*1000);                      \
    } while (0)

/* The label that is highlighted must hold `text`. */
#define assert_cursor_on(screen, text) assert_contains(highlighted_label(screen), text)
const char *highlighted_label(struct screen *screen);
