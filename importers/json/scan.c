#include "importers/json/scan.h"

#include "model/limits.h"

enum {
    UNICODE_ESCAPE_LENGTH = 6,
    REPLACEMENT_CHARACTER = 0xfffd,
};

static int hex_digit(uint8_t c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    c |= 0x20;
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* The byte that a backslash and `letter` stand for, or 0. */
static uint8_t simple_escape(uint8_t letter)
{
    switch (letter) {
    case '"':
    case '\\':
    case '/':
        return letter;
    case 'b':
        return '\b';
    case 'f':
        return '\f';
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    default:
        return 0;
    }
}

size_t json_escape_length(const uint8_t *at, const uint8_t *end)
{
    if (end - at < 2 || simple_escape(at[1]))
        return 2;
    if (at[1] != 'u')
        return 0;
    for (int i = 2; i < UNICODE_ESCAPE_LENGTH && i < end - at; i++) {
        if (hex_digit(at[i]) < 0)
            return 0;
    }
    return UNICODE_ESCAPE_LENGTH;
}

/* Whether what comes at `at` is what follows a string. At the end of the text the answer does not matter. */
static bool can_follow_string(const uint8_t *at, const uint8_t *end)
{
    struct json_cursor cursor = {at, end};

    return json_skip_space(&cursor) && strchr(",:}]", *cursor.at);
}

/* One backslash that escapes nothing shows that the writer did no escaping, as in D:\work\new\. Then all the
 * string's backslashes are its own, even one before the closing quote. */
struct json_scanned json_scan_escapes(const uint8_t *at, const uint8_t *end)
{
    enum json_kind kind = JSON_ESCAPED_STRING;

    while (at < end && *at != '"') {
        size_t length = json_escape_length(at, end);
        if (length > (size_t)(end - at))
            return (struct json_scanned){end, JSON_SHORT, kind};
        if (length == 0)
            kind = JSON_STRING;
        if (length == 0 || (kind == JSON_STRING && at[1] == '"' && can_follow_string(at + 2, end)))
            length = 1;
        at = json_find_quote_or_backslash(at + length, end);
    }
    if (at == end)
        return (struct json_scanned){end, JSON_SHORT, kind};
    return (struct json_scanned){at + 1, JSON_OK, kind};
}

/* Passes a key, or the separators before an element. */
static inline enum json_status seek_value(struct json_cursor *cursor, enum json_kind container)
{
    struct json_value key;

    return container == JSON_OBJECT ? json_scan_key(cursor, &key) : json_seek_element(cursor);
}

static enum json_kind kind_opened_by(uint8_t bracket)
{
    return bracket == '{' ? JSON_OBJECT : JSON_ARRAY;
}

/* Checks the whole syntax rather than only counting brackets, so that an event that breaks off in the middle
 * of a file is found out at once, and does not swallow those after it. */
struct json_scanned json_scan_container(const uint8_t *at, const uint8_t *end)
{
    struct json_cursor cursor = {at + 1, end};
    const enum json_kind kind = kind_opened_by(*at);
    uint8_t open[LIMIT_NESTING];
    size_t depth = 0;

    open[0] = (uint8_t)kind;
    for (;;) {
        enum json_status status = seek_value(&cursor, open[depth]);
        if (status == JSON_CLOSED) {
            if (depth-- == 0)
                return (struct json_scanned){cursor.at, JSON_OK, kind};
            continue;
        }
        if (status == JSON_OK && (*cursor.at == '{' || *cursor.at == '[')) {
            if (++depth == LIMIT_NESTING)
                return (struct json_scanned){cursor.at, JSON_BAD, kind};
            open[depth] = (uint8_t)kind_opened_by(*cursor.at++);
            continue;
        }
        struct json_value scalar;
        if (status == JSON_OK)
            status = json_scan_scalar(&cursor, &scalar);
        /* After a lost quote, strings and words alternate with nothing between them. */
        if (status == JSON_OK && cursor.at < end && *cursor.at == '"' && scalar.kind == JSON_WORD)
            status = JSON_BAD;
        if (status != JSON_OK)
            return (struct json_scanned){cursor.at, status, kind};
    }
}

bool json_find_member(struct json_value object, const char *key, struct json_value *value)
{
    if (object.kind != JSON_OBJECT)
        return false;

    struct json_cursor cursor = json_cursor_inside(object);
    struct json_value found;

    while (json_scan_member(&cursor, &found, value) == JSON_OK) {
        if (bytes_equal(found.text, bytes_of_text(key)))
            return true;
    }
    return false;
}

static bool is_unicode_escape(const uint8_t *at, const uint8_t *end)
{
    return end - at >= UNICODE_ESCAPE_LENGTH && *at == '\\' &&
           json_escape_length(at, end) == UNICODE_ESCAPE_LENGTH;
}

static uint32_t take_code_unit(const uint8_t **at)
{
    uint32_t unit = 0;

    for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++)
        unit = unit * 16 + (uint32_t)hex_digit((*at)[i]);
    *at += UNICODE_ESCAPE_LENGTH;
    return unit;
}

/* Takes one \u escape, or the two of a surrogate pair. */
static uint32_t take_code_point(const uint8_t **at, const uint8_t *end)
{
    const uint32_t high = take_code_unit(at);

    if (high < 0xd800 || high > 0xdfff)
        return high;

    const uint8_t *after = *at;
    const uint32_t low = high < 0xdc00 && is_unicode_escape(after, end) ? take_code_unit(&after) : 0;
    if (low < 0xdc00 || low > 0xdfff)
        return REPLACEMENT_CHARACTER;
    *at = after;
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

static void add_utf8(struct buffer *out, uint32_t code)
{
    static const uint8_t lead_bits[] = {0x00, 0xc0, 0xe0, 0xf0};
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

    buffer_add_byte(out, (uint8_t)(lead_bits[trailing] | code >> (6 * trailing)));
    while (trailing-- > 0)
        buffer_add_byte(out, (uint8_t)(0x80 | ((code >> (6 * trailing)) & 0x3f)));
}

void json_unescape(struct bytes escaped, struct buffer *out)
{
    const uint8_t *at = escaped.data;
    const uint8_t *const end = at + escaped.size;

    while (at < end) {
        if (*at == '\\' && end - at >= 2 && simple_escape(at[1])) {
            buffer_add_byte(out, simple_escape(at[1]));
            at += 2;
        } else if (is_unicode_escape(at, end)) {
            add_utf8(out, take_code_point(&at, end));
        } else {
            const uint8_t *const plain_end = json_find_quote_or_backslash(at + 1, end);

            buffer_add(out, bytes_of(at, (size_t)(plain_end - at)));
            at = plain_end;
        }
    }
}
