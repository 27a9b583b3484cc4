/* Growing bytes. All zeros is an empty buffer; set `size` to 0 to use it again. */
#pragma once

#include "model/memory.h"

struct buffer {
    uint8_t *data;
    size_t size, capacity;
};

/* Makes room for `count` more bytes and returns where they go. The caller then adds to `size`. */
static inline uint8_t *buffer_room(struct buffer *buffer, size_t count)
{
    if (count >= buffer->capacity - buffer->size)
        buffer->data = vector_grow(buffer->data, &buffer->capacity, buffer->size + count + 1, 1);
    return buffer->data + buffer->size;
}

static inline void buffer_add(struct buffer *buffer, struct bytes added)
{
    if (added.size) {
        memcpy(buffer_room(buffer, added.size), added.data, added.size);
        buffer->size += added.size;
    }
}

static inline void buffer_add_byte(struct buffer *buffer, uint8_t byte)
{
    *buffer_room(buffer, 1) = byte;
    buffer->size++;
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, bytes_of_text(text));
}

static inline struct bytes buffer_bytes(const struct buffer *buffer)
{
    return bytes_of(buffer->data, buffer->size);
}

__attribute__((format(printf, 2, 3))) void buffer_printf(struct buffer *buffer, const char *format, ...);
/* The contents with a NUL after them; valid until the buffer changes. */
const char *buffer_text(struct buffer *buffer);
void buffer_free(struct buffer *buffer);
