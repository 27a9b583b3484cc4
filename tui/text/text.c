#include "tui/text/text.h"

#include <ctype.h>
#include <utf8proc.h>

enum {
    CONTROL_PICTURES = 0x2400,
    DELETE = 0x7F,
    DELETE_PICTURE = 0x2421,
    ZERO_WIDTH_NON_JOINER = 0x200C,
    ZERO_WIDTH_JOINER = 0x200D
};

struct bytes text_of(const char *string)
{
    return bytes_of_text(string ? string : "");
}

/* Format characters are refused because some reverse the direction of all that follows them. */
static bool is_showable(utf8proc_int32_t codepoint)
{
    switch (utf8proc_category(codepoint)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return false;
    case UTF8PROC_CATEGORY_CF:
        return codepoint == ZERO_WIDTH_JOINER || codepoint == ZERO_WIDTH_NON_JOINER;
    default:
        return true;
    }
}

struct glyph text_next(struct bytes *text)
{
    const uint8_t first = text->data[0];

    if (first <= DELETE) {
        *text = bytes_drop(*text, 1);
        if (first == DELETE)
            return (struct glyph){DELETE_PICTURE, 1};
        return (struct glyph){first < ' ' ? CONTROL_PICTURES + first : first, 1};
    }

    utf8proc_int32_t codepoint = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(text->data, (utf8proc_ssize_t)text->size, &codepoint);

    *text = bytes_drop(*text, size > 0 ? (size_t)size : 1);
    if (size <= 0 || !is_showable(codepoint))
        return (struct glyph){TEXT_REPLACEMENT, 1};
    return (struct glyph){(uint32_t)codepoint, (uint8_t)utf8proc_charwidth(codepoint)};
}

size_t text_encode(uint32_t codepoint, char out[static TEXT_MAX_ENCODED])
{
    return (size_t)utf8proc_encode_char((utf8proc_int32_t)codepoint, (utf8proc_uint8_t *)out);
}

size_t text_width(struct bytes text)
{
    size_t width = 0;

    while (text.size > 0)
        width += text_next(&text).width;
    return width;
}

struct bytes text_prefix(struct bytes text, size_t columns)
{
    struct bytes rest = text;
    size_t size = 0;
    size_t width = 0;

    while (rest.size > 0) {
        width += text_next(&rest).width;
        if (width > columns)
            break;
        size = text.size - rest.size;
    }
    return (struct bytes){text.data, size};
}

/* Whether the space at `place` stands between a number and a word as short as "ms" or "kB". */
static bool precedes_unit(struct bytes text, size_t place)
{
    size_t end = place + 1;

    while (end < text.size && (isalpha(text.data[end]) || text.data[end] == '='))
        end++;
    return isdigit(text.data[place - 1]) && end - place <= sizeof "ms";
}

struct bytes text_wrap(struct bytes *text, size_t columns)
{
    struct bytes line = text_prefix(*text, columns);

    if (line.size == 0 && text->size > 0 && text->data[0] != '\n') {
        text_next(text);
        line.size = (size_t)(text->data - line.data);
        return line;
    }

    /* The byte after a full line may be the break, too. */
    const bool is_cut = line.size < text->size;
    size_t gap = SIZE_MAX;

    for (size_t i = 0; i < line.size + is_cut; i++) {
        const bool is_space = is_cut && i > 0 && line.data[i] == ' ';

        /* A number stays with its unit, if it can. */
        if (line.data[i] == '\n' || (is_space && (gap == SIZE_MAX || !precedes_unit(*text, i))))
            gap = i;
        if (line.data[i] == '\n')
            break;
    }
    if (gap != SIZE_MAX)
        line.size = gap;
    *text = bytes_drop(*text, line.size + (gap != SIZE_MAX));
    return line;
}

static uint8_t lower(uint8_t byte)
{
    return byte >= 'A' && byte <= 'Z' ? (uint8_t)(byte - 'A' + 'a') : byte;
}

bool text_contains(struct bytes text, struct bytes part)
{
    for (size_t start = 0; start + part.size <= text.size; start++) {
        size_t same = 0;

        while (same < part.size && lower(text.data[start + same]) == lower(part.data[same]))
            same++;
        if (same == part.size)
            return true;
    }
    return false;
}

static void write_codepoint(FILE *out, uint32_t codepoint)
{
    char encoded[TEXT_MAX_ENCODED];

    fwrite(encoded, 1, text_encode(codepoint, encoded), out);
}

void text_write(FILE *out, struct bytes text)
{
    while (text.size > 0)
        write_codepoint(out, text_next(&text).codepoint);
}

void text_write_fitted(FILE *out, struct bytes text, size_t columns, enum alignment alignment)
{
    if (columns == 0)
        return;

    const bool is_cut = text_prefix(text, columns).size < text.size;
    const struct bytes shown = is_cut ? text_prefix(text, columns - 1) : text;
    const int padding = (int)(columns - text_width(shown) - is_cut);

    fprintf(out, "%*s", alignment == ALIGN_RIGHT ? padding : 0, "");
    text_write(out, shown);
    if (is_cut)
        write_codepoint(out, TEXT_ELLIPSIS);
    fprintf(out, "%*s", alignment == ALIGN_LEFT ? padding : 0, "");
}
