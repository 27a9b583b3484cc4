#include "importers/json/window.h"

#include "model/limits.h"

static void show(struct json_window *window, size_t wanted)
{
    const struct bytes shown = input_peek(window->input, wanted);

    window->start = shown.data;
    window->start_offset = input_offset(window->input);
    window->cursor = json_cursor_over(shown);
}

struct json_window window_open(struct input *input)
{
    struct json_window window = {.input = input};

    show(&window, 1);
    return window;
}

enum json_status window_extend(struct json_window *window)
{
    const size_t kept = (size_t)(window->cursor.end - window->cursor.at);

    if (kept >= LIMIT_RECORD_SIZE)
        return JSON_BAD;
    input_consume(window->input, (size_t)(window->cursor.at - window->start));
    /* Doubling keeps the repeated scans of a long value linear. */
    show(window, MIN_OF(2 * kept + 1, LIMIT_RECORD_SIZE));
    return (size_t)(window->cursor.end - window->cursor.at) > kept ? JSON_OK : JSON_SHORT;
}

bool window_skip_separators(struct json_window *window)
{
    while (!json_skip_separators(&window->cursor)) {
        if (window_extend(window) != JSON_OK)
            return false;
    }
    return true;
}

static enum json_status scan_whole(struct json_window *window,
                                   enum json_status (*scan)(struct json_cursor *, struct json_value *),
                                   struct json_value *value)
{
    for (;;) {
        struct json_cursor cursor = window->cursor;
        enum json_status status = scan(&cursor, value);

        if (status == JSON_OK || status == JSON_CLOSED)
            window->cursor = cursor;
        if (status != JSON_SHORT)
            return status;
        status = window_extend(window);
        if (status != JSON_OK)
            return status;
    }
}

enum json_status window_scan_key(struct json_window *window, struct json_value *key)
{
    return window_skip_separators(window) ? scan_whole(window, json_scan_key, key) : JSON_SHORT;
}

enum json_status window_scan_value(struct json_window *window, struct json_value *value)
{
    return scan_whole(window, json_scan_value, value);
}

enum json_status window_skip_value(struct json_window *window)
{
    uint64_t depth = 0;
    enum json_status status = JSON_OK;

    do {
        if (!window_skip_separators(window))
            return JSON_SHORT;
        const uint8_t next = *window->cursor.at;
        struct json_value scalar;

        if (next == '{' || next == '[') {
            depth++;
            window->cursor.at++;
        } else if (depth && (next == '}' || next == ']' || next == ':')) {
            depth -= next != ':';
            window->cursor.at++;
        } else {
            status = scan_whole(window, json_scan_scalar, &scalar);
        }
    } while (depth && status == JSON_OK);
    return status;
}

/* Where the string ends, or else how far it can be unescaped without seeing more. */
static const uint8_t *find_piece_end(struct json_cursor cursor)
{
    enum {
        SURROGATE_PAIR_LENGTH = 12
    };
    const uint8_t *at = cursor.at;

    while ((at = json_find_quote_or_backslash(at, cursor.end)) < cursor.end && *at != '"') {
        size_t length = MAX_OF(json_escape_length(at, cursor.end), 1U);
        const size_t left = (size_t)(cursor.end - at);
        const bool starts_pair =
            length > 2 && length <= left && (at[2] | 0x20) == 'd' && strchr("89abAB", at[3]);

        if (length > left || (starts_pair && left < SURROGATE_PAIR_LENGTH && !memchr(at, '"', left)))
            break;
        at += length;
    }
    return at;
}

enum json_status window_stream_string(struct json_window *window,
                                      void (*take)(void *context, struct bytes piece), void *context)
{
    struct buffer piece = {0};
    enum json_status status = JSON_OK;

    for (window->cursor.at++; status == JSON_OK; status = window_extend(window)) {
        const uint8_t *const stop = find_piece_end(window->cursor);

        piece.size = 0;
        json_unescape(bytes_of(window->cursor.at, (size_t)(stop - window->cursor.at)), &piece);
        take(context, buffer_bytes(&piece));
        window->cursor.at = stop;
        if (stop < window->cursor.end && *stop == '"') {
            window->cursor.at++;
            break;
        }
    }
    buffer_free(&piece);
    return status;
}
