/* What is fuzzed. Each target takes any bytes, and aborts if a promise is broken. */
#pragma once

#include "model/bytes.h"

struct fuzz_target {
    const char *name;
    /* False if the input belongs to another target. */
    bool (*run)(struct bytes input);
};

/* Ends with a NULL name. */
extern const struct fuzz_target fuzz_targets[];

/* Loads any format, and checks the result: tables that hold together, or an error with a message.
 * True if it loaded. */
bool fuzz_load(struct bytes input);
