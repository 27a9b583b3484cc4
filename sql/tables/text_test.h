/* A pattern or a comparison, tried once for each distinct text. */
#pragma once

#include "sql/tables/fields.h"

enum text_outcome {
    TEXT_UNTRIED,
    TEXT_FAILS,
    TEXT_PASSES
};

struct text_test {
    const struct string_pool *strings;
    int op;
    char *operand;
    size_t operand_size;
    struct regex *regex;
    size_t tries;
    uint8_t *outcomes; /* by string id; NULL until there have been enough tries to be worth it */
};

/* `op` is LIKE, GLOB, REGEXP, <, <=, > or >=. */
struct text_test *text_test_new(const struct field *field, int op, struct bytes operand);
void text_test_free(struct text_test *test);
bool text_test_try(struct text_test *test, string_id id);

static inline bool text_test_passes(struct text_test *test, string_id id)
{
    if (test->outcomes && test->outcomes[id] != TEXT_UNTRIED)
        return test->outcomes[id] == TEXT_PASSES;
    return text_test_try(test, id);
}
