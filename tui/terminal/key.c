#include "tui/terminal/key.h"

#include <stdio.h>

#include "model/bytes.h"
#include "tui/text/text.h"

static const struct {
    uint32_t code;
    const char *name;
} named_keys[] = {
    {' ', "Space"},
    {KEYCODE_TAB, "Tab"},
    {KEYCODE_ENTER, "Enter"},
    {KEYCODE_ESCAPE, "Esc"},
    {KEYCODE_BACKSPACE, "Backspace"},
    {KEYCODE_UP, "Up"},
    {KEYCODE_DOWN, "Down"},
    {KEYCODE_LEFT, "Left"},
    {KEYCODE_RIGHT, "Right"},
    {KEYCODE_WORD_LEFT, "Ctrl-Left"},
    {KEYCODE_WORD_RIGHT, "Ctrl-Right"},
    {KEYCODE_PAGE_UP, "PgUp"},
    {KEYCODE_PAGE_DOWN, "PgDn"},
    {KEYCODE_HOME, "Home"},
    {KEYCODE_END, "End"},
    {KEYCODE_DELETE, "Delete"},
    {KEYCODE_BACK_TAB, "Shift-Tab"},
    {KEYCODE_F1, "F1"},
    {KEYCODE_F10, "F10"},
};

struct key_name key_spell(struct key key)
{
    const char *const alt = key.alt ? "Alt-" : "";
    struct key_name name = {""};

    for (size_t i = 0; i < COUNT_OF(named_keys); i++) {
        if (named_keys[i].code == key.code) {
            snprintf(name.text, sizeof name.text, "%s%s", alt, named_keys[i].name);
            return name;
        }
    }
    if (key.code < ' ') {
        snprintf(name.text, sizeof name.text, "%sCtrl-%c", alt, (char)(key.code + 'A' - 1));
    } else if (key.code < KEYCODE_UP) {
        char encoded[TEXT_MAX_ENCODED + 1] = "";

        text_encode(key.code, encoded);
        snprintf(name.text, sizeof name.text, "%s%s", alt, encoded);
    }
    return name;
}

bool key_is_text(struct key key)
{
    return !key.alt && key.code >= ' ' && key.code != KEYCODE_BACKSPACE && key.code < KEYCODE_UP;
}

bool key_is_mouse(struct key key)
{
    return key.code >= KEYCODE_CLICK;
}
