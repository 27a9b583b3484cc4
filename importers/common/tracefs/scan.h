/* Reads the text that the kernel prints, from the front of `*rest`. Nothing here depends on the locale.
 * A function that returns false leaves `*rest` as it was. */
#pragma once

#include "model/bytes.h"

static inline bool is_digit(uint8_t c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(uint8_t c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_word_byte(uint8_t c)
{
    return is_letter(c) || is_digit(c) || c == '_';
}

static inline bool is_blank(uint8_t c)
{
    return c == ' ' || c == '\t';
}

/* `count` is at most the size of `*rest`. */
static inline struct bytes scan_count(struct bytes *rest, size_t count)
{
    struct bytes taken = bytes_of(rest->data, count);
    *rest = bytes_drop(*rest, count);
    return taken;
}

static inline struct bytes scan_while(struct bytes *rest, bool (*wanted)(uint8_t))
{
    size_t count = 0;
    while (count < rest->size && wanted(rest->data[count]))
        count++;
    return scan_count(rest, count);
}

static inline bool scan_blanks(struct bytes *rest)
{
    return scan_while(rest, is_blank).size > 0;
}

static inline bool scan_byte(struct bytes *rest, uint8_t wanted)
{
    if (rest->size == 0 || rest->data[0] != wanted)
        return false;
    scan_count(rest, 1);
    return true;
}

static inline bool scan_prefix(struct bytes *rest, struct bytes prefix)
{
    if (!bytes_start_with(*rest, prefix))
        return false;
    scan_count(rest, prefix.size);
    return true;
}

#define scan_literal(rest, text) scan_prefix(rest, BYTES_LITERAL(text))

/* Gives what precedes the next `end`, or all that is left, and moves past the `end`. */
static inline struct bytes scan_until(struct bytes *rest, uint8_t end)
{
    const uint8_t *found = rest->size ? memchr(rest->data, end, rest->size) : NULL;
    struct bytes taken = scan_count(rest, found ? (size_t)(found - rest->data) : rest->size);
    *rest = bytes_drop(*rest, 1);
    return taken;
}

/* False for no digits, and for more than 64 bits. */
static inline bool scan_decimal(struct bytes *rest, uint64_t *value)
{
    enum {
        DIGITS_THAT_ALWAYS_FIT = 19
    };
    uint64_t sum = 0;
    size_t count = 0;
    for (; count < rest->size && is_digit(rest->data[count]); count++) {
        uint64_t digit = (uint64_t)(rest->data[count] - '0');
        if (count >= DIGITS_THAT_ALWAYS_FIT && sum > (UINT64_MAX - digit) / 10)
            return false;
        sum = sum * 10 + digit;
    }
    *value = sum;
    return scan_count(rest, count).size > 0;
}

/* With or without "0x". */
bool scan_hex(struct bytes *rest, uint64_t *value);
/* Decimal with an optional minus sign, or hexadecimal after "0x". A value past INT64_MAX keeps its bits. */
static inline bool scan_integer(struct bytes *rest, int64_t *value)
{
    struct bytes after = *rest;
    bool negative = scan_byte(&after, '-');
    uint64_t size;
    if (!(bytes_start_with(after, BYTES_LITERAL("0x")) ? scan_hex(&after, &size)
                                                       : scan_decimal(&after, &size)))
        return false;
    if (negative && size > (uint64_t)INT64_MAX + 1)
        return false;
    *value = (int64_t)(negative ? 0 - size : size);
    *rest = after;
    return true;
}
/* Moves past the first `wanted`, giving what came before it in `*before` unless that is NULL. */
bool scan_past(struct bytes *rest, struct bytes wanted, struct bytes *before);
/* The next run of bytes that are not blank; empty at the end. */
struct bytes scan_token(struct bytes *rest);

static inline bool text_contains(struct bytes text, struct bytes wanted)
{
    return scan_past(&text, wanted, NULL);
}

static inline struct bytes text_trim_end(struct bytes text)
{
    while (text.size && is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

static inline struct bytes text_trim(struct bytes text)
{
    scan_blanks(&text);
    return text_trim_end(text);
}

#define text_is(text, literal) bytes_equal(text, BYTES_LITERAL(literal))
#define text_starts(text, literal) bytes_start_with(text, BYTES_LITERAL(literal))
#define text_ends(text, literal) bytes_end_with(text, BYTES_LITERAL(literal))
#define text_has(text, literal) text_contains(text, BYTES_LITERAL(literal))
