#include "sql/tables/event_keys.h"

static bool may_match(struct bytes name, struct bytes key)
{
    return bytes_equal(name, key) || (name.size && memchr(name.data, '[', name.size));
}

bool event_type_may_have_key(const struct trace *trace, const struct event_type *type, struct bytes key)
{
    for (size_t i = 0; i < type->fields.count; i++) {
        const struct event_field *field = &type->fields.items[i];

        if (may_match(string_get(&trace->strings, field->name), key) ||
            may_match(string_get(&trace->strings, field->companion), key))
            return true;
    }
    return false;
}

static bool is_named(const struct trace *trace, const struct event_field *field, struct bytes key)
{
    return field && bytes_equal(string_get(&trace->strings, field->name), key);
}

bool event_read_field(const struct trace *trace, uint32_t event, struct bytes key,
                      struct event_key_cache *cache, struct sql_value *value)
{
    const string_id name = column_get_string(&trace->ftrace_event.name, event);

    if (name != cache->event_name || !is_named(trace, cache->field, key)) {
        const struct event_fields *all = &trace->event_fields;
        const struct event_type *type =
            &all->types.items[*map_find(&all->type_of_name, MAP_KEY(name, 0)) - 1];

        *cache = (struct event_key_cache){name, NULL};
        for (size_t i = 0; i < type->fields.count && !cache->field; i++)
            if (is_named(trace, &type->fields.items[i], key))
                cache->field = &type->fields.items[i];
    }
    const struct event_field *field = cache->field;
    const int64_t cell =
        field ? column_get(&field->values, column_get_row(&trace->ftrace_event.field_row, event)) : CELL_NULL;

    if (cell == CELL_NULL)
        return false;
    if (field->kind == ARG_STRING)
        *value = sql_text(string_get(&trace->strings, cell_to_string(cell)));
    else
        *value = field->kind == ARG_REAL ? sql_real(cell_to_real(cell)) : sql_integer(cell);
    return true;
}
