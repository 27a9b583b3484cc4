/* Text from a trace, made safe to show and measured in terminal columns. Needs no locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "model/bytes.h"

enum {
    TEXT_ELLIPSIS = 0x2026,
    TEXT_REPLACEMENT = 0xFFFD,
    TEXT_MAX_ENCODED = 4
};

enum alignment {
    ALIGN_LEFT,
    ALIGN_RIGHT
};

/* A character that is safe to send to a terminal. */
struct glyph {
    uint32_t codepoint;
    uint8_t width; /* 0 for a combining mark, 2 for a wide character */
};

/* The bytes of a C string. NULL gives no bytes. */
struct bytes text_of(const char *string);

/* Takes one character off the front of `text`, which must not be empty. A control byte becomes its
 * picture (ESC is U+241B); bad UTF-8 and characters that steer a terminal become U+FFFD. */
struct glyph text_next(struct bytes *text);

/* Writes `codepoint` as UTF-8, with no terminator, and returns the number of bytes. */
size_t text_encode(uint32_t codepoint, char out[static TEXT_MAX_ENCODED]);

/* The columns that the cleaned text takes. */
size_t text_width(struct bytes text);

/* The longest start of `text` that fits in `columns`. Marks stay with their base character. */
struct bytes text_prefix(struct bytes text, size_t columns);

/* Takes one line of at most `columns` off the front of `text`, breaking at a newline, else at a space,
 * else anywhere. Always takes something from text that is not empty. */
struct bytes text_wrap(struct bytes *text, size_t columns);

/* Whether `part` occurs in `text`, ignoring the case of ASCII letters as SQL's LIKE does. */
bool text_contains(struct bytes text, struct bytes part);

/* Writes the cleaned text. */
void text_write(FILE *out, struct bytes text);

/* Writes the cleaned text in exactly `columns`: padded with spaces, or cut with an ellipsis. */
void text_write_fitted(FILE *out, struct bytes text, size_t columns, enum alignment alignment);
