/* From the command line to an invocation. */
#pragma once

#include "tui/cli/command.h"

/* Sets invocation->command even when it fails. Operands are not counted if help was asked for. */
bool arguments_parse(int count, char **words, struct invocation *invocation, struct error *err);
void invocation_free(struct invocation *invocation);
