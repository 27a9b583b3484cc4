/* The protobuf wire format, for messages too frequent to unpack with protobuf-c, and for writing. */
#pragma once

#include <endian.h>

#include "model/varint.h"

enum wire_type {
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_BYTES = 2,
    WIRE_FIXED32 = 5
};

struct wire_field {
    uint32_t number;
    enum wire_type type;
    uint64_t value;     /* 0 for WIRE_BYTES */
    struct bytes bytes; /* empty unless WIRE_BYTES */
};

/* Takes the next field from the front of `message`. After false, `message` is empty if it ended properly,
 * and otherwise starts at the damage. */
__attribute__((always_inline)) static inline bool wire_next(struct bytes *message, struct wire_field *field)
{
    struct bytes rest = *message;
    uint64_t tag;
    uint64_t size = 0;

    if (!varint_take(&rest, &tag) || tag < 8 || tag > UINT32_MAX)
        return false;
    *field = (struct wire_field){.number = (uint32_t)(tag >> 3), .type = (enum wire_type)(tag & 7)};
    if (field->type == WIRE_VARINT) {
        if (!varint_take(&rest, &field->value))
            return false;
    } else if (field->type == WIRE_BYTES) {
        if (!varint_take(&rest, &size) || size > rest.size)
            return false;
        field->bytes = bytes_of(rest.data, size);
    } else if (field->type == WIRE_FIXED64 && rest.size >= sizeof(uint64_t)) {
        size = sizeof(uint64_t);
        memcpy(&field->value, rest.data, sizeof(uint64_t));
        field->value = le64toh(field->value);
    } else if (field->type == WIRE_FIXED32 && rest.size >= sizeof(uint32_t)) {
        uint32_t word;
        size = sizeof word;
        memcpy(&word, rest.data, sizeof word);
        field->value = le32toh(word);
    } else {
        return false;
    }
    *message = bytes_of(rest.data + size, rest.size - size);
    return true;
}

/* The value of a `double` or a `float` field. */
static inline double wire_real(const struct wire_field *field)
{
    const uint32_t low = (uint32_t)field->value;
    double wide;
    float narrow;

    memcpy(&wide, &field->value, sizeof wide);
    memcpy(&narrow, &low, sizeof narrow);
    return field->type == WIRE_FIXED32 ? (double)narrow : wide;
}

void wire_add_varint(struct buffer *out, uint32_t number, uint64_t value);
void wire_add_fixed64(struct buffer *out, uint32_t number, uint64_t value);
void wire_add_double(struct buffer *out, uint32_t number, double value);
void wire_add_bytes(struct buffer *out, uint32_t number, struct bytes value);
void wire_add_text(struct buffer *out, uint32_t number, const char *text);
void wire_add_field(struct buffer *out, const struct wire_field *field);
/* A nested message is all that is added between these two; pass the first one's result to the second. */
size_t wire_begin_message(struct buffer *out, uint32_t number);
void wire_end_message(struct buffer *out, size_t start);
