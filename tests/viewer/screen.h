/* Screen tests: keys go through the real dispatcher, and the frame is read back once every statement has
 * ended. A failure of one of our own statements fails the test. */
#pragma once

#include "tui/app/app.h"

struct trace;
struct screen;

/* Takes the loaded trace, and frees it in screen_close(). */
struct screen *screen_open(struct trace *trace, int width, int height);
/* The same on examples/lock-stall.pftrace, and on a trace given as JSON or kernel text. */
struct screen *screen_open_example(int width, int height);
struct screen *screen_open_text(const char *content, int width, int height);
void screen_close(struct screen *screen);

/* Characters stand for themselves; other keys go in angle brackets by their key_spell(), as in
 * "/load<Enter><Ctrl-A>". A '<' that starts no name is itself. */
void screen_keys(struct screen *screen, const char *keys);
/* The same without waiting for statements to end, so that one can be cancelled. */
void screen_keys_no_wait(struct screen *screen, const char *keys);
/* Only puts the keys where the app will next read them. */
void screen_type_ahead(struct screen *screen, const char *keys);
void screen_press(struct screen *screen, struct key key);
void screen_paste(struct screen *screen, const char *text);
void screen_mouse(struct screen *screen, enum keycode code, int x, int y);
void screen_resize(struct screen *screen, int width, int height);

struct app *screen_app(struct screen *screen);
const struct canvas *screen_canvas(const struct screen *screen);
/* The frame, and one line of it, without spaces at the ends of lines. Valid until the next such call. */
const char *screen_text(struct screen *screen);
const char *screen_line(struct screen *screen, int y);
/* Finds the first cell where `text` is shown. `x` and `y` may be NULL. */
bool screen_find(struct screen *screen, const char *text, int *x, int *y);
/* What was last offered to the clipboard. */
const char *screen_clipboard(struct screen *screen);
bool screen_has_quit(const struct screen *screen);

/* The key that key_spell() gives this name. */
bool key_named(struct bytes name, struct key *key);
/* Any canvas as text, in `out`. */
const char *canvas_text(const struct canvas *canvas, struct buffer *out);

/* These print the frame when they fail. */
#define assert_screen_contains(screen, text) screen_expect(screen, text, true, __FILE__, __LINE__)
#define assert_screen_lacks(screen, text) screen_expect(screen, text, false, __FILE__, __LINE__)
/* Compares with a file, given from the tests folder. UPDATE_SCREENS=1 in the environment rewrites it. */
#define assert_screen_matches(screen, path) screen_expect_file(screen, path, __FILE__, __LINE__)

/* The same for any text, and a path from the project's root. */
void expect_file(const char *text, const char *path, const char *file, int line);
void screen_expect(struct screen *screen, const char *text, bool is_wanted, const char *file, int line);
void screen_expect_file(struct screen *screen, const char *path, const char *file, int line);
