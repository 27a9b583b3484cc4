#include "tui/screens/sql/input.h"

#include <sqlite3.h>

#include "sql/dialect/tokens.h"

enum {
    GUTTER = sizeof " sql> " - 1
};

/* Lays the text out, and draws the part that falls in `area`. */
struct pen {
    struct area area;
    const uint8_t *caret;
    int x, y;
    int caret_x, caret_y;
    int goal_x, goal_y;
    const uint8_t *goal; /* the last character that starts at or before that cell */
};

static struct style style_of(struct token token)
{
    if (token.kind == TOKEN_WORD &&
        sqlite3_keyword_check((const char *)token.text.data, (int)token.text.size))
        return STYLE_LINK;
    return token.kind == TOKEN_STRING ? STYLE_OF(COLOUR_RUNNING) : STYLE_PLAIN;
}

static void start_line(struct pen *pen)
{
    pen->x = 0;
    pen->y++;
}

static void note_caret(struct pen *pen, const uint8_t *at)
{
    if (at <= pen->caret) {
        pen->caret_x = pen->x;
        pen->caret_y = pen->y;
    }
    if (pen->y < pen->goal_y || (pen->y == pen->goal_y && pen->x <= pen->goal_x))
        pen->goal = at;
}

static void write_token(struct pen *pen, struct bytes text, struct style style, bool may_split)
{
    /* The last column is kept for the caret. */
    const int width = pen->area.width - 1;

    if (!may_split && pen->x > 0 && pen->x + (int)text_width(text) > width)
        start_line(pen);
    while (text.size) {
        struct bytes rest = text;
        const int advance = text_next(&rest).width;
        const struct bytes character = bytes_take(text, text.size - rest.size + text_prefix(rest, 0).size);
        const bool is_newline = text.data[0] == '\n';

        if (!is_newline && pen->x > 0 && pen->x + advance > width)
            start_line(pen);
        note_caret(pen, text.data);
        if (is_newline) {
            start_line(pen);
        } else {
            draw_bytes(pen->area, pen->x, pen->y, style, character);
            pen->x += advance;
        }
        text = bytes_drop(text, is_newline ? 1 : character.size);
    }
}

static struct pen write_query(const struct editor *editor, struct pen pen, size_t error_offset)
{
    const struct bytes all = editor->text.size ? buffer_bytes(&editor->text) : BYTES_LITERAL("");

    pen.caret = all.data + editor->caret;
    for (struct bytes rest = all; rest.size;) {
        const struct token token = token_take(&rest);
        const size_t start = all.size - rest.size - token.text.size;
        const bool is_wrong = error_offset >= start && error_offset - start < token.text.size;

        write_token(&pen, token.before, STYLE_DIM, true);
        write_token(&pen, token.text,
                    is_wrong ? STYLE(COLOUR_ERROR, COLOUR_DEFAULT, EMPHASIS_REVERSE) : style_of(token),
                    false);
    }
    note_caret(&pen, all.data + all.size);
    return pen;
}

static struct pen measure(const struct editor *editor, int width)
{
    return write_query(editor, (struct pen){.area.width = width - GUTTER}, SIZE_MAX);
}

int input_height(const struct editor *editor, int width)
{
    return measure(editor, width).y + 1;
}

void input_click(struct editor *editor, struct area area, int x, int y)
{
    const struct pen start = {.area.width = area.width - GUTTER,
                              .goal_x = MAX_OF(x - area.x - GUTTER, 0),
                              .goal_y = y - area.y + editor->top};
    const uint8_t *const goal = write_query(editor, start, SIZE_MAX).goal;

    if (goal && editor->text.size)
        editor->caret = (size_t)(goal - editor->text.data);
}

int input_draw(struct editor *editor, struct area area, bool has_focus, size_t error_offset)
{
    const struct area text = area_part(area, GUTTER, 0, area.width, area.height);
    const struct pen whole = measure(editor, area.width);
    const int last_top = whole.y + 1 - area.height;

    editor->top = has_focus ? CLAMPED(MIN_OF(editor->top, last_top),
                                      MAX_OF(whole.caret_y - area.height + 1, 0), whole.caret_y)
                            : 0;
    write_query(editor, (struct pen){.area = text, .y = -editor->top}, error_offset);
    draw_text(area, 1, 0, has_focus ? STYLE(COLOUR_ACCENT, COLOUR_DEFAULT, EMPHASIS_BOLD) : STYLE_DIM,
              editor->top ? "  ↑" : "sql>");
    if (editor->top < last_top)
        draw_text(area, GUTTER - 3, area.height - 1, STYLE_DIM, "↓");
    if (!editor->text.size)
        draw_text(text, 0, 0, STYLE_DIM,
                  "Type a query, such as  SELECT * FROM slice ORDER BY dur DESC LIMIT 20");
    if (has_focus)
        draw_caret(text, whole.caret_x, whole.caret_y - editor->top);
    return GUTTER + whole.caret_x;
}
