#include "model/event_fields.h"

#include "model/trace.h"

uint32_t event_type_intern(struct trace *trace, struct bytes name)
{
    struct event_fields *all = &trace->event_fields;
    const string_id id = string_intern(&trace->strings, name);
    uint64_t *number = map_slot(&all->type_of_name, MAP_KEY(id, 0));

    if (!*number) {
        vector_push(&all->types, (struct event_type){.name = id});
        *number = all->types.count;
    }
    return (uint32_t)*number - 1;
}

uint32_t event_type_find(const struct trace *trace, struct bytes name)
{
    const uint64_t *number =
        map_find(&trace->event_fields.type_of_name, MAP_KEY(string_find(&trace->strings, name), 0));
    return number ? (uint32_t)*number - 1 : ROW_NONE;
}

uint32_t event_field_find(const struct trace *trace, uint32_t type, struct bytes name, enum arg_kind kind)
{
    const struct event_type *owner = &trace->event_fields.types.items[type];
    const string_id id = string_find(&trace->strings, name);

    for (uint32_t i = 0; i < owner->fields.count; i++)
        if (owner->fields.items[i].name == id && owner->fields.items[i].kind == kind)
            return i;
    return ROW_NONE;
}

uint32_t event_field_intern(struct trace *trace, uint32_t type, struct bytes name, enum arg_kind kind)
{
    struct event_type *owner = &trace->event_fields.types.items[type];
    const uint32_t place = event_field_find(trace, type, name, kind);

    if (place != ROW_NONE)
        return place;
    vector_push(&owner->fields,
                (struct event_field){.name = string_intern(&trace->strings, name), .kind = kind});
    return (uint32_t)owner->fields.count - 1;
}

static int compare_tenures(const void *left, const void *right)
{
    const struct id_tenure *a = left;
    const struct id_tenure *b = right;

    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->first_event > b->first_event) - (a->first_event < b->first_event);
}

static uint32_t holder_at(const struct event_fields *all, enum id_kind kind, int64_t id, uint32_t event)
{
    const struct id_tenure wanted = {.id = id, .kind = kind, .first_event = event};
    size_t after = 0; /* the first tenure that sorts after `wanted` */

    for (size_t end = all->tenures.count; after < end;) {
        const size_t middle = after + (end - after) / 2;

        if (compare_tenures(&all->tenures.items[middle], &wanted) <= 0)
            after = middle + 1;
        else
            end = middle;
    }
    const struct id_tenure *latest = after ? &all->tenures.items[after - 1] : NULL;
    return latest && latest->kind == kind && latest->id == id ? latest->holder : ROW_NONE;
}

static void add_companion(const struct trace *trace, const struct event_field *field, int64_t id,
                          uint32_t event, struct arg_list *list)
{
    const uint32_t holder =
        holder_at(&trace->event_fields, field->id_kind, id, event + trace->dropped_events);
    const struct bytes key = string_get(&trace->strings, field->companion);

    if (holder != ROW_NONE)
        arg_list_add(list, (struct arg){.key = key, .kind = ARG_INT, .integer = holder});
}

void event_fields_read(const struct trace *trace, uint32_t event, string_id only, struct arg_list *list)
{
    const struct event_fields *all = &trace->event_fields;
    const string_id name = column_get_string(&trace->ftrace_event.name, event);
    const struct event_type *type = &all->types.items[*map_find(&all->type_of_name, MAP_KEY(name, 0)) - 1];
    const uint32_t row = column_get_row(&trace->ftrace_event.field_row, event);

    for (size_t i = 0; i < type->fields.count; i++) {
        const struct event_field *field = &type->fields.items[i];

        if (only != STRING_NONE && field->name != only && field->companion != only)
            continue;
        const int64_t cell = column_get(&field->values, row);
        struct arg arg = {
            .key = string_get(&trace->strings, field->name), .kind = field->kind, .integer = cell};

        if (cell == CELL_NULL)
            continue;
        if (field->kind == ARG_STRING)
            arg.text = string_get(&trace->strings, cell_to_string(cell));
        else if (field->kind == ARG_REAL)
            arg.real = cell_to_real(cell);
        arg_list_add(list, arg);
        if (field->id_kind != ID_NONE && (cell || field->zero_is_idle))
            add_companion(trace, field, cell, event, list);
    }
}

static void for_each_column(struct event_fields *all, void (*visit)(struct column *))
{
    for (size_t type = 0; type < all->types.count; type++)
        for (size_t field = 0; field < all->types.items[type].fields.count; field++)
            visit(&all->types.items[type].fields.items[field].values);
}

void event_fields_freeze(struct event_fields *fields)
{
    for_each_column(fields, column_freeze);
    if (fields->tenures.count)
        qsort(fields->tenures.items, fields->tenures.count, sizeof *fields->tenures.items, compare_tenures);
}

void event_fields_free(struct event_fields *fields)
{
    for_each_column(fields, column_free);
    for (size_t type = 0; type < fields->types.count; type++)
        vector_free(&fields->types.items[type].fields);
    vector_free(&fields->types);
    vector_free(&fields->tenures);
    map_free(&fields->type_of_name);
}
