/* Wherever memory runs out, the program says so and exits with status 1. */
#include "tests/generator/generator.h"
#include "tests/support/run.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static void run_with_growing_budgets(const char *arguments)
{
    unsigned failures = 0;

    for (long budget = 0;; budget += 1024 + budget / 16, failures++) {
        char *line = memory_printf("MEMORY_BUDGET=%ld LD_PRELOAD=\"$FAILING_MALLOC\" \"$TRACETTY\" %s",
                                   budget, arguments);
        struct run_result result = run_shell(line);
        const int status = result.status;

        if (status != 0 && (status != 1 || !strstr(result.err, "memory")))
            fail_msg("%s gave status %d and:\n%s", line, status, result.err);
        run_result_free(&result);
        free(line);
        if (status == 0)
            break;
    }
    assert_true(failures > 10);
}

static void every_format_runs_out_cleanly(void **state)
{
    (void)state;
    for (const struct generator *generator = generators; generator->name; generator++) {
        struct buffer stored = generate_in_memory(generator, &SMALL_SHAPE);
        char *arguments = memory_printf("query %s 'SELECT name, count(*) FROM slice GROUP BY 1'",
                                        scratch_write(generator->name, buffer_bytes(&stored)));

        run_with_growing_budgets(arguments);
        free(arguments);
        buffer_free(&stored);
    }
}

static void every_command_runs_out_cleanly(void **state)
{
    char *export = memory_printf("export --force examples/lock-stall.pftrace %s", scratch_path("out.db"));
    char *redact =
        memory_printf("redact --force --pid 152 examples/lock-stall.pftrace %s", scratch_path("out.pftrace"));

    (void)state;
    run_with_growing_budgets("summary examples/lock-stall.pftrace");
    run_with_growing_budgets("why --slice frame examples/lock-stall.pftrace");
    run_with_growing_budgets(export);
    run_with_growing_budgets(redact);
    free(export);
    free(redact);
}

static void the_message_names_the_way_out(void **state)
{
    static const struct {
        const char *arguments, *message;
    } cases[] = {
        {"summary", "out of memory; to load only a part of the trace, give --from TIME --to TIME"},
        {"why --tid 1 --to 1s", "give --window --from TIME --to TIME"},
        {"summary --to 1s", "give a shorter window"},
        {"why --tid 1 --to 1s --window", "give a shorter window"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *line =
            memory_printf("(echo '['; seq -f '{\"ph\":\"X\",\"ts\":1,\"dur\":1,\"name\":\"%%.0f\"},' 1e8) | "
                          "(ulimit -d 60000; \"$TRACETTY\" %s -)",
                          cases[i].arguments);

        assert_run_fails(run_shell(line), 1, cases[i].message);
        free(line);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_runs_out_cleanly),
        cmocka_unit_test(every_command_runs_out_cleanly),
        cmocka_unit_test(the_message_names_the_way_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
