/* Loads packets written in the notation of proto_text.h. */
#pragma once

#include "tests/support/query.h"
#include "tests/support/test.h"
#include "tests/system/proto_text.h"

#define COUNTER_VALUES \
    "SELECT name, group_concat(printf('%.10g', value)) FROM counter JOIN counter_track t ON t.id = track_id GROUP BY t.id ORDER BY name"
#define STAT_VALUE(name) "SELECT sum(value) FROM stats WHERE name = '" name "'"

/* `packets` ends with NULL. Free the result. */
static inline struct buffer encode_packets(const char *const packets[])
{
    struct buffer encoded = {0};

    for (; *packets; packets++)
        proto_text_add(&encoded, "1{%s}", *packets);
    return encoded;
}

static inline struct trace *load_and_free(struct buffer encoded)
{
    struct trace *trace = test_load(buffer_bytes(&encoded));

    buffer_free(&encoded);
    return trace;
}

#define ENCODE_PACKETS(...) encode_packets((const char *const[]){__VA_ARGS__, NULL})
#define LOAD_PACKETS(...) load_and_free(ENCODE_PACKETS(__VA_ARGS__))
