/* Integers in seven-bit groups, low group first, as protobuf writes them. */
#pragma once

#include "model/buffer.h"

enum {
    VARINT_MAX_SIZE = 10
};

/* Writes at most VARINT_MAX_SIZE bytes and returns the place after them. */
static inline uint8_t *varint_write(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

static inline void buffer_add_varint(struct buffer *buffer, uint64_t value)
{
    const uint8_t *end = varint_write(buffer_room(buffer, VARINT_MAX_SIZE), value);
    buffer->size = (size_t)(end - buffer->data);
}

/* Takes one varint from the front of `from`. False, with `from` unchanged, if it is cut off or too long. */
static inline bool varint_take(struct bytes *from, uint64_t *value)
{
    if (from->size && from->data[0] < 0x80) {
        *value = *from->data++;
        from->size--;
        return true;
    }
    const size_t most = MIN_OF(from->size, (size_t)VARINT_MAX_SIZE);
    uint64_t sum = 0;

    for (size_t i = 0; i < most; i++) {
        sum |= (uint64_t)(from->data[i] & 0x7f) << (7 * i);
        if (from->data[i] < 0x80) {
            *value = sum;
            from->data += i + 1;
            from->size -= i + 1;
            return true;
        }
    }
    return false;
}

/* Reads a varint that we wrote ourselves, so without checks. */
static inline uint64_t varint_read(const uint8_t **at)
{
    uint64_t value = 0;

    for (unsigned shift = 0;; shift += 7) {
        const uint8_t byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

/* Makes small negative numbers short too. */
static inline uint64_t zigzag_encode(int64_t value)
{
    return ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0);
}

static inline int64_t zigzag_decode(uint64_t code)
{
    return (int64_t)((code >> 1) ^ (0 - (code & 1)));
}
