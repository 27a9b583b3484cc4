/* The names and types of protobuf fields: a few that are built in, and all that the trace describes. */
#pragma once

#include "model/trace.h"

/* As numbered in protobuf's descriptors. */
enum field_type {
    FIELD_DOUBLE = 1,
    FIELD_FLOAT = 2,
    FIELD_INT64 = 3,
    FIELD_UINT64 = 4,
    FIELD_INT32 = 5,
    FIELD_FIXED64 = 6,
    FIELD_FIXED32 = 7,
    FIELD_BOOL = 8,
    FIELD_STRING = 9,
    FIELD_MESSAGE = 11,
    FIELD_BYTES = 12,
    FIELD_UINT32 = 13,
    FIELD_ENUM = 14,
    FIELD_SFIXED32 = 15,
    FIELD_SFIXED64 = 16,
    FIELD_SINT32 = 17,
    FIELD_SINT64 = 18,
};

/* A message or an enum: the id of its full name, such as ".perfetto.protos.TrackEvent". 0 is no type. */
typedef string_id schema_type;

struct schema_field {
    struct bytes name;
    enum field_type type;
    schema_type inner; /* of a message or an enum */
    schema_type flags; /* the enum that names an integer's bits */
    bool repeated, is_pid, is_tid;
};

struct schema {
    struct trace *trace;
    struct string_pool names;
    struct map places; /* (type, number) to a place in `fields`, plus 1 */
    VECTOR(struct schema_field) fields;
    struct map value_names; /* (enum, value) to a string of the trace */
    schema_type track_event, debug_annotation;
};

void schema_init(struct schema *schema, struct trace *trace);
void schema_free(struct schema *schema);

/* Takes in an ExtensionDescriptor packet. False if it is damaged; what came before the damage is kept. */
bool schema_add_packet(struct schema *schema, struct bytes encoded);

/* With or without the leading dot. */
schema_type schema_type_named(struct schema *schema, struct bytes name);
/* NULL if it is not known. Valid until the next packet is added. */
const struct schema_field *schema_field(const struct schema *schema, schema_type message, uint32_t number);
/* STRING_NONE if it is not known. */
string_id schema_value_name(const struct schema *schema, schema_type enumeration, int32_t value);
