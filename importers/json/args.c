#include "importers/json/args.h"

#include <math.h>

#include "importers/json/number.h"
#include "importers/json/scan.h"

enum {
    /* Every arg repeats the keys above it, so below a longer key a value is kept whole, as JSON. */
    LONGEST_KEY = 2048
};

struct flattening {
    struct arg_list *list;
    struct buffer key;
    struct buffer flat_key;
    struct buffer scratch;
};

static struct arg arg_of_word(struct json_value word)
{
    struct arg arg = {.kind = ARG_INT};

    if (json_parse_integer(word.text, &arg.integer))
        return arg;
    if (json_is_word(word, "true") || json_is_word(word, "false"))
        return (struct arg){.kind = ARG_BOOL, .integer = json_is_word(word, "true")};
    uint64_t large;

    if (json_parse_unsigned(word.text, &large))
        return (struct arg){.kind = ARG_UINT, .integer = (int64_t)large};
    arg.kind = ARG_REAL;
    if (json_parse_real(word.text, &arg.real) && isfinite(arg.real))
        return arg;
    return (struct arg){.kind = ARG_STRING, .text = word.text};
}

static void add_leaf(struct flattening *flattening, struct json_value value)
{
    struct arena *arena = &flattening->list->arena;
    struct arg arg = {.kind = json_is_string(value) ? ARG_STRING : ARG_JSON, .text = value.text};

    if (value.kind == JSON_WORD)
        arg = arg_of_word(value);
    else if (value.kind == JSON_ESCAPED_STRING)
        arg.text = arena_copy(arena, json_text(value, &flattening->scratch));
    arg.key = arena_copy(arena, buffer_bytes(&flattening->key));
    arg.flat_key = flattening->flat_key.size == arg.key.size
                       ? arg.key
                       : arena_copy(arena, buffer_bytes(&flattening->flat_key));
    arg_list_add(flattening->list, arg);
}

static void add_value(struct flattening *flattening, struct json_value value);

static void add_members(struct flattening *flattening, struct json_cursor cursor)
{
    const size_t key_size = flattening->key.size;
    const size_t flat_key_size = flattening->flat_key.size;

    for (struct json_value key, value; json_scan_member(&cursor, &key, &value) == JSON_OK;) {
        buffer_add_byte(&flattening->key, '.');
        buffer_add(&flattening->key, json_text(key, &flattening->scratch));
        buffer_add(&flattening->flat_key, bytes_drop(buffer_bytes(&flattening->key), key_size));
        add_value(flattening, value);
        flattening->key.size = key_size;
        flattening->flat_key.size = flat_key_size;
    }
}

static void add_elements(struct flattening *flattening, struct json_cursor cursor)
{
    const size_t key_size = flattening->key.size;
    struct json_value value;

    for (size_t i = 0; json_seek_element(&cursor) == JSON_OK && json_scan_value(&cursor, &value) == JSON_OK;
         i++) {
        buffer_printf(&flattening->key, "[%zu]", i);
        add_value(flattening, value);
        flattening->key.size = key_size;
    }
}

/* The scanner has limited how deep this recurses. */
static void add_value(struct flattening *flattening, struct json_value value)
{
    const bool may_descend = flattening->key.size < LONGEST_KEY;

    if (value.kind == JSON_OBJECT && may_descend)
        add_members(flattening, json_cursor_inside(value));
    else if (value.kind == JSON_ARRAY && may_descend)
        add_elements(flattening, json_cursor_inside(value));
    else if (!json_is_word(value, "null"))
        add_leaf(flattening, value);
}

bool json_flatten(struct bytes json, struct bytes key, struct arg_list *list)
{
    struct flattening flattening = {.list = list};
    struct json_value value;

    if (!json.size)
        return false;
    struct json_cursor cursor = json_cursor_over(json);

    if (!json_skip_space(&cursor))
        return false;
    const enum json_status status = json_scan_value(&cursor, &value);

    /* Here, unlike in a stream, a word may end with the text. */
    if ((status != JSON_OK && (status != JSON_SHORT || value.kind != JSON_WORD)) || json_skip_space(&cursor))
        return false;
    buffer_add(&flattening.key, key);
    buffer_add(&flattening.flat_key, key);
    add_value(&flattening, value);
    buffer_free(&flattening.key);
    buffer_free(&flattening.flat_key);
    buffer_free(&flattening.scratch);
    return true;
}

void json_decode_event_args(const struct trace *trace, struct bytes encoded, struct arg_list *list)
{
    (void)trace;
    json_flatten(encoded, BYTES_LITERAL("args"), list);
}
