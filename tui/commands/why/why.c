#include "tui/cli/command.h"

static bool run(const struct invocation *invocation, struct error *err)
{
    return fail_with(err, ERROR_USAGE, "%s is not built yet", invocation->command->name);
}

const struct command why_command = {
    .name = "why",
    .operands = "TRACE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Not built yet",
    .examples = (const char *const[]){NULL},
    .loads_trace = true,
    .run = run,
};
