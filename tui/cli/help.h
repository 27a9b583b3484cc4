#pragma once

#include <stdio.h>

#include "tui/cli/command.h"

/* The viewer's help is the program's, so it lists the other commands too. */
void help_write(FILE *out, const struct command *command);
/* "tracetty query", or just "tracetty" for the viewer. */
void help_write_name(FILE *out, const struct command *command);
