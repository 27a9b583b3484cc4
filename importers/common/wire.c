#include "importers/common/wire.h"

void wire_add_field(struct buffer *out, const struct wire_field *field)
{
    const uint64_t little_endian = htole64(field->value);

    buffer_add_varint(out, (uint64_t)field->number << 3 | field->type);
    if (field->type == WIRE_VARINT) {
        buffer_add_varint(out, field->value);
    } else if (field->type == WIRE_BYTES) {
        buffer_add_varint(out, field->bytes.size);
        buffer_add(out, field->bytes);
    } else {
        buffer_add(
            out, bytes_of(&little_endian, field->type == WIRE_FIXED64 ? sizeof(uint64_t) : sizeof(uint32_t)));
    }
}

void wire_add_varint(struct buffer *out, uint32_t number, uint64_t value)
{
    wire_add_field(out, &(struct wire_field){.number = number, .type = WIRE_VARINT, .value = value});
}

void wire_add_fixed64(struct buffer *out, uint32_t number, uint64_t value)
{
    wire_add_field(out, &(struct wire_field){.number = number, .type = WIRE_FIXED64, .value = value});
}

void wire_add_double(struct buffer *out, uint32_t number, double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    wire_add_fixed64(out, number, bits);
}

void wire_add_bytes(struct buffer *out, uint32_t number, struct bytes value)
{
    wire_add_field(out, &(struct wire_field){.number = number, .type = WIRE_BYTES, .bytes = value});
}

void wire_add_text(struct buffer *out, uint32_t number, const char *text)
{
    wire_add_bytes(out, number, bytes_of_text(text));
}

size_t wire_begin_message(struct buffer *out, uint32_t number)
{
    wire_add_bytes(out, number, bytes_of(NULL, 0));
    return out->size;
}

void wire_end_message(struct buffer *out, size_t start)
{
    /* One byte was kept for the length; a longer one moves the message along. */
    const size_t size = out->size - start;
    uint8_t length[VARINT_MAX_SIZE];
    const size_t extra = (size_t)(varint_write(length, size) - length) - 1;

    if (extra) {
        buffer_room(out, extra);
        memmove(out->data + start + extra, out->data + start, size);
        out->size += extra;
    }
    memcpy(out->data + start - 1, length, extra + 1);
}
