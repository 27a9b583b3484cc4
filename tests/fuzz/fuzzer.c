/* The entry point for libFuzzer. FUZZ_TARGET names the target. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct fuzz_target *chosen_target(void)
{
    const char *name = getenv("FUZZ_TARGET");

    for (const struct fuzz_target *target = fuzz_targets; target->name; target++)
        if (name && strcmp(name, target->name) == 0)
            return target;
    fputs("The targets are:", stderr);
    for (const struct fuzz_target *target = fuzz_targets; target->name; target++)
        fprintf(stderr, " %s", target->name);
    fputc('\n', stderr);
    _Exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    chosen_target()->run(bytes_of(data, size));
    return 0;
}
