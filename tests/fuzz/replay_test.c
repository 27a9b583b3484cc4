/* Replays small inputs that the fuzzers made: tests/fuzz/cases/TARGET/NAME. */
#include <glob.h>

#include "tests/fuzz/targets.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static void each_case_runs_clean(void **state)
{
    size_t replayed = 0;

    (void)state;
    for (const struct fuzz_target *target = fuzz_targets; target->name; target++) {
        char *pattern = memory_printf("tests/fuzz/cases/%s/*", target->name);
        glob_t found = {0};

        glob(pattern, 0, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++, replayed++) {
            struct buffer input = test_read_file(found.gl_pathv[i]);

            if (!target->run(buffer_bytes(&input)))
                fail_msg("%s no longer reaches its target", found.gl_pathv[i]);
            buffer_free(&input);
        }
        globfree(&found);
        free(pattern);
    }
    assert_int_not_equal(replayed, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_case_runs_clean)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
