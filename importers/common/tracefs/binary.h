/* Takes values from the front of bytes that another machine wrote. Reading past the end gives zeros and
 * sets `ran_out`, so a run of reads needs only one check. */
#pragma once

#include <endian.h>

#include "model/bytes.h"

struct binary {
    struct bytes rest;
    bool is_big_endian;
    bool ran_out;
};

/* `size` is 1, 2, 4 or 8. */
static inline uint64_t binary_load(const uint8_t *data, size_t size, bool is_big_endian)
{
    uint16_t two;
    uint32_t four;
    uint64_t eight;

    switch (size) {
    case 1:
        return data[0];
    case sizeof two:
        memcpy(&two, data, sizeof two);
        return is_big_endian ? be16toh(two) : le16toh(two);
    case sizeof four:
        memcpy(&four, data, sizeof four);
        return is_big_endian ? be32toh(four) : le32toh(four);
    default:
        memcpy(&eight, data, sizeof eight);
        return is_big_endian ? be64toh(eight) : le64toh(eight);
    }
}

static inline int64_t binary_extend_sign(uint64_t value, size_t size)
{
    const uint64_t sign = (uint64_t)1 << (8 * size - 1);
    return (int64_t)((value ^ sign) - sign);
}

static inline struct bytes binary_bytes(struct binary *in, uint64_t size)
{
    const bool fits = size <= in->rest.size;
    const struct bytes taken = bytes_take(in->rest, fits ? (size_t)size : 0);

    in->rest = bytes_drop(in->rest, fits ? taken.size : SIZE_MAX);
    in->ran_out |= !fits;
    return taken;
}

static inline uint64_t binary_number(struct binary *in, size_t size)
{
    const struct bytes taken = binary_bytes(in, size);
    return taken.size ? binary_load(taken.data, size, in->is_big_endian) : 0;
}

/* Bytes that follow their size, which itself takes `size_size` bytes. */
static inline struct bytes binary_sized(struct binary *in, size_t size_size)
{
    return binary_bytes(in, binary_number(in, size_size));
}

static inline struct bytes before_nul(struct bytes text)
{
    return text.size ? bytes_of(text.data, strnlen((const char *)text.data, text.size)) : text;
}

/* Text that ends with a NUL. */
static inline struct bytes binary_text(struct binary *in)
{
    const struct bytes text = before_nul(in->rest);

    binary_bytes(in, (uint64_t)text.size + 1);
    return text;
}

/* Reads other bytes in the same byte order. */
static inline struct binary binary_over(const struct binary *like, struct bytes bytes)
{
    return (struct binary){.rest = bytes, .is_big_endian = like->is_big_endian};
}
