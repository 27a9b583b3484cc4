/* Loading a trace and checking it through SQL. Each function fails the test if it cannot do its job. */
#pragma once

#include "model/trace.h"

struct trace *test_load(struct bytes stored);
struct trace *test_load_file(const char *path);
/* Loading must fail, with `expected` in its message. */
void assert_load_fails(struct bytes stored, const char *expected);

/* The inputs of tests are the fuzzers' seeds: see scripts/fuzz.sh. `kind` is "traces" or "sql". */
void save_as_seed(const char *kind, struct bytes input);

/* The rows of all statements, as "a|b\nc|NULL", with no newline at the end. Free the result. */
char *test_query(const struct trace *trace, const char *sql);

#define assert_query(trace, sql, expected)          \
    do {                                            \
        char *const rows_ = test_query(trace, sql); \
        assert_string_equal(rows_, expected);       \
        free(rows_);                                \
    } while (0)
