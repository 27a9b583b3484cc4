#include "sql/tables/text_test.h"

#include "sql/functions/regex.h"

/* Clearing this many outcomes costs about as much as one match. */
enum {
    OUTCOMES_PER_MATCH = 256
};

struct text_test *text_test_new(const struct field *field, int op, struct bytes operand)
{
    struct text_test *test = memory_zeroed(1, sizeof *test);
    struct error ignored;

    test->strings = field->strings;
    test->op = op;
    test->operand = memory_copy_text(operand);
    test->operand_size = operand.size;
    if (op == SQLITE_INDEX_CONSTRAINT_REGEXP)
        test->regex = regex_new(operand, "", &ignored);
    return test;
}

void text_test_free(struct text_test *test)
{
    regex_free(test->regex);
    free(test->outcomes);
    free(test->operand);
    free(test);
}

static bool matches(const struct text_test *test, struct bytes text)
{
    const struct bytes operand = bytes_of(test->operand, test->operand_size);

    switch (test->op) {
    case SQLITE_INDEX_CONSTRAINT_GLOB:
        return sqlite3_strglob(test->operand, (const char *)text.data) == 0;
    case SQLITE_INDEX_CONSTRAINT_LIKE:
        return sqlite3_strlike(test->operand, (const char *)text.data, 0) == 0;
    case SQLITE_INDEX_CONSTRAINT_REGEXP: /* where there is trouble, regexp() gets the row and reports it */
        return !test->regex || regex_match(test->regex, text) != REGEX_NO_MATCH;
    case SQLITE_INDEX_CONSTRAINT_LT:
        return sql_text_compare(text, operand) < 0;
    case SQLITE_INDEX_CONSTRAINT_LE:
        return sql_text_compare(text, operand) <= 0;
    case SQLITE_INDEX_CONSTRAINT_GT:
        return sql_text_compare(text, operand) > 0;
    default:
        return sql_text_compare(text, operand) >= 0;
    }
}

bool text_test_try(struct text_test *test, string_id id)
{
    const bool passes = matches(test, string_get(test->strings, id));
    const size_t strings = (size_t)string_count(test->strings) + 1;

    if (!test->outcomes && ++test->tries * OUTCOMES_PER_MATCH > strings)
        test->outcomes = memory_zeroed(strings, sizeof *test->outcomes);
    if (test->outcomes)
        test->outcomes[id] = passes ? TEXT_PASSES : TEXT_FAILS;
    return passes;
}
