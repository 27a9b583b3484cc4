#include "tui/terminal/terminal.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <resolv.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <term.h>
#include <unistd.h>
#include <wchar.h>

#include "model/memory.h"
#include "tui/terminal/ascii.h"
#include "tui/terminal/builtin_terminfo.h"
#include "tui/terminal/guard.h"
#include "tui/terminal/input.h"
#include "tui/terminal/palette.h"

/* Private modes. A terminal that speaks ANSI ignores those that it does not know. */
#define PASTE_ON "\033[?2004h"
#define MOUSE_ON "\033[?1000h\033[?1002h\033[?1006h"
#define MODES_OFF "\033[?1006l\033[?1002l\033[?1000l\033[?2004l"
#define FRAME_BEGIN "\033[?2026h"
#define FRAME_END "\033[?2026l"

struct terminal {
    SCREEN *screen;
    FILE *keyboard;
    int signal_fd;
    int ending_signal;
    bool is_ascii, speaks_ansi, wants_mouse;
    struct key_reader reader;
    struct palette palette;
};

static bool locale_is_utf8(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

/* SSH passes on the name of the user's locale, which the server often lacks. The name still tells what
 * the terminal understands. */
static bool start_utf8_locale(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};

    if (setlocale(LC_CTYPE, ""))
        return locale_is_utf8();
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const struct bytes name = text_of(getenv(variables[i]));

        if (name.size > 0)
            return (text_contains(name, text_of("utf-8")) || text_contains(name, text_of("utf8"))) &&
                   setlocale(LC_CTYPE, "C.UTF-8");
    }
    return false;
}

/* Empty if the terminal lacks it. */
static const char *capability(const char *name)
{
    const char *const value = tigetstr(name);

    return value ? value : "";
}

static void send_ansi(const struct terminal *terminal, const char *sequence)
{
    if (!terminal->speaks_ansi)
        return;
    fputs(sequence, stdout);
    fflush(stdout);
}

static void enter_modes(const struct terminal *terminal)
{
    send_ansi(terminal, terminal->wants_mouse ? PASTE_ON MOUSE_ON : PASTE_ON);
}

static void leave_screen(const struct terminal *terminal)
{
    send_ansi(terminal, MODES_OFF);
    endwin();
}

/* The kernel's size is used even when LINES and COLUMNS are exported, as those never follow a resize. */
static void follow_size(void)
{
    struct winsize size;

    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, TRUE);
}

/* Asking newterm() instead would leak its screen whenever the answer is no. */
static bool is_term_described(void)
{
    int status = 0;

    if (setupterm(NULL, STDOUT_FILENO, &status) != OK)
        return false;
    del_curterm(cur_term);
    return true;
}

static bool start_curses(struct terminal *terminal, struct error *err)
{
    if (is_term_described()) {
        terminal->screen = newterm(NULL, stdout, terminal->keyboard);
    } else {
        /* Curses takes a whole compiled description in place of a directory. */
        setenv("TERMINFO", BUILTIN_TERMINFO, true);
        terminal->screen = newterm("tracetty-builtin", stdout, terminal->keyboard);
    }
    if (terminal->screen && *capability("cup"))
        return true;
    if (terminal->screen) {
        endwin();
        delscreen(terminal->screen);
    }
    return fail_with(
        err, ERROR_IO,
        "this terminal cannot move its cursor: set TERM (to xterm, say), or use 'tracetty summary'");
}

static void set_up_screen(struct terminal *terminal)
{
    char reset[256];

    terminal->speaks_ansi = strncmp(capability("cup"), "\033[", 2) == 0;
    snprintf(reset, sizeof reset, "%s%s%s%s", terminal->speaks_ansi ? FRAME_END MODES_OFF "\033[m" : "",
             capability("rmkx"), capability("cnorm"), capability("rmcup"));
    guard_arm(reset);
    palette_init(&terminal->palette);
    key_reader_init(&terminal->reader);
    idlok(stdscr, TRUE);
    typeahead(-1);
    follow_size();
    enter_modes(terminal);
}

static void free_terminal(struct terminal *terminal)
{
    if (terminal->signal_fd >= 0)
        guard_remove();
    if (terminal->keyboard && terminal->keyboard != stdin)
        fclose(terminal->keyboard);
    free(terminal);
}

struct terminal *terminal_open(struct terminal_options options, struct error *err)
{
    struct terminal *terminal = memory_zeroed(1, sizeof *terminal);

    terminal->is_ascii = !start_utf8_locale() || options.ascii;
    terminal->wants_mouse = !options.no_mouse;
    terminal->keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "r");
    terminal->signal_fd = terminal->keyboard ? guard_install(STDOUT_FILENO) : -1;
    if (terminal->signal_fd < 0)
        error_set(err, ERROR_IO, -1, "cannot read keys from the terminal: %s", strerror(errno));
    if (terminal->signal_fd < 0 || !start_curses(terminal, err)) {
        free_terminal(terminal);
        return NULL;
    }
    set_up_screen(terminal);
    return terminal;
}

void terminal_close(struct terminal *terminal)
{
    const int ending_signal = terminal->ending_signal;

    leave_screen(terminal);
    delscreen(terminal->screen);
    free_terminal(terminal);
    if (ending_signal != 0)
        raise(ending_signal);
}

void terminal_size(const struct terminal *terminal, int *width, int *height)
{
    (void)terminal;
    getmaxyx(stdscr, *height, *width);
}

void terminal_invalidate(struct terminal *terminal)
{
    enter_modes(terminal);
    follow_size();
}

void terminal_suspend(struct terminal *terminal)
{
    leave_screen(terminal);
    guard_stop_process();
    doupdate();
    terminal_invalidate(terminal);
}

static void handle_signals(struct terminal *terminal)
{
    for (int number; (number = guard_next_signal()) != 0;) {
        if (number == SIGTSTP) {
            terminal_suspend(terminal);
        } else if (number == SIGCONT) {
            reset_prog_mode();
            terminal_invalidate(terminal);
        } else if (number == SIGWINCH) {
            follow_size();
        } else {
            terminal->ending_signal = number;
        }
    }
}

bool terminal_wait(struct terminal *terminal, int other_fd, int timeout_ms)
{
    struct pollfd sources[] = {
        {.fd = fileno(terminal->keyboard), .events = POLLIN},
        {.fd = terminal->signal_fd, .events = POLLIN},
        {.fd = other_fd, .events = POLLIN},
    };

    if (terminal->ending_signal != 0)
        return false;
    if (poll(sources, COUNT_OF(sources), timeout_ms) < 0 || sources[1].revents != 0)
        handle_signals(terminal);
    if (sources[0].revents & (POLLHUP | POLLERR | POLLNVAL))
        terminal->ending_signal = SIGHUP;
    return terminal->ending_signal == 0;
}

bool terminal_read(struct terminal *terminal, struct key *key)
{
    return key_reader_next(&terminal->reader, key);
}

/* Fills `text`, and returns how many columns it takes. Curses places characters by the C library's idea
 * of their width, so one on which that differs from ours is replaced, to keep columns straight. */
static int characters_of(const struct terminal *terminal, const struct cell *cell, int width, wchar_t *text)
{
    const bool is_plain = cell->codepoint < 0x80;

    if (terminal->is_ascii || (!is_plain && wcwidth((wchar_t)cell->codepoint) != width)) {
        text[0] = (unsigned char)(cell->codepoint ? ascii_for(cell->codepoint) : ' ');
        return 1;
    }
    *text++ = (wchar_t)(cell->codepoint ? cell->codepoint : ' ');
    for (size_t i = 0; i < CELL_MAX_MARKS && cell->marks[i] != 0; i++) {
        if (wcwidth((wchar_t)cell->marks[i]) == 0)
            *text++ = (wchar_t)cell->marks[i];
    }
    return width;
}

/* A space looks the same in any foreground, so a short gap between like glyphs keeps their colour, which
 * saves changing it twice. */
static struct style cheapest_style(const struct cell *cell, int cells_left, struct style previous)
{
    enum {
        LONGEST_GAP = 6
    };

    for (int i = 0; i < MIN_OF(cells_left, (int)LONGEST_GAP) && previous.emphasis == 0; i++) {
        if (cell[i].style.emphasis != 0 || cell[i].style.background != previous.background)
            break;
        if (cell[i].codepoint != ' ')
            return cell[i].style.foreground == previous.foreground ? previous : cell->style;
    }
    return cell->style;
}

static void show_line(struct terminal *terminal, const struct canvas *canvas, int y, cchar_t *line)
{
    struct style style = STYLE_PLAIN;
    int count = 0;

    for (int x = 0; x < canvas->width;) {
        const struct cell *cell = canvas_cell(canvas, x, y);
        const int width = x + 1 < canvas->width && cell[1].codepoint == 0 ? 2 : 1;
        wchar_t text[CELL_MAX_MARKS + 2] = {0};

        style = cheapest_style(cell, canvas->width - x, style);

        const struct rendition rendition = palette_render(&terminal->palette, style);

        x += characters_of(terminal, cell, width, text);
        setcchar(&line[count++], text, rendition.attributes, rendition.pair, NULL);
    }
    mvadd_wchnstr(y, 0, line, count);
}

void terminal_show(struct terminal *terminal, const struct canvas *canvas, bool is_finished)
{
    cchar_t *line = memory_zeroed((size_t)canvas->width + 1, sizeof *line);

    for (int y = 0; y < canvas->height; y++)
        show_line(terminal, canvas, y, line);
    free(line);
    if (is_finished)
        send_ansi(terminal, FRAME_BEGIN);
    leaveok(stdscr, !canvas->has_caret);
    if (canvas->has_caret)
        move(canvas->caret_y, canvas->caret_x);
    curs_set(canvas->has_caret);
    refresh();
    if (is_finished)
        send_ansi(terminal, FRAME_END);
}

void terminal_copy(struct terminal *terminal, struct bytes text)
{
    const size_t capacity = (text.size / 3 + 1) * 4 + 1;
    char *encoded = memory_zeroed(capacity, 1);

    if (b64_ntop(text.data, text.size, encoded, capacity) >= 0) {
        send_ansi(terminal, "\033]52;c;");
        send_ansi(terminal, encoded);
        send_ansi(terminal, "\a");
    }
    free(encoded);
}
