/* Looks up the low-numbered fields of an encoded message. As in any protobuf reader, the last of a number
 * wins. */
#pragma once

#include "importers/common/wire.h"

enum {
    FIELDS_INDEXED = 32
};

struct fields {
    uint32_t has_number, has_bytes; /* a bit for each field */
    uint64_t numbers[FIELDS_INDEXED];
    struct bytes bytes[FIELDS_INDEXED];
};

/* False if the message is damaged. */
static inline bool fields_read(struct fields *fields, struct bytes message)
{
    fields->has_number = fields->has_bytes = 0;
    for (struct wire_field field; wire_next(&message, &field);) {
        if (field.number >= FIELDS_INDEXED)
            continue;
        if (field.type == WIRE_VARINT) {
            fields->has_number |= 1U << field.number;
            fields->numbers[field.number] = field.value;
        } else if (field.type == WIRE_BYTES) {
            fields->has_bytes |= 1U << field.number;
            fields->bytes[field.number] = field.bytes;
        }
    }
    return !message.size;
}

static inline bool fields_have_number(const struct fields *fields, uint32_t field)
{
    return fields->has_number >> field & 1;
}

/* 0 if it is absent, which as a pid is the idle task and so nobody's. */
static inline uint64_t fields_number(const struct fields *fields, uint32_t field)
{
    return fields_have_number(fields, field) ? fields->numbers[field] : 0;
}

static inline int32_t fields_id(const struct fields *fields, uint32_t field)
{
    return (int32_t)fields_number(fields, field);
}

/* NULL data if it is absent. */
static inline struct bytes fields_bytes(const struct fields *fields, uint32_t field)
{
    return fields->has_bytes >> field & 1 ? fields->bytes[field] : bytes_of(NULL, 0);
}
