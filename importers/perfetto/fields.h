/* Reading fields of a message without unpacking it. */
#pragma once

#include "importers/common/wire.h"

/* The first field with this number; all zeros if there is none. */
static inline struct wire_field wire_find(struct bytes message, uint32_t number)
{
    for (struct wire_field field; wire_next(&message, &field);)
        if (field.number == number)
            return field;
    return (struct wire_field){0};
}

static inline bool wire_is_message(struct bytes encoded)
{
    for (struct wire_field field; wire_next(&encoded, &field);)
        continue;
    return !encoded.size;
}

/* The numbers in one field of a repeated kind: one, or many if the writer packed them. */
struct wire_values {
    struct wire_field item;
    struct bytes packed; /* after the last, not empty if it was damaged */
    bool has_single;
};

static inline struct wire_values wire_values_of(const struct wire_field *field, enum wire_type packed_type)
{
    if (field->type != WIRE_BYTES)
        return (struct wire_values){.item = *field, .has_single = true};
    return (struct wire_values){.item = {.number = field->number, .type = packed_type},
                                .packed = field->bytes};
}

/* Moves `item` to the next number. */
static inline bool wire_values_next(struct wire_values *values)
{
    const size_t size = values->item.type == WIRE_FIXED64 ? sizeof(uint64_t) : sizeof(uint32_t);
    uint64_t bits = 0;

    if (values->has_single) {
        values->has_single = false;
        return true;
    }
    if (values->item.type == WIRE_VARINT)
        return varint_take(&values->packed, &values->item.value);
    if (values->packed.size < size)
        return false;
    memcpy(&bits, values->packed.data, size);
    values->item.value = le64toh(bits);
    values->packed = bytes_drop(values->packed, size);
    return true;
}
