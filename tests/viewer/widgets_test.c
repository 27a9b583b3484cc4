#include "tests/support/test.h"
#include "tests/viewer/screen.h"
#include "tui/terminal/ascii.h"
#include "tui/widgets/editor.h"
#include "tui/widgets/grid.h"

static void assert_canvas(const struct canvas *canvas, const char *expected)
{
    struct buffer text = {0};

    assert_string_equal(canvas_text(canvas, &text), expected);
    buffer_free(&text);
}

static void wide_characters_are_never_left_in_halves(void **state)
{
    struct canvas canvas = {0};
    const struct area area = canvas_reset(&canvas, 6, 4);

    (void)state;
    draw_text(area, 0, 0, STYLE_PLAIN, "解码器");
    draw_text(area, 1, 0, STYLE_PLAIN, "ab");
    draw_text(area, 0, 1, STYLE_PLAIN, "a解码器");
    draw_text(area, -1, 2, STYLE_PLAIN, "解码e\u0301");
    draw_right(area, 3, STYLE_PLAIN, "\033码");
    assert_canvas(&canvas, " ab 器\na解码…\n 码e\u0301\n   ␛码\n");
    canvas_free(&canvas);
}

static void states_stay_apart_in_ascii(void **state)
{
    static const uint32_t glyphs[] = {U'█', U'▁', U'░', U'▒', U'·'};

    (void)state;
    for (size_t a = 0; a < COUNT_OF(glyphs); a++) {
        for (size_t b = 0; b < a; b++)
            assert_int_not_equal(ascii_for(glyphs[a]), ascii_for(glyphs[b]));
    }
    assert_int_equal(ascii_for(U'é'), 'e');
    assert_int_equal(ascii_for(U'解'), '?');
}

static void press(const struct action_table *table, void *widget, const char *name)
{
    struct key key;

    assert_true(key_named(text_of(name), &key));
    assert_true(action_dispatch(&(struct action_scope){table, widget}, 1, key));
}

static void every_editing_key_does_what_a_shell_does(void **state)
{
    /* Each goes on from the one before. The caret is shown as '^'. */
    static const char *const steps[][2] = {
        {"Left", "select 解e\u0301\nfrom t_^1"},
        {"Alt-b", "select 解e\u0301\nfrom ^t_1"},
        {"Up", "selec^t 解e\u0301\nfrom t_1"},
        {"End", "select 解e\u0301^\nfrom t_1"},
        {"Backspace", "select 解^\nfrom t_1"},
        {"Ctrl-B", "select ^解\nfrom t_1"},
        {"Ctrl-U", "^解\nfrom t_1"},
        {"Right", "解^\nfrom t_1"},
        {"Down", "解\nfr^om t_1"},
        {"Alt-d", "解\nfr^ t_1"},
        {"Ctrl-Right", "解\nfr t_1^"},
        {"Ctrl-W", "解\nfr ^"},
        {"Ctrl-A", "解\n^fr "},
        {"Ctrl-Y", "解\nt_1^fr "},
        {"Delete", "解\nt_1^r "},
        {"Ctrl-K", "解\nt_1^"},
    };
    struct editor editor = {.is_multiline = true};

    (void)state;
    editor_set(&editor, "select 解e\u0301\nfrom t_1");
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        press(&editor_keys, &editor, steps[i][0]);

        const char *const text = editor_text(&editor);
        char *shown = memory_printf("%.*s^%s", (int)editor.caret, text, text + editor.caret);

        assert_string_equal(shown, steps[i][1]);
        free(shown);
    }
    editor_free(&editor);
}

static void a_long_line_scrolls_to_its_caret(void **state)
{
    struct editor editor = {0};
    struct canvas canvas = {0};

    (void)state;
    editor_set(&editor, "abcdef");
    assert_true(editor_type(&editor, (struct key){.code = '\n', .pasted = true}));
    assert_true(editor_type(&editor, (struct key){.code = 'g'}));
    assert_false(editor_type(&editor, (struct key){.code = KEYCODE_ENTER}));
    editor_draw(&editor, canvas_reset(&canvas, 5, 1));
    assert_canvas(&canvas, "ef g\n");
    assert_int_equal(canvas.caret_x, 4);
    editor_free(&editor);
    canvas_free(&canvas);
}

#define TEXT(string)                                   \
    {                                                  \
        DATUM_TEXT, sizeof(string) - 1, .text = string \
    }
#define INTEGER(number)                  \
    {                                    \
        DATUM_INTEGER, .integer = number \
    }
#define REAL(number)               \
    {                              \
        DATUM_REAL, .real = number \
    }

static const struct rows sample = {
    3,
    4,
    (const char *const[]){"id", "name", "dur", "share"},
    (const struct datum[]){
        INTEGER(1),
        TEXT("parse"),
        INTEGER(1500),
        REAL(0.25),
        INTEGER(2),
        TEXT("draw"),
        INTEGER(2000000),
        REAL(0.7),
        INTEGER(3),
        {DATUM_BLOB, 2, .text = "\x01\xff"},
        {0},
        REAL(0.1 + 0.2),
    },
};

static void a_grid_formats_and_sorts_its_columns(void **state)
{
    static const struct grid_column columns[] = {
        {"id", NULL, GRID_HIDDEN}, {"dur", "Time", GRID_DURATION}, {"share", NULL, GRID_SHARE}, {0}};
    struct grid grid = {.columns = columns};
    struct canvas canvas = {0};
    struct buffer copied = {0};

    (void)state;
    grid_set_rows(&grid, &sample);
    grid_move(&grid, MOVE_RIGHT);
    press(&grid_keys, &grid, "o");
    grid_draw(&grid, canvas_reset(&canvas, 32, 4), true);
    assert_canvas(&canvas, " name     Time▾ share\n"
                           " draw     2 ms  70% █████▌\n"
                           " parse  1.5 us  25% ██\n"
                           " 01ff           30% ██▍\n");
    grid_copy(&grid, &copied);
    assert_string_equal(buffer_text(&copied), "draw\t2 ms\t70%");
    press(&grid_keys, &grid, "o");
    assert_int_equal(grid_selected_row(&grid), 2);
    assert_false(grid_mouse(&grid, (struct key){KEYCODE_CLICK, .x = 2, .y = 0}));
    assert_int_equal(grid_selected_row(&grid), 1);
    assert_false(grid_mouse(&grid, (struct key){KEYCODE_CLICK, .x = 2, .y = 2}));
    assert_true(grid_mouse(&grid, (struct key){KEYCODE_CLICK, .x = 2, .y = 2}));
    assert_int_equal(grid_selected_row(&grid), 0);
    buffer_free(&copied);
    grid_free(&grid);
    canvas_free(&canvas);
}

static void a_grid_scrolls_both_ways_and_shows_exact_values(void **state)
{
    struct grid grid = {0};
    struct canvas canvas = {0};

    (void)state;
    grid_set_rows(&grid, &sample);
    grid_draw(&grid, canvas_reset(&canvas, 24, 3), true);
    assert_canvas(&canvas, " id  name       dur  sh▸\n  1  parse     1500  0.┃\n  2  draw   2000000  0.7\n");
    for (int i = 0; i < 5; i++)
        grid_move(&grid, MOVE_RIGHT);
    grid_move(&grid, MOVE_PAGE_DOWN);
    grid_move(&grid, MOVE_LAST);
    grid_draw(&grid, canvas_reset(&canvas, 24, 3), true);
    assert_canvas(&canvas, "◂              share\n                 0.7\n 0.30000000000000004   ┃\n");
    grid_free(&grid);
    canvas_free(&canvas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_characters_are_never_left_in_halves),
        cmocka_unit_test(states_stay_apart_in_ascii),
        cmocka_unit_test(every_editing_key_does_what_a_shell_does),
        cmocka_unit_test(a_long_line_scrolls_to_its_caret),
        cmocka_unit_test(a_grid_formats_and_sorts_its_columns),
        cmocka_unit_test(a_grid_scrolls_both_ways_and_shows_exact_values),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
