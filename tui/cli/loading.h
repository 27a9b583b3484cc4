/* Loads the trace that a command names, with a progress bar on a terminal. Ctrl-C stops it. */
#pragma once

#include "sql/database.h"
#include "tui/cli/command.h"

extern const struct command_option loading_options[];

enum load_warnings {
    WARNINGS_PRINTED,        /* a line on standard error for each kind of loss or damage */
    WARNINGS_LEFT_TO_CALLER, /* for commands that show events; a trace without any is then a failure */
};

/* The trace in the first operand, which lasts until the program exits. NULL on failure. */
struct trace *invocation_load_trace(const struct invocation *invocation, enum load_warnings warnings,
                                    struct error *err);
