#include "tui/terminal/input.h"

#include <curses.h>
#include <stdlib.h>

#include "model/bytes.h"
#include "tui/text/text.h"

enum {
    ESCAPE_DELAY_MS = 50,
    REST_OF_SEQUENCE_MS = 500, /* once a sequence has begun, a slow link may hold up the rest */
    NO_KEY = 0,
};

/* Curses keeps key codes in 16 bits, so ours are renumbered to follow its own. */
enum {
    SGR_MOUSE = KEY_MAX + 1000,
    OLD_MOUSE,
    PASTE_BEGIN,
    PASTE_END,
    OURS
};

#define OUR(code) (OURS + (code)-KEYCODE_UP)

static const struct {
    const char *sequence; /* NULL leaves the key to the terminal's description */
    int curses_code;
    uint32_t code;
} sequences[] = {
    {"\033[A", KEY_UP, KEYCODE_UP},
    {"\033OA", KEY_UP, KEYCODE_UP},
    {"\033[B", KEY_DOWN, KEYCODE_DOWN},
    {"\033OB", KEY_DOWN, KEYCODE_DOWN},
    {"\033[C", KEY_RIGHT, KEYCODE_RIGHT},
    {"\033OC", KEY_RIGHT, KEYCODE_RIGHT},
    {"\033[D", KEY_LEFT, KEYCODE_LEFT},
    {"\033OD", KEY_LEFT, KEYCODE_LEFT},
    {"\033[H", KEY_HOME, KEYCODE_HOME},
    {"\033OH", KEY_HOME, KEYCODE_HOME},
    {"\033[1~", KEY_HOME, KEYCODE_HOME},
    {"\033[F", KEY_END, KEYCODE_END},
    {"\033OF", KEY_END, KEYCODE_END},
    {"\033[4~", KEY_END, KEYCODE_END},
    {"\033[3~", KEY_DC, KEYCODE_DELETE},
    {"\033[5~", KEY_PPAGE, KEYCODE_PAGE_UP},
    {"\033[6~", KEY_NPAGE, KEYCODE_PAGE_DOWN},
    {"\033[Z", KEY_BTAB, KEYCODE_BACK_TAB},
    {"\033OP", KEY_F(1), KEYCODE_F1},
    {"\033[21~", KEY_F(10), KEYCODE_F10},
    {"\033OM", KEY_ENTER, KEYCODE_ENTER},
    {"\033[1;5C", OUR(KEYCODE_WORD_RIGHT), KEYCODE_WORD_RIGHT},
    {"\033[1;3C", OUR(KEYCODE_WORD_RIGHT), KEYCODE_WORD_RIGHT},
    {"\033[1;5D", OUR(KEYCODE_WORD_LEFT), KEYCODE_WORD_LEFT},
    {"\033[1;3D", OUR(KEYCODE_WORD_LEFT), KEYCODE_WORD_LEFT},
    {"\033[<", SGR_MOUSE, NO_KEY},
    {"\033[M", OLD_MOUSE, NO_KEY},
    {"\033[200~", PASTE_BEGIN, NO_KEY},
    {"\033[201~", PASTE_END, NO_KEY},
    {NULL, KEY_BACKSPACE, KEYCODE_BACKSPACE},
    {NULL, '\b', KEYCODE_BACKSPACE},
};

void key_reader_init(struct key_reader *reader)
{
    *reader = (struct key_reader){0};
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_DELAY_MS);
    raw();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    for (size_t i = 0; i < COUNT_OF(sequences); i++) {
        if (!sequences[i].sequence)
            continue;
        define_key(sequences[i].sequence, 0);
        define_key(sequences[i].sequence, sequences[i].curses_code);
    }
}

static int read_code(int timeout_ms)
{
    timeout(timeout_ms);
    return getch();
}

/* Reads up to the final byte of a control sequence, and returns that. */
static int read_parameters(int *parameters, size_t count)
{
    enum {
        LARGEST = 100000
    };

    for (size_t index = 0;;) {
        const int code = read_code(REST_OF_SEQUENCE_MS);

        if (code < ' ' || code > '?')
            return code;
        if (code == ';')
            index++;
        else if (code >= '0' && code <= '9' && index < count && parameters[index] < LARGEST)
            parameters[index] = parameters[index] * 10 + code - '0';
    }
}

/* `report` holds the button, and the column and line counted from 1. */
static struct key mouse_key(const int report[static 3], bool is_release)
{
    enum {
        MODIFIERS = 4 | 8 | 16,
        LEFT = 0,
        ANY_RELEASE = 3,
        MOTION = 32,
        WHEEL_UP = 64,
        WHEEL_DOWN = 65
    };
    struct key key = {.code = NO_KEY, .x = report[1] - 1, .y = report[2] - 1};
    const int button = report[0] & ~MODIFIERS;

    if (button == ANY_RELEASE || (button == LEFT && is_release))
        key.code = KEYCODE_RELEASE;
    else if (button == LEFT)
        key.code = KEYCODE_CLICK;
    else if (button == (LEFT | MOTION))
        key.code = KEYCODE_DRAG;
    else if (button == WHEEL_UP || button == WHEEL_DOWN)
        key.code = button == WHEEL_UP ? KEYCODE_WHEEL_UP : KEYCODE_WHEEL_DOWN;
    return key;
}

static struct key read_mouse(int encoding)
{
    int report[3] = {0};

    if (encoding == SGR_MOUSE) {
        const int final = read_parameters(report, COUNT_OF(report));

        return final == 'M' || final == 'm' ? mouse_key(report, final == 'm') : (struct key){.code = NO_KEY};
    }
    for (size_t i = 0; i < COUNT_OF(report); i++)
        report[i] = read_code(REST_OF_SEQUENCE_MS) - ' ';
    return mouse_key(report, false);
}

static uint32_t read_character(int first)
{
    const size_t size = 1U + (first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0);
    uint8_t encoded[TEXT_MAX_ENCODED] = {(uint8_t)first};
    struct bytes text = {encoded, size};

    if (first < 0x80)
        return (uint32_t)first;
    for (size_t i = 1; i < size; i++)
        encoded[i] = (uint8_t)read_code(REST_OF_SEQUENCE_MS);
    return text_next(&text).codepoint;
}

static uint32_t translate(int code)
{
    for (size_t i = 0; i < COUNT_OF(sequences); i++) {
        if (sequences[i].curses_code == code)
            return sequences[i].code;
    }
    return code <= UINT8_MAX ? read_character(code) : NO_KEY;
}

static struct key read_after_escape(void)
{
    const int code = read_code(0);

    if (code == '[') {
        read_parameters(NULL, 0);
        return (struct key){.code = NO_KEY};
    }
    if (code == ERR)
        return (struct key){.code = KEYCODE_ESCAPE};
    if (code == KEYCODE_ESCAPE || (code > UINT8_MAX && code != KEY_BACKSPACE)) {
        ungetch(code);
        return (struct key){.code = KEYCODE_ESCAPE};
    }
    return (struct key){.code = translate(code), .alt = true};
}

bool key_reader_next(struct key_reader *reader, struct key *key)
{
    for (int code; (code = read_code(0)) != ERR;) {
        if (code == PASTE_BEGIN || code == PASTE_END)
            reader->in_paste = code == PASTE_BEGIN;
        if (code == SGR_MOUSE || code == OLD_MOUSE)
            *key = read_mouse(code);
        else if (code == KEYCODE_ESCAPE)
            *key = read_after_escape();
        else
            *key = (struct key){.code = translate(code)};
        /* A paste whose end was lost must not lock the user out. */
        if (key->code == KEYCODE_CTRL('C'))
            reader->in_paste = false;
        /* Until curses started, the kernel turned Enter into a newline. */
        if (key->code == '\n' && !reader->has_caught_up)
            key->code = KEYCODE_ENTER;
        key->pasted = reader->in_paste;
        if (key->code != NO_KEY)
            return true;
    }
    reader->has_caught_up = true;
    return false;
}
