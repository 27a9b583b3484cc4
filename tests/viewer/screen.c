#include "tests/viewer/screen.h"

#include <poll.h>
#include <stdio.h>

#include "sql/database.h"
#include "tests/support/query.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tui/app/session.h"
#include "tui/commands/view/views.h"

/* A terminal in memory. */
struct screen {
    struct trace *trace;
    struct database *database;
    struct app *app;
    int width, height;
    VECTOR(struct key) keys;
    size_t next_key;
    const struct canvas *canvas;
    struct buffer text, clipboard;
};

static void fake_size(void *host, int *width, int *height)
{
    const struct screen *screen = host;

    *width = screen->width;
    *height = screen->height;
}

static bool fake_wait(void *host, int other_fd, int timeout_ms)
{
    (void)host;
    assert_true(timeout_ms >= 0);
    poll(&(struct pollfd){.fd = other_fd, .events = POLLIN}, 1, timeout_ms);
    return true;
}

static bool fake_read(void *host, struct key *key)
{
    struct screen *screen = host;

    if (screen->next_key == screen->keys.count)
        return false;
    *key = screen->keys.items[screen->next_key++];
    return true;
}

static void fake_show(void *host, const struct canvas *canvas, bool is_finished)
{
    (void)is_finished;
    ((struct screen *)host)->canvas = canvas;
}

static void fake_nothing(void *host)
{
    (void)host;
}

static void fake_copy(void *host, struct bytes text)
{
    struct screen *screen = host;

    screen->clipboard.size = 0;
    buffer_add(&screen->clipboard, text);
}

static void settle(struct screen *screen)
{
    for (app_step(screen->app); app_is_busy(screen->app) && !app_has_quit(screen->app); app_step(screen->app))
        app_sleep(screen->app);
    assert_string_equal(app_last_failure(screen->app), "");
}

struct screen *screen_open(struct trace *trace, int width, int height)
{
    static const struct host_ops fake_host = {
        fake_size, fake_wait, fake_read, fake_show, fake_nothing, fake_nothing, fake_copy,
    };
    struct screen *screen = memory_zeroed(1, sizeof *screen);
    struct error err = {0};

    /* Unless the test has chosen a scratch folder of its own. */
    if (!bytes_start_with(text_of(getenv("XDG_STATE_HOME")), text_of(scratch_path(""))))
        setenv("XDG_STATE_HOME", scratch_path("state"), true);
    *screen = (struct screen){
        .trace = trace, .database = database_open(trace, &err), .width = width, .height = height};
    screen->app = app_open((struct app_setup){screen->database, "test", all_views, &fake_host, screen}, &err);
    assert_string_equal(err.message, "");
    settle(screen);
    return screen;
}

struct screen *screen_open_example(int width, int height)
{
    return screen_open(test_load_file("examples/lock-stall.pftrace"), width, height);
}

struct screen *screen_open_text(const char *content, int width, int height)
{
    return screen_open(test_load(text_of(content)), width, height);
}

void screen_close(struct screen *screen)
{
    app_close(screen->app);
    database_close(screen->database);
    trace_free(screen->trace);
    vector_free(&screen->keys);
    buffer_free(&screen->text);
    buffer_free(&screen->clipboard);
    free(screen);
}

bool key_named(struct bytes name, struct key *key)
{
    enum {
        ASCII_END = 0x80
    };
    const bool alt = bytes_start_with(name, BYTES_LITERAL("Alt-"));

    for (uint32_t code = 1; code < KEYCODE_CLICK; code = code + 1 == ASCII_END ? KEYCODE_UP : code + 1) {
        *key = (struct key){.code = code, .alt = alt};
        if (bytes_equal(name, text_of(key_spell(*key).text)))
            return true;
    }
    return false;
}

static struct key take_character(struct bytes *text)
{
    const uint8_t first = text->data[0];
    const uint32_t codepoint = text_next(text).codepoint;

    return (struct key){.code = first < ' ' ? first : codepoint};
}

static struct key take_key(struct bytes *keys)
{
    const uint8_t *end = keys->data[0] == '<' ? memchr(keys->data, '>', keys->size) : NULL;
    const size_t size = end ? (size_t)(end - keys->data) : 0;
    struct key key;

    if (size <= 2 || !key_named(bytes_of(keys->data + 1, size - 1), &key))
        return take_character(keys);
    *keys = bytes_drop(*keys, size + 1);
    return key;
}

void screen_press(struct screen *screen, struct key key)
{
    vector_push(&screen->keys, key);
    settle(screen);
}

void screen_keys(struct screen *screen, const char *keys)
{
    settle(screen);
    for (struct bytes rest = text_of(keys); rest.size > 0;)
        screen_press(screen, take_key(&rest));
}

void screen_type_ahead(struct screen *screen, const char *keys)
{
    for (struct bytes rest = text_of(keys); rest.size > 0;)
        vector_push(&screen->keys, take_key(&rest));
}

void screen_keys_no_wait(struct screen *screen, const char *keys)
{
    screen_type_ahead(screen, keys);
    app_step(screen->app);
}

void screen_paste(struct screen *screen, const char *text)
{
    for (struct bytes rest = text_of(text); rest.size > 0;)
        vector_push(&screen->keys, (struct key){.code = take_character(&rest).code, .pasted = true});
    settle(screen);
}

void screen_mouse(struct screen *screen, enum keycode code, int x, int y)
{
    screen_press(screen, (struct key){.code = code, .x = x, .y = y});
}

void screen_resize(struct screen *screen, int width, int height)
{
    screen->width = width;
    screen->height = height;
    settle(screen);
}

struct app *screen_app(struct screen *screen)
{
    return screen->app;
}

const struct canvas *screen_canvas(const struct screen *screen)
{
    return screen->canvas;
}

static void add_codepoint(struct buffer *out, uint32_t codepoint)
{
    char encoded[TEXT_MAX_ENCODED];

    if (codepoint != 0)
        buffer_add(out, bytes_of(encoded, text_encode(codepoint, encoded)));
}

static void add_cells(struct buffer *out, const struct canvas *canvas, int x, int y)
{
    for (; x < canvas->width; x++) {
        const struct cell *cell = canvas_cell(canvas, x, y);

        add_codepoint(out, cell->codepoint);
        for (size_t i = 0; i < CELL_MAX_MARKS; i++)
            add_codepoint(out, cell->marks[i]);
    }
}

static void add_line(struct buffer *out, const struct canvas *canvas, int y)
{
    add_cells(out, canvas, 0, y);
    while (out->size > 0 && out->data[out->size - 1] == ' ')
        out->size--;
}

const char *canvas_text(const struct canvas *canvas, struct buffer *out)
{
    out->size = 0;
    for (int y = 0; y < canvas->height; y++) {
        add_line(out, canvas, y);
        buffer_add_byte(out, '\n');
    }
    return buffer_text(out);
}

const char *screen_text(struct screen *screen)
{
    return canvas_text(screen->canvas, &screen->text);
}

const char *screen_line(struct screen *screen, int y)
{
    screen->text.size = 0;
    add_line(&screen->text, screen->canvas, y);
    return buffer_text(&screen->text);
}

bool screen_find(struct screen *screen, const char *text, int *x, int *y)
{
    struct buffer line = {0};
    const char *found = NULL;

    for (int number = 0; number < screen->canvas->height && !found; number++) {
        line.size = 0;
        add_cells(&line, screen->canvas, 0, number);
        found = strstr(buffer_text(&line), text);
        if (found && x)
            *x = (int)text_width(bytes_of(line.data, (size_t)(found - (const char *)line.data)));
        if (found && y)
            *y = number;
    }

    const bool is_found = found != NULL;

    buffer_free(&line);
    return is_found;
}

const char *screen_clipboard(struct screen *screen)
{
    return buffer_text(&screen->clipboard);
}

bool screen_has_quit(const struct screen *screen)
{
    return app_has_quit(screen->app);
}

void screen_expect(struct screen *screen, const char *text, bool is_wanted, const char *file, int line)
{
    if (screen_find(screen, text, NULL, NULL) == is_wanted)
        return;
    fprintf(stderr, "\"%s\" is %s the screen:\n%s", text, is_wanted ? "not on" : "on", screen_text(screen));
    _fail(file, line);
}

void expect_file(const char *text, const char *path, const char *file, int line)
{
    if (getenv("UPDATE_SCREENS")) {
        FILE *out = fopen(path, "w");

        assert_non_null(out);
        fputs(text, out);
        fclose(out);
    }

    struct buffer expected = test_read_file(path);
    const bool is_same = strcmp(buffer_text(&expected), text) == 0;

    if (!is_same)
        fprintf(stderr, "%s holds:\n%s\nbut the program gives:\n%s", path, buffer_text(&expected), text);
    buffer_free(&expected);
    if (!is_same)
        _fail(file, line);
}

void screen_expect_file(struct screen *screen, const char *path, const char *file, int line)
{
    char whole_path[256];

    snprintf(whole_path, sizeof whole_path, "tests/%s", path);
    expect_file(screen_text(screen), whole_path, file, line);
}
