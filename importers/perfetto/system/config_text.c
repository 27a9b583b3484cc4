#include "importers/perfetto/system/config_text.h"

#include <inttypes.h>

#include "importers/common/wire.h"
#include "importers/config.pb-c.h"

enum {
    INDENT = 2,
    /* No real configuration comes near this, and its text is many times its size. */
    MAX_TEXT_SIZE = 1 << 20
};

static void add_quoted(struct buffer *out, struct bytes text)
{
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        const uint8_t byte = text.data[i];

        if (byte < ' ')
            buffer_printf(out, "\\%03o", byte);
        else
            buffer_printf(out, "%s%c", byte == '"' || byte == '\\' ? "\\" : "", byte);
    }
    buffer_add_byte(out, '"');
}

static void add_number(struct buffer *out, const ProtobufCFieldDescriptor *declared, uint64_t value)
{
    const ProtobufCEnumValue *named =
        declared->type == PROTOBUF_C_TYPE_ENUM
            ? protobuf_c_enum_descriptor_get_value(declared->descriptor, (int)value)
            : NULL;

    if (named)
        buffer_add_text(out, named->name);
    else if (declared->type == PROTOBUF_C_TYPE_BOOL)
        buffer_add_text(out, value ? "true" : "false");
    else
        buffer_printf(out, "%" PRId64, (int64_t)value);
}

/* No message in config.proto contains itself, which bounds the recursion. */
static void add_fields(struct buffer *out, const ProtobufCMessageDescriptor *type, struct bytes encoded,
                       int indent)
{
    for (struct wire_field field; wire_next(&encoded, &field);) {
        const ProtobufCFieldDescriptor *declared =
            protobuf_c_message_descriptor_get_field(type, field.number);

        buffer_printf(out, "%*s", indent, "");
        if (out->size + field.bytes.size > MAX_TEXT_SIZE) {
            buffer_add_text(out, "# the rest is too long to show\n");
            return;
        }
        if (declared && field.type == WIRE_VARINT) {
            buffer_printf(out, "%s: ", declared->name);
            add_number(out, declared, field.value);
        } else if (declared && declared->type == PROTOBUF_C_TYPE_STRING) {
            buffer_printf(out, "%s: ", declared->name);
            add_quoted(out, field.bytes);
        } else if (declared && declared->type == PROTOBUF_C_TYPE_MESSAGE) {
            buffer_printf(out, "%s {\n", declared->name);
            add_fields(out, declared->descriptor, field.bytes, indent + INDENT);
            buffer_printf(out, "%*s}", indent, "");
        } else if (field.type == WIRE_BYTES) {
            buffer_printf(out, "# field %" PRIu32 ": %zu bytes", field.number, field.bytes.size);
        } else {
            buffer_printf(out, "# field %" PRIu32 ": %" PRIu64, field.number, field.value);
        }
        buffer_add_byte(out, '\n');
    }
}

void config_text_add(struct buffer *out, struct bytes encoded)
{
    add_fields(out, &config__trace__descriptor, encoded, 0);
}
