#include "tui/widgets/editor.h"

#include <ctype.h>

enum reach {
    CHARACTER_BACK,
    CHARACTER_ON,
    WORD_BACK,
    WORD_ON,
    LINE_START,
    LINE_END,
    LINE_UP,
    LINE_DOWN
};

void editor_free(struct editor *editor)
{
    buffer_free(&editor->text);
    buffer_free(&editor->killed);
}

const char *editor_text(struct editor *editor)
{
    return buffer_text(&editor->text);
}

static struct bytes text_between(const struct editor *editor, size_t from, size_t to)
{
    return bytes_drop(bytes_take(buffer_bytes(&editor->text), to), from);
}

void editor_replace(struct editor *editor, size_t from, size_t to, struct bytes text)
{
    struct buffer changed = {0};

    buffer_add(&changed, text_between(editor, 0, from));
    buffer_add(&changed, text);
    editor->caret = changed.size;
    buffer_add(&changed, text_between(editor, to, SIZE_MAX));
    buffer_free(&editor->text);
    editor->text = changed;
    editor->changes++;
}

void editor_set(struct editor *editor, const char *text)
{
    editor_replace(editor, 0, editor->text.size, text_of(text));
}

void editor_insert(struct editor *editor, struct bytes text)
{
    editor_replace(editor, editor->caret, editor->caret, text);
}

bool editor_type(struct editor *editor, struct key key)
{
    char encoded[TEXT_MAX_ENCODED];

    if (key_is_text(key))
        editor_insert(editor, bytes_of(encoded, text_encode(key.code, encoded)));
    else if (key.pasted && (key.code == KEYCODE_ENTER || key.code == '\n'))
        editor_insert(editor, text_of(editor->is_multiline ? "\n" : " "));
    else if (key.pasted && key.code == KEYCODE_TAB)
        editor_insert(editor, text_of("  "));
    else
        return false;
    return true;
}

static size_t line_start(const struct editor *editor, size_t offset)
{
    while (offset > 0 && editor->text.data[offset - 1] != '\n')
        offset--;
    return offset;
}

static size_t line_end(const struct editor *editor, size_t offset)
{
    while (offset < editor->text.size && editor->text.data[offset] != '\n')
        offset++;
    return offset;
}

/* The offset after the character at `offset` and its combining marks. */
static size_t character_end(const struct editor *editor, size_t offset)
{
    struct bytes rest = text_between(editor, offset, SIZE_MAX);

    if (rest.size > 0)
        text_next(&rest);
    return editor->text.size - rest.size + text_prefix(rest, 0).size;
}

static size_t character_start(const struct editor *editor, size_t end)
{
    size_t start = end > 0 ? line_start(editor, end - 1) : 0;

    while (character_end(editor, start) < end)
        start = character_end(editor, start);
    return start;
}

static bool is_word_byte(uint8_t byte)
{
    return byte >= 0x80 || byte == '_' || isalnum(byte);
}

static size_t word_start(const struct editor *editor, size_t offset)
{
    while (offset > 0 && !is_word_byte(editor->text.data[offset - 1]))
        offset--;
    while (offset > 0 && is_word_byte(editor->text.data[offset - 1]))
        offset--;
    return offset;
}

static size_t word_end(const struct editor *editor, size_t offset)
{
    while (offset < editor->text.size && !is_word_byte(editor->text.data[offset]))
        offset++;
    while (offset < editor->text.size && is_word_byte(editor->text.data[offset]))
        offset++;
    return offset;
}

/* The place under or over the caret, in the line that holds `offset`. */
static size_t same_column(const struct editor *editor, size_t offset)
{
    const size_t column = text_width(text_between(editor, line_start(editor, editor->caret), editor->caret));
    const size_t start = line_start(editor, offset);

    return start + text_prefix(text_between(editor, start, line_end(editor, offset)), column).size;
}

static size_t offset_at(const struct editor *editor, enum reach reach)
{
    switch (reach) {
    case CHARACTER_BACK:
        return character_start(editor, editor->caret);
    case CHARACTER_ON:
        return character_end(editor, editor->caret);
    case WORD_BACK:
        return word_start(editor, editor->caret);
    case WORD_ON:
        return word_end(editor, editor->caret);
    case LINE_START:
        return line_start(editor, editor->caret);
    case LINE_END:
        return line_end(editor, editor->caret);
    case LINE_UP:
        return same_column(editor, line_start(editor, editor->caret) - 1);
    case LINE_DOWN:
        return same_column(editor, line_end(editor, editor->caret) + 1);
    }
    return editor->caret;
}

static void go(void *state, int reach)
{
    struct editor *editor = state;

    editor->caret = offset_at(editor, reach);
}

static void erase(void *state, int reach)
{
    struct editor *editor = state;
    const size_t other = offset_at(editor, reach);
    const size_t from = MIN_OF(other, editor->caret);
    const size_t to = MAX_OF(other, editor->caret);

    if (from == to)
        return;
    if (reach != CHARACTER_BACK && reach != CHARACTER_ON) {
        editor->killed.size = 0;
        buffer_add(&editor->killed, text_between(editor, from, to));
    }
    editor_replace(editor, from, to, text_of(""));
}

static void yank(void *state)
{
    struct editor *editor = state;

    editor_insert(editor, buffer_bytes(&editor->killed));
}

static bool has_line_above(const void *state)
{
    const struct editor *editor = state;

    return line_start(editor, editor->caret) > 0;
}

static bool has_line_below(const void *state)
{
    const struct editor *editor = state;

    return line_end(editor, editor->caret) < editor->text.size;
}

static const struct action actions[] = {
    {{"Left", "Ctrl-B"}, NULL, "Back a character", .run_with = go, CHARACTER_BACK},
    {{"Right", "Ctrl-F"}, NULL, "Forward a character", .run_with = go, CHARACTER_ON},
    {{"Ctrl-Left", "Alt-b"}, NULL, "Back a word", .run_with = go, WORD_BACK},
    {{"Ctrl-Right", "Alt-f"}, NULL, "Forward a word", .run_with = go, WORD_ON},
    {{"Home", "Ctrl-A"}, NULL, "To the start of the line", .run_with = go, LINE_START},
    {{"End", "Ctrl-E"}, NULL, "To the end of the line", .run_with = go, LINE_END},
    {{"Up"}, NULL, "Up a line", .run_with = go, LINE_UP, has_line_above},
    {{"Down"}, NULL, "Down a line", .run_with = go, LINE_DOWN, has_line_below},
    {{"Backspace"}, NULL, "Delete the character before", .run_with = erase, CHARACTER_BACK},
    {{"Delete", "Ctrl-D"}, NULL, "Delete the character after", .run_with = erase, CHARACTER_ON},
    {{"Ctrl-W", "Alt-Backspace"}, NULL, "Cut the word before", .run_with = erase, WORD_BACK},
    {{"Alt-d"}, NULL, "Cut the word after", .run_with = erase, WORD_ON},
    {{"Ctrl-U"}, NULL, "Cut to the start of the line", .run_with = erase, LINE_START},
    {{"Ctrl-K"}, NULL, "Cut to the end of the line", .run_with = erase, LINE_END},
    {{"Ctrl-Y"}, NULL, "Put back what was cut", .run = yank},
};

const struct action_table editor_keys = ACTION_TABLE("Typing", actions);

void editor_draw(struct editor *editor, struct area area)
{
    const int column = (int)text_width(text_between(editor, 0, editor->caret));

    editor->left = column < area.width ? 0 : CLAMPED(editor->left, column - area.width + 1, column);
    draw_bytes(area, -editor->left, 0, STYLE_PLAIN, buffer_bytes(&editor->text));
    draw_caret(area, column - editor->left, 0);
}
