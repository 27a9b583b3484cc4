/* Asking one connection many things, failures included. */
#pragma once

#include "sql/database.h"
#include "tests/support/test.h"

/* The rows of all statements as "a|b\nc|NULL", or "error at OFFSET: MESSAGE", or for a failure while running,
 * "error: MESSAGE". Free the result. */
char *answer_of(struct database *database, const char *sql);

#define assert_answer(database, sql, expected)          \
    do {                                                \
        char *const answer_ = answer_of(database, sql); \
        assert_string_equal(answer_, expected);         \
        free(answer_);                                  \
    } while (0)

#define assert_answer_contains(database, sql, part)     \
    do {                                                \
        char *const answer_ = answer_of(database, sql); \
        assert_contains(answer_, part);                 \
        free(answer_);                                  \
    } while (0)

/* Fails the test, showing both, unless the queries give the same rows and no error. */
void assert_same_answer(struct database *database, const char *sql, const char *plain_sql);

/* Freezes `trace`, and opens a database that close_with_trace() frees along with it. */
struct database *open_with_trace(struct trace *trace);
struct database *open_example(void);
/* Fit for cmocka's set-up and teardown, with the database as the state. */
int set_up_empty(void **state);
int close_with_trace(void **state);

#define PICK(seed, choices) (choices)[random_below(seed, COUNT_OF(choices))]
