/* A borrowed range of bytes. Text from a trace may hold any byte, NUL included. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
#define CLAMPED(value, low, high) MAX_OF(low, MIN_OF(value, high))

struct bytes {
    const uint8_t *data;
    size_t size;
};

#define BYTES_LITERAL(text) ((struct bytes){(const uint8_t *)("" text), sizeof(text) - 1})
/* The two arguments that "%.*s" takes. */
#define BYTES_PRINTF(b) (int)(b).size, (b).data ? (const char *)(b).data : ""

static inline struct bytes bytes_of(const void *data, size_t size)
{
    return (struct bytes){data, size};
}

static inline struct bytes bytes_of_text(const char *text)
{
    return bytes_of(text, strlen(text));
}

static inline bool bytes_start_with(struct bytes all, struct bytes prefix)
{
    return all.size >= prefix.size && (prefix.size == 0 || memcmp(all.data, prefix.data, prefix.size) == 0);
}

static inline bool bytes_end_with(struct bytes all, struct bytes suffix)
{
    return all.size >= suffix.size &&
           (suffix.size == 0 || memcmp(all.data + all.size - suffix.size, suffix.data, suffix.size) == 0);
}

static inline bool bytes_equal(struct bytes a, struct bytes b)
{
    return a.size == b.size && bytes_start_with(a, b);
}

/* The first `count` bytes, or all if there are fewer. */
static inline struct bytes bytes_take(struct bytes all, size_t count)
{
    return bytes_of(all.data, MIN_OF(count, all.size));
}

/* What follows the first `count` bytes; empty if there are fewer. */
static inline struct bytes bytes_drop(struct bytes all, size_t count)
{
    count = MIN_OF(count, all.size);
    return count ? bytes_of(all.data + count, all.size - count) : all;
}
