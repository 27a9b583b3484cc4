#include "sql/json_text.h"

#include <math.h>
#include <stdio.h>
#include <utf8proc.h>

enum {
    LAST_SINGLE_ESCAPE = 0xFFFF,
    REPLACEMENT_CHARACTER = 0xFFFD,
    LONGEST_NUMBER = 32
};

static bool is_plain(uint8_t byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

static bool is_invisible(int32_t codepoint)
{
    const utf8proc_category_t category = utf8proc_category(codepoint);

    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

/* Adds the first character of `text`, and returns how many bytes it took. */
static size_t add_character(struct buffer *json, struct bytes text)
{
    int32_t codepoint;
    const utf8proc_ssize_t size = utf8proc_iterate(text.data, (utf8proc_ssize_t)text.size, &codepoint);

    if (size <= 0) {
        buffer_printf(json, "\\u%04x", REPLACEMENT_CHARACTER);
        return 1;
    }
    if (codepoint == '"' || codepoint == '\\')
        buffer_printf(json, "\\%c", codepoint);
    else if (codepoint == '\n' || codepoint == '\t')
        buffer_add_text(json, codepoint == '\n' ? "\\n" : "\\t");
    else if (codepoint <= LAST_SINGLE_ESCAPE && is_invisible(codepoint))
        buffer_printf(json, "\\u%04x", (unsigned)codepoint);
    else
        buffer_add(json, bytes_take(text, (size_t)size));
    return (size_t)size;
}

void json_add_string(struct buffer *json, struct bytes text)
{
    buffer_add_byte(json, '"');
    while (text.size) {
        size_t plain = 0;

        while (plain < text.size && is_plain(text.data[plain]))
            plain++;
        buffer_add(json, bytes_take(text, plain));
        text = bytes_drop(text, plain ? plain : add_character(json, text));
    }
    buffer_add_byte(json, '"');
}

void json_add_integer(struct buffer *json, int64_t integer)
{
    char digits[LONGEST_NUMBER];

    buffer_add_text(json, sqlite3_snprintf(sizeof digits, digits, "%lld", (long long)integer));
}

void json_add_real(struct buffer *json, double real)
{
    char digits[LONGEST_NUMBER];

    if (!isfinite(real)) {
        buffer_add_text(json, isnan(real) ? "null" : real < 0 ? "-1e999" : "1e999");
        return;
    }
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, real);
        if (strtod(digits, NULL) == real)
            break;
    }
    buffer_add_text(json, digits);
    if (!strpbrk(digits, ".e"))
        buffer_add_text(json, ".0");
}

void json_add_value(struct buffer *json, struct sql_value value)
{
    if (value.type == SQLITE_INTEGER) {
        json_add_integer(json, value.integer);
    } else if (value.type == SQLITE_FLOAT) {
        json_add_real(json, value.real);
    } else if (value.type == SQLITE_TEXT) {
        json_add_string(json, value.text);
    } else if (value.type == SQLITE_BLOB) {
        buffer_add_byte(json, '"');
        for (size_t i = 0; i < value.text.size; i++)
            buffer_printf(json, "%02x", value.text.data[i]);
        buffer_add_byte(json, '"');
    } else {
        buffer_add_text(json, "null");
    }
}
