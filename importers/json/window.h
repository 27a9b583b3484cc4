/* The part of the input that the scanner sees. A value is scanned whole: one that runs past the window's end
 * is scanned again after the window has grown. */
#pragma once

#include "importers/common/input/input.h"
#include "importers/json/scan.h"

struct json_window {
    struct input *input;
    const uint8_t *start; /* where the input stands */
    uint64_t start_offset;
    struct json_cursor cursor;
};

struct json_window window_open(struct input *input);
/* Drops what is before the cursor, and shows more after it. All pointers into the window become invalid.
 * JSON_SHORT at the end of the input, and JSON_BAD if the window would pass LIMIT_RECORD_SIZE. */
enum json_status window_extend(struct json_window *window);
/* Passes spaces and commas. False at the end of the input. */
bool window_skip_separators(struct json_window *window);

/* As the json_scan functions, but JSON_SHORT means that the input ends. A value lasts until the next call. */
enum json_status window_scan_key(struct json_window *window, struct json_value *key);
enum json_status window_scan_value(struct json_window *window, struct json_value *value);
/* Passes a value of any size. */
enum json_status window_skip_value(struct json_window *window);
/* Passes a string of any size, giving its unescaped text to `take` a piece at a time. */
enum json_status window_stream_string(struct json_window *window,
                                      void (*take)(void *context, struct bytes piece), void *context);

static inline uint64_t window_offset(const struct json_window *window)
{
    return window->start_offset + (uint64_t)(window->cursor.at - window->start);
}
