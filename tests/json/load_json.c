#include "tests/json/load_json.h"

struct bytes with_double_quotes(struct buffer *json)
{
    for (size_t i = 0; i < json->size; i++)
        json->data[i] = json->data[i] == '\'' ? '"' : json->data[i];
    return buffer_bytes(json);
}

struct trace *load_json(const char *json)
{
    struct buffer text = {0};

    buffer_add_text(&text, json);
    struct trace *trace = test_load(with_double_quotes(&text));

    buffer_free(&text);
    return trace;
}
