/* 10,000 seeded keys, clicks and resizes over several traces. It is at its best under a sanitizer. */
#include "tests/viewer/samples.h"
#include "tui/app/manual.h"
#include "tui/commands/view/views.h"

enum {
    KEYS_IN_A_RUN = 2500
};

/* Times at both ends of what a trace may hold, and a slice that never ends. */
static const char extreme_sample[] =
    "[{'ph':'X','pid':1,'tid':1,'ts':-4600000000000000,'dur':5,'name':'first'},"
    "{'ph':'B','pid':1,'tid':2,'ts':-4500000000000000,'name':''},"
    "{'ph':'C','pid':1,'ts':0,'name':'c','args':{'v':-1e308}},{'ph':'C','pid':1,'ts':9,'name':'c','args':{'v':1e308}},"
    "{'ph':'X','pid':2,'tid':3,'ts':4600000000000000,'dur':5,'name':'last'}]";

/* Most keys are those of the timeline, as it has the most state. */
static const char *random_binding(uint64_t *seed)
{
    const struct action_table *table = &all_views[SCREEN_TIMELINE]->keys;

    if (random_below(seed, 3) > 0) {
        do
            table = key_table_at(all_views, random_below(seed, random_below(seed, 2) ? 4 : 16));
        while (!table || table->count == 0);
    }
    return table->actions[random_below(seed, table->count)].keys[0];
}

static void act(struct screen *screen, uint64_t *seed)
{
    static const char *const phrases[] = {
        "<Esc><Esc><Esc>1",
        "<Esc><Esc><Esc>1",
        "<Esc><Esc><Esc>1/a<Enter>",
        "<Esc><Esc><Esc>1/d<Enter>",
        "wwwwwwww",
        "解",
        "<Esc><Esc><Esc>:<Ctrl-U>select * from slice limit 9<Enter>",
    };
    const struct canvas *canvas = screen_canvas(screen);
    const uint64_t choice = random_below(seed, 100);
    struct key key;

    if (choice < 3) {
        screen_resize(screen, 30 + (int)random_below(seed, 130), 6 + (int)random_below(seed, 40));
    } else if (choice < 15) {
        screen_mouse(screen, KEYCODE_CLICK + random_below(seed, 5),
                     (int)random_below(seed, (uint64_t)canvas->width + 2) - 1,
                     (int)random_below(seed, (uint64_t)canvas->height + 2) - 1);
    } else if (choice < 19) {
        screen_keys(screen, phrases[random_below(seed, COUNT_OF(phrases))]);
    } else if (key_named(text_of(random_binding(seed)), &key) && key.code != 'q' &&
               key.code != KEYCODE_CTRL('C')) {
        screen_press(screen, key);
    }
}

static void assert_sound(struct screen *screen)
{
    const struct canvas *canvas = screen_canvas(screen);
    const struct selection *selection = selection_of(screen);

    assert_false(screen_has_quit(screen));
    assert_true(selection->from <= selection->cursor && selection->cursor < selection->to);
    assert_true(selection->item.dur >= 0);
    for (const struct cell *cell = canvas->cells; cell < canvas->cells + canvas->width * canvas->height;
         cell++) {
        if (cell->codepoint != 0 &&
            (cell->codepoint < ' ' || (cell->codepoint >= 0x7F && cell->codepoint < 0xA0)))
            fail_msg("a control character was drawn:\n%s", screen_text(screen));
    }
}

/* No random text may become the name of a file, so a prompt for one is left at once. Its label is hidden on a
 * screen that is too small, so that is not left to last. */
static void steer_clear_of_files(struct screen *screen)
{
    if (screen_find(screen, "too small", NULL, NULL))
        screen_resize(screen, 40, 10);
    if (text_contains(text_of(screen_line(screen, screen_canvas(screen)->height - 1)), text_of("save")) &&
        screen_canvas(screen)->has_caret &&
        screen_canvas(screen)->caret_y == screen_canvas(screen)->height - 1)
        screen_keys(screen, "<Esc>");
}

static void run(void **state, const char *sample, uint64_t seed)
{
    struct screen *screen = open_sample(state, sample, 80, 24);

    for (int i = 0; i < KEYS_IN_A_RUN; i++) {
        act(screen, &seed);
        assert_sound(screen);
        steer_clear_of_files(screen);
    }
}

static void on_the_example(void **state)
{
    run(state, NULL, UINT64_C(1) << 32);
}

static void on_kernel_text(void **state)
{
    run(state, kernel_sample, UINT64_C(2) << 32);
}

static void on_json(void **state)
{
    run(state, json_sample, UINT64_C(3) << 32);
}

static void on_extreme_times(void **state)
{
    run(state, extreme_sample, UINT64_C(4) << 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCREEN_TEST(on_the_example),
        SCREEN_TEST(on_kernel_text),
        SCREEN_TEST(on_json),
        SCREEN_TEST(on_extreme_times),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
