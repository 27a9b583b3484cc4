/* A tolerant JSON scanner. It finds where values begin and end, and leaves their text as it is.
 *
 * Beyond the standard it accepts what trace writers really produce: commas that are extra or missing, raw
 * control bytes in strings, backslashes that escape nothing, and bare words such as NaN.
 *
 * The steps taken for every member of every event are inline, and look at 16 bytes at a time. */
#pragma once

#include "model/buffer.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum json_status {
    JSON_OK,
    JSON_CLOSED, /* the object or array has no more members; its bracket is consumed */
    JSON_SHORT,  /* the text ends first: try again from the same place with more */
    JSON_BAD,
};

enum json_kind {
    JSON_STRING,
    JSON_ESCAPED_STRING, /* holds escapes, which json_unescape() resolves */
    JSON_WORD,           /* a number, true, false, null, or whatever else stands without quotes */
    JSON_OBJECT,
    JSON_ARRAY,
};

struct json_value {
    struct bytes text; /* a string without its quotes; an object or array with its brackets */
    enum json_kind kind;
};

struct json_cursor {
    const uint8_t *at;
    const uint8_t *end;
};

static inline struct json_cursor json_cursor_over(struct bytes text)
{
    return (struct json_cursor){text.data, text.data + text.size};
}

/* A cursor before the first member of an object or array. */
static inline struct json_cursor json_cursor_inside(struct json_value container)
{
    return (struct json_cursor){container.text.data + 1, container.text.data + container.text.size};
}

static inline bool json_is_string(struct json_value value)
{
    return value.kind == JSON_STRING || value.kind == JSON_ESCAPED_STRING;
}

static inline bool json_is_space(uint8_t c)
{
    return c <= ' ';
}

/* Both return false if the text ends first. */

static inline bool json_skip_space(struct json_cursor *cursor)
{
    while (cursor->at < cursor->end && json_is_space(*cursor->at))
        cursor->at++;
    return cursor->at < cursor->end;
}

static inline bool json_skip_separators(struct json_cursor *cursor)
{
    while (cursor->at < cursor->end && (*cursor->at == ',' || json_is_space(*cursor->at)))
        cursor->at++;
    return cursor->at < cursor->end;
}

static inline const uint8_t *json_find_quote_or_backslash(const uint8_t *at, const uint8_t *end)
{
#ifdef __SSE2__
    for (; end - at >= 16; at += 16) {
        const __m128i block = _mm_loadu_si128((const void *)at);
        const int found = _mm_movemask_epi8(_mm_or_si128(_mm_cmpeq_epi8(block, _mm_set1_epi8('"')),
                                                         _mm_cmpeq_epi8(block, _mm_set1_epi8('\\'))));
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
#endif
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* A word ends at a space, a comma, a quote or a bracket. Clearing bit 5 turns { and } into [ and ]. */
static inline const uint8_t *json_find_word_end(const uint8_t *at, const uint8_t *end)
{
#ifdef __SSE2__
    for (; end - at >= 16; at += 16) {
        const __m128i block = _mm_loadu_si128((const void *)at);
        const __m128i folded = _mm_andnot_si128(_mm_set1_epi8(0x20), block);
        const __m128i low = _mm_cmpeq_epi8(_mm_min_epu8(block, _mm_set1_epi8('"')), block);
        const __m128i comma = _mm_cmpeq_epi8(block, _mm_set1_epi8(','));
        const __m128i bracket = _mm_or_si128(_mm_cmpeq_epi8(folded, _mm_set1_epi8('[')),
                                             _mm_cmpeq_epi8(folded, _mm_set1_epi8(']')));
        const int found = _mm_movemask_epi8(_mm_or_si128(_mm_or_si128(low, comma), bracket));
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
#endif
    for (; at < end; at++) {
        const uint8_t c = *at;
        if (c <= '"' || c == ',' || (c & ~0x20) == '[' || (c & ~0x20) == ']')
            break;
    }
    return at;
}

/* What the steps below fall back on. The cursor is passed and returned by value, so that the caller's can
 * stay in registers. */
struct json_scanned {
    const uint8_t *next;
    enum json_status status;
    enum json_kind kind;
};

/* `at` is the first backslash of a string, or `end`. */
struct json_scanned json_scan_escapes(const uint8_t *at, const uint8_t *end);
/* `at` is an opening bracket. Nesting past LIMIT_NESTING is JSON_BAD. */
struct json_scanned json_scan_container(const uint8_t *at, const uint8_t *end);

/* The cursor is on the opening quote. */
static inline enum json_status json_scan_string(struct json_cursor *cursor, struct json_value *string)
{
    const uint8_t *const start = cursor->at + 1;
    const uint8_t *const stop = json_find_quote_or_backslash(start, cursor->end);

    if (stop < cursor->end && *stop == '"') {
        *string = (struct json_value){{start, (size_t)(stop - start)}, JSON_STRING};
        cursor->at = stop + 1;
        return JSON_OK;
    }
    const struct json_scanned rest = json_scan_escapes(stop, cursor->end);
    *string = (struct json_value){{start, (size_t)(rest.next - 1 - start)}, rest.kind};
    cursor->at = rest.next;
    return rest.status;
}

/* Passes a string or a word. The cursor is on its first byte. */
static inline enum json_status json_scan_scalar(struct json_cursor *cursor, struct json_value *value)
{
    const uint8_t *const start = cursor->at;

    if (*start == '"')
        return json_scan_string(cursor, value);
    cursor->at = json_find_word_end(start, cursor->end);
    *value = (struct json_value){{start, (size_t)(cursor->at - start)}, JSON_WORD};
    if (cursor->at == cursor->end)
        return JSON_SHORT;
    return cursor->at == start ? JSON_BAD : JSON_OK;
}

/* Passes one whole value of any kind. The cursor is on its first byte. */
static inline enum json_status json_scan_value(struct json_cursor *cursor, struct json_value *value)
{
    const uint8_t *const start = cursor->at;

    if (*start != '{' && *start != '[')
        return json_scan_scalar(cursor, value);

    const struct json_scanned whole = json_scan_container(start, cursor->end);
    *value = (struct json_value){{start, (size_t)(whole.next - start)}, whole.kind};
    cursor->at = whole.next;
    return whole.status;
}

/* Inside an object: passes the next key and its colon, and stops on the first byte of the value. */
static inline enum json_status json_scan_key(struct json_cursor *cursor, struct json_value *key)
{
    if (!json_skip_separators(cursor))
        return JSON_SHORT;
    if (*cursor->at == '}') {
        cursor->at++;
        return JSON_CLOSED;
    }
    if (*cursor->at != '"')
        return JSON_BAD;
    if (json_scan_string(cursor, key) != JSON_OK || !json_skip_space(cursor))
        return JSON_SHORT;
    if (*cursor->at != ':')
        return JSON_BAD;
    cursor->at++;
    return json_skip_space(cursor) ? JSON_OK : JSON_SHORT;
}

/* Inside an object: passes the next key and its value. */
static inline enum json_status json_scan_member(struct json_cursor *cursor, struct json_value *key,
                                                struct json_value *value)
{
    const enum json_status status = json_scan_key(cursor, key);

    return status == JSON_OK ? json_scan_value(cursor, value) : status;
}

/* Inside an array: stops on the first byte of the next element. */
static inline enum json_status json_seek_element(struct json_cursor *cursor)
{
    if (!json_skip_separators(cursor))
        return JSON_SHORT;
    if (*cursor->at != ']')
        return JSON_OK;
    cursor->at++;
    return JSON_CLOSED;
}

/* Finds the member `key` of `object`. False if there is none, or `object` is some other kind of value. */
bool json_find_member(struct json_value object, const char *key, struct json_value *value);

/* The length of the escape that starts at the backslash `at`: 0 if JSON has no such escape, and more than
 * `end - at` if the text ends before that is known. */
size_t json_escape_length(const uint8_t *at, const uint8_t *end);

/* Adds `escaped` to `out` as UTF-8. */
void json_unescape(struct bytes escaped, struct buffer *out);

/* A value's text, with escapes resolved. It may be in `scratch`, whose contents it then replaces. */
static inline struct bytes json_text(struct json_value value, struct buffer *scratch)
{
    if (value.kind != JSON_ESCAPED_STRING)
        return value.text;
    scratch->size = 0;
    json_unescape(value.text, scratch);
    return buffer_bytes(scratch);
}

static inline bool json_is_word(struct json_value value, const char *word)
{
    return value.kind == JSON_WORD && bytes_equal(value.text, bytes_of_text(word));
}
