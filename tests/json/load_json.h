/* JSON for tests is written with ' for ", to stay readable in C. */
#pragma once

#include "tests/support/query.h"
#include "tests/support/test.h"

/* Swaps the quotes in place. */
struct bytes with_double_quotes(struct buffer *json);
struct trace *load_json(const char *json);

#define assert_json_gives(json, sql, expected)         \
    do {                                               \
        struct trace *const loaded_ = load_json(json); \
        assert_query(loaded_, sql, expected);          \
        trace_free(loaded_);                           \
    } while (0)

#define SLICES "SELECT name, ts, dur, depth FROM slice ORDER BY ts, depth, name;"
#define WARNINGS "SELECT name, value FROM stats WHERE severity != 'info' AND value > 0 ORDER BY name, idx;"
