#include "importers/perfetto/track_event/args/schema.h"

#include "importers/common/decompressor.h"
#include "importers/common/unpack.h"
#include "importers/schema.pb-c.h"
#include "importers/typed_fields.pb-c.h"

enum {
    LABEL_REPEATED = 3,
    LONGEST_TYPE_NAME = 1024
};

/* A field whose type names can be looked up only when all of its file set has been read. */
struct declared_field {
    const Pb__SchemaField *field;
    schema_type scope;
};

struct loader {
    struct schema *schema;
    struct arena arena;
    VECTOR(struct declared_field) fields;
};

static schema_type type_in_scope(struct schema *schema, struct bytes scope, struct bytes name, bool add)
{
    struct buffer full = {0};

    buffer_add(&full, scope);
    buffer_add_byte(&full, '.');
    buffer_add(&full, name);
    const schema_type type = add ? string_intern(&schema->names, buffer_bytes(&full))
                                 : string_find(&schema->names, buffer_bytes(&full));
    buffer_free(&full);
    return type;
}

schema_type schema_type_named(struct schema *schema, struct bytes name)
{
    if (bytes_start_with(name, BYTES_LITERAL(".")))
        return string_intern(&schema->names, name);
    return type_in_scope(schema, bytes_of(NULL, 0), name, true);
}

const struct schema_field *schema_field(const struct schema *schema, schema_type message, uint32_t number)
{
    const uint64_t *place = map_find(&schema->places, MAP_KEY(message, number));
    return place ? &schema->fields.items[*place - 1] : NULL;
}

string_id schema_value_name(const struct schema *schema, schema_type enumeration, int32_t value)
{
    const uint64_t *name = map_find(&schema->value_names, MAP_KEY(enumeration, value));
    return name ? (string_id)*name : STRING_NONE;
}

static void put_field(struct schema *schema, schema_type message, uint32_t number, struct schema_field field)
{
    uint64_t *place = map_slot(&schema->places, MAP_KEY(message, number));

    if (!*place)
        *place = schema->fields.count + 1;
    field.name = string_get(&schema->names, string_intern(&schema->names, field.name));
    *vector_slot(&schema->fields, *place - 1) = field;
}

static void put_value(struct schema *schema, schema_type enumeration, int32_t value, struct bytes name)
{
    *map_slot(&schema->value_names, MAP_KEY(enumeration, value)) =
        string_intern(&schema->trace->strings, name);
}

static schema_type add_built_in_enum(struct schema *schema, const ProtobufCEnumDescriptor *enumeration)
{
    const schema_type type = schema_type_named(schema, bytes_of_text(enumeration->name));

    for (unsigned i = 0; i < enumeration->n_values; i++)
        put_value(schema, type, enumeration->values[i].value, bytes_of_text(enumeration->values[i].name));
    return type;
}

static schema_type add_built_in_message(struct schema *schema, const ProtobufCMessageDescriptor *message)
{
    static const enum field_type types[] = {
        [PROTOBUF_C_TYPE_INT32] = FIELD_INT32,     [PROTOBUF_C_TYPE_INT64] = FIELD_INT64,
        [PROTOBUF_C_TYPE_UINT32] = FIELD_UINT32,   [PROTOBUF_C_TYPE_UINT64] = FIELD_UINT64,
        [PROTOBUF_C_TYPE_FIXED64] = FIELD_FIXED64, [PROTOBUF_C_TYPE_DOUBLE] = FIELD_DOUBLE,
        [PROTOBUF_C_TYPE_BOOL] = FIELD_BOOL,       [PROTOBUF_C_TYPE_ENUM] = FIELD_ENUM,
        [PROTOBUF_C_TYPE_STRING] = FIELD_STRING,   [PROTOBUF_C_TYPE_BYTES] = FIELD_BYTES,
        [PROTOBUF_C_TYPE_MESSAGE] = FIELD_MESSAGE,
    };
    const schema_type type = schema_type_named(schema, bytes_of_text(message->name));

    for (unsigned i = 0; i < message->n_fields; i++) {
        const ProtobufCFieldDescriptor *declared = &message->fields[i];
        struct schema_field field = {.name = bytes_of_text(declared->name),
                                     .type = types[declared->type],
                                     .repeated = declared->label == PROTOBUF_C_LABEL_REPEATED};

        if (field.type == FIELD_MESSAGE)
            field.inner = add_built_in_message(schema, declared->descriptor);
        else if (field.type == FIELD_ENUM)
            field.inner = add_built_in_enum(schema, declared->descriptor);
        put_field(schema, type, declared->id, field);
    }
    return type;
}

void schema_init(struct schema *schema, struct trace *trace)
{
    *schema = (struct schema){.trace = trace};
    schema->track_event = add_built_in_message(schema, &perfetto__protos__track_event__descriptor);
    schema->debug_annotation = schema_type_named(schema, BYTES_LITERAL("perfetto.protos.DebugAnnotation"));
}

void schema_free(struct schema *schema)
{
    string_pool_free(&schema->names);
    map_free(&schema->places);
    map_free(&schema->value_names);
    vector_free(&schema->fields);
}

/* 0 if the name is too long: each name repeats those around it, so long ones would multiply. */
static schema_type declare(struct schema *schema, schema_type scope, ProtobufCBinaryData name)
{
    const struct bytes outer = string_get(&schema->names, scope);

    return outer.size + name.len < LONGEST_TYPE_NAME
               ? type_in_scope(schema, outer, bytes_of_binary(name), true)
               : 0;
}

static void load_fields(struct loader *loader, schema_type scope, Pb__SchemaField *const *fields,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        vector_push(&loader->fields, (struct declared_field){fields[i], scope});
}

static bool load_enums(struct loader *loader, schema_type scope, Pb__SchemaEnum *const *enums, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const schema_type type = declare(loader->schema, scope, enums[i]->name);

        if (!type)
            return false;
        /* Backwards, so that the first of several names for a value stays. */
        for (size_t j = enums[i]->n_value; j-- > 0;)
            put_value(loader->schema, type, enums[i]->value[j]->number,
                      bytes_of_binary(enums[i]->value[j]->name));
    }
    return true;
}

static bool load_messages(struct loader *loader, schema_type scope, const ProtobufCBinaryData *encoded,
                          size_t count, unsigned depth)
{
    /* Each level is copied when it is unpacked, so this is far below the limit for args. */
    const unsigned deepest = 16;

    for (size_t i = 0; i < count; i++) {
        const Pb__SchemaMessage *message =
            unpack_message(&pb__schema_message__descriptor, bytes_of_binary(encoded[i]), &loader->arena);
        const schema_type type =
            message && depth < deepest ? declare(loader->schema, scope, message->name) : 0;

        if (!type || !load_enums(loader, type, message->enum_type, message->n_enum_type) ||
            !load_messages(loader, type, message->nested_type, message->n_nested_type, depth + 1))
            return false;
        load_fields(loader, type, message->field, message->n_field);
        load_fields(loader, type, message->extension, message->n_extension);
    }
    return true;
}

static bool load_file(struct loader *loader, const Pb__SchemaFile *file)
{
    const schema_type package = file->package.len ? declare(loader->schema, 0, file->package) : 0;

    load_fields(loader, package, file->extension, file->n_extension);
    return load_enums(loader, package, file->enum_type, file->n_enum_type) &&
           load_messages(loader, package, file->message_type, file->n_message_type, 0);
}

/* A name without a leading dot is looked for in its scope, and then in each one around that. */
static schema_type resolve(struct schema *schema, schema_type scope, ProtobufCBinaryData written)
{
    const struct bytes name = bytes_of_binary(written);
    struct bytes outer = string_get(&schema->names, scope);

    if (!name.size)
        return 0;
    while (outer.size && name.data[0] != '.' && name.size < LONGEST_TYPE_NAME) {
        const schema_type found = type_in_scope(schema, outer, name, false);

        if (found)
            return found;
        outer.size = (size_t)((const uint8_t *)memrchr(outer.data, '.', outer.size) - outer.data);
    }
    return schema_type_named(schema, name);
}

static void add_declared_field(struct schema *schema, const struct declared_field *declared)
{
    const Pb__SchemaField *read = declared->field;
    const schema_type message =
        read->has_extendee ? resolve(schema, declared->scope, read->extendee) : declared->scope;
    struct schema_field field = {.name = bytes_of_binary(read->name),
                                 .type = (enum field_type)read->type,
                                 .inner = resolve(schema, declared->scope, read->type_name),
                                 .repeated = read->label == LABEL_REPEATED};

    if (read->options) {
        field.is_pid = read->options->is_pid;
        field.is_tid = read->options->is_tid;
        field.flags = resolve(schema, declared->scope, read->options->flags_enum);
    }
    if (message && field.name.size)
        put_field(schema, message, read->number, field);
}

static bool load_set(struct loader *loader, struct bytes encoded)
{
    const Pb__SchemaSet *set = unpack_message(&pb__schema_set__descriptor, encoded, &loader->arena);
    bool whole = set != NULL;

    for (size_t i = 0; set && i < set->n_file; i++)
        whole &= load_file(loader, set->file[i]);
    for (size_t i = 0; i < loader->fields.count; i++)
        add_declared_field(loader->schema, &loader->fields.items[i]);
    return whole;
}

bool schema_add_packet(struct schema *schema, struct bytes encoded)
{
    struct loader loader = {.schema = schema};
    struct buffer inflated = {0};
    const Pb__SchemaPacket *packet = unpack_message(&pb__schema_packet__descriptor, encoded, &loader.arena);
    bool whole = packet != NULL;

    if (whole && packet->has_gzipped_set) {
        struct decompressor *gzip = decompressor_new(COMPRESSION_ZLIB);

        whole = decompressor_run_whole(gzip, bytes_of_binary(packet->gzipped_set), &inflated) &&
                load_set(&loader, buffer_bytes(&inflated));
        decompressor_free(gzip);
    } else if (whole) {
        whole = load_set(&loader, bytes_of_binary(packet->set));
    }
    buffer_free(&inflated);
    vector_free(&loader.fields);
    arena_free(&loader.arena);
    return whole;
}
