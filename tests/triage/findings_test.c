/* Findings and shares that depend on the kind of trace, as the screens show them. */
#include "tests/support/run.h"
#include "tests/support/scratch.h"
#include "tests/system/packets.h"
#include "tests/triage/recording.h"
#include "tests/triage/screens.h"

static void add_json_slice(struct buffer *json, const char *name, const char *category, int us, int dur_us)
{
    buffer_printf(json,
                  "%s{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"%s\",\"cat\":\"%s\",\"ts\":%d,\"dur\":%d}",
                  json->size ? "," : "[", name, category, us, dur_us);
}

/* Frees the text. */
static struct screen *open_overview_of(struct buffer *json)
{
    buffer_add_text(json, "]");

    struct screen *screen = screen_open_text(buffer_text(json), 120, 40);
    buffer_free(json);
    screen_keys(screen, "2");
    return screen;
}

#define TRACK_EVENT(ms, track, event) "8:" #ms "000000 10:1 11{11:" #track " " event "}"
#define SLICE(from_ms, to_ms, track, name) \
    TRACK_EVENT(from_ms, track, "9:1 23:'" name "'"), TRACK_EVENT(to_ms, track, "9:2")

static void a_janky_frame_is_explained_by_its_busiest_thread(void **state)
{
    struct screen *screen = screen_open(
        LOAD_PACKETS("10:1 60{1:1 4{1:7 2:7 5:'app'}}", "10:1 60{1:2 4{1:7 2:8 5:'RenderThread'}}",
                     "10:1 60{1:3 4{1:7 2:9 5:'worker'}}", SLICE(100, 105, 1, "layout"),
                     SLICE(105, 135, 2, "upload"), SLICE(100, 1000, 3, "fetch"),
                     "8:100000000 76{4{1:1 2:55 3:66 4:7 5:'layer' 9:64}}", "8:140000000 76{5{1:1}}"),
        120, 40);
    int frame_x = 0;
    int frames_y = 0;
    int threads_y = 0;

    (void)state;
    assert_true(screen_find(screen, "Actual Timeline", NULL, &frames_y));
    assert_true(screen_find(screen, "worker 9", NULL, &threads_y));
    assert_true(frames_y < threads_y);
    assert_true(screen_find(screen, "▏55", &frame_x, NULL));
    assert_int_equal(canvas_cell(screen_canvas(screen), frame_x, frames_y)->style.background, COLOUR_ERROR);
    screen_keys(screen, "2");
    assert_screen_contains(screen, "App Deadline Missed. 30 ms of it is in \"upload\".");
    screen_keys(screen, "<Enter>");
    assert_screen_contains(screen, "Frame: 55");
    assert_screen_contains(screen, "Jank      App Deadline Missed");
    assert_screen_lacks(screen, "whole trace");
    screen_keys(screen, "y");
    assert_screen_contains(screen, "The frame took 40 ms from 0.000 s, seen on RenderThread 8");
    screen_close(screen);
}

static void chromes_longest_task_comes_first_and_only_once(void **state)
{
    struct buffer json = {0};

    (void)state;
    for (int i = 0; i < 6; i++)
        add_json_slice(&json, "RunTask", "toplevel", i * 100, 10);
    add_json_slice(&json, "RunTask", "toplevel", 1000, 60000);
    add_json_slice(&json, "RunTask", "toplevel", 100000, 90000);
    add_json_slice(&json, "Layout", "blink", 100000, 80000);
    buffer_add_text(
        &json,
        ",{\"ph\":\"M\",\"pid\":1,\"tid\":1,\"name\":\"thread_name\",\"args\":{\"name\":\"CrRendererMain\"}}");

    struct screen *screen = open_overview_of(&json);
    assert_screen_contains(
        screen, "1. 2 tasks on main threads took over 50 ms. The longest took 90 ms on CrRendererMain 1");
    assert_screen_contains(screen, "80 ms of it is in \"Layout\"");
    assert_screen_lacks(screen, "the median of");
    screen_close(screen);
}

static void a_slice_is_an_outlier_only_within_its_category(void **state)
{
    struct buffer json = {0};

    (void)state;
    add_json_slice(&json, "recording", "", 0, 1000000);
    for (int i = 0; i < 9; i++) {
        add_json_slice(&json, "backward", i < 5 ? "gpu" : "cpu", i * 10000, i < 5 ? 10 : 3000);
        add_json_slice(&json, "forward", i < 5 ? "gpu" : "cpu", i * 10000 + 5000, i < 8 ? 10 : 3000);
    }

    struct screen *screen = open_overview_of(&json);
    assert_screen_contains(screen, "\"forward\" took 3 ms");
    assert_screen_lacks(screen, "\"backward\" took");
    assert_screen_contains(screen, "\"backward\" has the most time of its own");
    screen_close(screen);
}

static void a_wait_is_doubted_when_switches_are_missing(void **state)
{
    struct recording recording = {0};

    (void)state;
    record_switch(&recording, 0, 0, "R", 10);
    record_switch(&recording, 1000, 0, "R+", 20);
    recording.running[0] = 30;
    record_switch(&recording, 91000, 0, "S", 10);

    struct screen *screen = screen_open(recording_load(&recording), 120, 40);
    screen_keys(screen, "2");
    assert_screen_contains(screen, "The trace lacks some");
    assert_screen_contains(screen, "(not known)");
    screen_close(screen);
}

static void shares_are_of_the_time_that_has_scheduling(void **state)
{
    struct recording recording = {0};

    (void)state;
    record_event(&recording, 0, 0, "cpu_frequency: state=1000000 cpu_id=0");
    record_switch(&recording, 9000, 0, "R", 10);
    record_switch(&recording, 9400, 0, "S", 0);
    record_wake(&recording, 10000, 0, 10);

    struct screen *screen = screen_open(recording_load(&recording), 120, 40);
    assert_screen_contains(screen, " 40% ");
    screen_keys(screen, "j");
    assert_screen_contains(screen, "400 us, 40%");
    screen_keys(screen, "2");
    assert_screen_contains(screen, "400 us  40%");
    screen_close(screen);
}

static void a_window_counts_only_the_time_inside_it(void **state)
{
    const char *const sql =
        "SELECT (SELECT busy_dur FROM cpu_by_cpu), (SELECT busy FROM timeline_cpu), (SELECT total_dur FROM slice_totals()), "
        "(SELECT self_dur FROM slices_between()), (SELECT min(ts) - trace_start() FROM cpu_use(4))";
    struct recording recording = {0};

    (void)state;
    record_switch(&recording, 0, 0, "R", 10);
    record_begin(&recording, 10, 0, "long");
    record_wake(&recording, 4500, 0, 20);
    record_wake(&recording, 5000, 0, 30);
    record_end(&recording, 9000, 0);
    record_switch(&recording, 10000, 0, "S", 0);

    struct run_result result =
        RUN_TRACETTY("query", scratch_write("window.txt", buffer_bytes(&recording.text)), "--from", "4ms",
                     "--to", "5ms", sql);
    assert_contains(result.out, "1000000,1000000,1000000,1000000,0");
    run_result_free(&result);
    buffer_free(&recording.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_janky_frame_is_explained_by_its_busiest_thread),
        cmocka_unit_test(chromes_longest_task_comes_first_and_only_once),
        cmocka_unit_test(a_slice_is_an_outlier_only_within_its_category),
        cmocka_unit_test(a_wait_is_doubted_when_switches_are_missing),
        cmocka_unit_test(shares_are_of_the_time_that_has_scheduling),
        cmocka_unit_test(a_window_counts_only_the_time_inside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
