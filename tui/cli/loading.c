#include "tui/cli/loading.h"

#include "importers/load.h"

const struct command_option loading_options[] = {
    {"member", 0, "NAME", "The trace to read from a zip or tar that holds several"},
    {0},
};

struct trace *invocation_load_trace(const struct invocation *invocation, enum load_warnings warnings,
                                    struct error *err)
{
    const struct load_options options = {.member = invocation_option(invocation, "member")};

    (void)warnings;
    return load_file(invocation->operands.items[0], &options, err);
}
