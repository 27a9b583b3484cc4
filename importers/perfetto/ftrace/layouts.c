#include "importers/perfetto/ftrace/layouts.h"

#include <stdio.h>

#include "importers/common/unpack.h"
#include "importers/ftrace.pb-c.h"
#include "importers/perfetto/ftrace/families.h"

static bool holds_symbol(const char *event, const char *field)
{
    static const struct {
        const char *field, *event_prefix;
    } symbols[] = {
        {"caller", "sched_blocked_reason"}, {"function", "workqueue_"},           {"func", "funcgraph_"},
        {"shrink", "mm_shrink_slab_start"}, {"function", "hrtimer_expire_entry"},
    };

    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (strcmp(field, symbols[i].field) == 0 &&
            bytes_start_with(bytes_of_text(event), bytes_of_text(symbols[i].event_prefix)))
            return true;
    return false;
}

static struct layout start_layout(struct trace *trace, struct bytes name)
{
    const uint32_t type = event_type_intern(trace, name);
    const struct bytes kept = string_get(&trace->strings, trace->event_fields.types.items[type].name);

    return (struct layout){.type = type, .name = kept};
}

/* The caller sees to it that the type has room. */
static uint8_t add_place(struct layout *layout, struct trace *trace, struct bytes name, enum arg_kind kind)
{
    const uint32_t place = event_field_intern(trace, layout->type, name, kind);
    const string_id kept = trace->event_fields.types.items[layout->type].fields.items[place].name;

    *vector_slot(&layout->places, place) = (struct place_name){string_get(&trace->strings, kept), kind};
    layout->place_count = (uint16_t)layout->places.count;
    return (uint8_t)place;
}

static struct field_layout add_array(struct layout *layout, struct trace *trace, const char *name)
{
    const struct field_layout array = {.form = FORM_ARRAY, .place = (uint8_t)layout->place_count};
    char element[64];

    for (int i = 0; i < SYSCALL_ARGUMENTS; i++) {
        snprintf(element, sizeof element, "%s[%d]", name, i);
        add_place(layout, trace, bytes_of_text(element), ARG_UINT);
    }
    return array;
}

/* Types that the recorder never writes are left unknown, which keeps their values by number. */
static struct field_layout add_field(struct layout *layout, struct trace *trace, struct bytes name,
                                     ProtobufCType type)
{
    switch (type) {
    case PROTOBUF_C_TYPE_INT32:
        return (struct field_layout){FORM_INT32, add_place(layout, trace, name, ARG_INT), 0};
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_BOOL:
        return (struct field_layout){FORM_NUMBER, add_place(layout, trace, name, ARG_INT), 0};
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_UINT64:
        return (struct field_layout){FORM_NUMBER, add_place(layout, trace, name, ARG_UINT), 0};
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_BYTES:
        return (struct field_layout){FORM_TEXT, add_place(layout, trace, name, ARG_STRING), 0};
    default:
        return (struct field_layout){FORM_UNKNOWN, 0, 0};
    }
}

static void add_fixed(struct layouts *layouts, struct trace *trace, const ProtobufCFieldDescriptor *event)
{
    const ProtobufCMessageDescriptor *shape = event->descriptor;
    struct layout layout = start_layout(trace, bytes_of_text(event->name));

    for (unsigned i = 0; i < shape->n_fields; i++) {
        const ProtobufCFieldDescriptor *declared = &shape->fields[i];
        const struct bytes name = bytes_of_text(declared->name);
        struct field_layout field = declared->label == PROTOBUF_C_LABEL_REPEATED
                                        ? add_array(&layout, trace, declared->name)
                                        : add_field(&layout, trace, name, declared->type);

        if (holds_symbol(event->name, declared->name)) {
            field.form = FORM_SYMBOL;
            field.other_place = add_place(&layout, trace, name, ARG_STRING);
        }
        *vector_slot(&layout.fields, declared->id) = field;
    }
    vector_push(&layouts->all, layout);
    *vector_slot(&layouts->by_fixed_number, event->id) = (uint32_t)layouts->all.count;
}

void layouts_add_families(struct layouts *layouts, struct trace *trace)
{
    for (const ProtobufCMessageDescriptor *const *family = ftrace_families; *family; family++)
        for (unsigned i = 0; i < (*family)->n_fields; i++)
            add_fixed(layouts, trace, &(*family)->fields[i]);
}

static ProtobufCType type_of_description(uint32_t type)
{
    switch (type) {
    case 3:
        return PROTOBUF_C_TYPE_INT64;
    case 4:
        return PROTOBUF_C_TYPE_UINT64;
    case 5:
        return PROTOBUF_C_TYPE_INT32;
    case 8:
        return PROTOBUF_C_TYPE_BOOL;
    case 9:
    case 12:
        return PROTOBUF_C_TYPE_STRING;
    case 13:
        return PROTOBUF_C_TYPE_UINT32;
    default:
        return PROTOBUF_C_TYPE_MESSAGE;
    }
}

static void add_shape(struct layouts *layouts, struct trace *trace, uint32_t number,
                      const Ftrace__EventDescription__Shape *shape)
{
    struct layout layout = start_layout(trace, bytes_of_binary(shape->name));
    const struct event_type *type = &trace->event_fields.types.items[layout.type];

    for (size_t i = 0; i < shape->n_field && type->fields.count < LAYOUT_PLACES; i++) {
        const Ftrace__EventDescription__Field *described = shape->field[i];

        if (described->number > LAYOUT_PLACES)
            continue;
        const struct field_layout field =
            add_field(&layout, trace, bytes_of_binary(described->name), type_of_description(described->type));
        *vector_slot(&layout.fields, described->number) = field;
    }
    vector_push(&layouts->all, layout);
    *map_slot(&layouts->by_given_number, MAP_KEY(number, 0)) = layouts->all.count;
}

bool layouts_add_described(struct layouts *layouts, struct trace *trace, struct bytes description)
{
    struct arena arena = {0};
    const Ftrace__EventDescription *event =
        unpack_message(&ftrace__event_description__descriptor, description, &arena);
    const bool is_whole = event && event->shape && event->shape->name.len;

    if (is_whole && !layouts_find(layouts, event->number) && layouts->all.count < EVENT_TYPE_LIMIT)
        add_shape(layouts, trace, event->number, event->shape);
    arena_free(&arena);
    return is_whole;
}

void layouts_free(struct layouts *layouts)
{
    for (size_t i = 0; i < layouts->all.count; i++) {
        vector_free(&layouts->all.items[i].fields);
        vector_free(&layouts->all.items[i].places);
    }
    vector_free(&layouts->all);
    vector_free(&layouts->by_fixed_number);
    map_free(&layouts->by_given_number);
}
