/* What the user pressed, apart from how a terminal encodes it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A character is its own code, and Ctrl-A to Ctrl-Z are 1 to 26. The rest lie beyond Unicode. */
enum keycode {
    KEYCODE_TAB = '\t',
    KEYCODE_ENTER = '\r',
    KEYCODE_ESCAPE = 0x1B,
    KEYCODE_BACKSPACE = 0x7F,
    KEYCODE_UP = 0x110000,
    KEYCODE_DOWN,
    KEYCODE_LEFT,
    KEYCODE_RIGHT,
    KEYCODE_WORD_LEFT,
    KEYCODE_WORD_RIGHT,
    KEYCODE_PAGE_UP,
    KEYCODE_PAGE_DOWN,
    KEYCODE_HOME,
    KEYCODE_END,
    KEYCODE_DELETE,
    KEYCODE_BACK_TAB,
    KEYCODE_F1,
    KEYCODE_F10,
    KEYCODE_CLICK, /* the mouse codes come with a position */
    KEYCODE_DRAG,
    KEYCODE_RELEASE,
    KEYCODE_WHEEL_UP,
    KEYCODE_WHEEL_DOWN,
};

#define KEYCODE_CTRL(letter) ((letter) - 'A' + 1)

struct key {
    uint32_t code;
    bool alt;
    bool pasted; /* part of pasted text, so never a command */
    int x, y;
};

struct key_name {
    char text[24];
};

/* The name by which actions are bound: "w", "Space", "Enter", "PgDn", "Ctrl-A", "Alt-b". */
struct key_name key_spell(struct key key);

/* Whether the key stands for a character that can be typed into text. */
bool key_is_text(struct key key);

bool key_is_mouse(struct key key);
