/* A subcommand is one descriptor and one line in commands.c. The descriptor drives argument parsing, --help,
 * the man page and shell completion. */
#pragma once

#include "model/error.h"
#include "model/memory.h"

struct command_option {
    const char *name; /* without the dashes */
    char letter;      /* 0 if it has no short form */
    /* NULL for a flag. A list such as "table|csv" is checked. FILE and DIR complete as paths. */
    const char *value;
    const char *help;
};

struct invocation;

struct command {
    const char *name;
    const char *operands; /* as shown in the usage line, such as "TRACE [SQL]" */
    size_t least_operands, most_operands;
    const char *summary;                  /* one line */
    const char *description;              /* a paragraph; may be NULL */
    const struct command_option *options; /* ends with a NULL name; may be NULL */
    const char *const *examples;          /* whole command lines, ending with NULL */
    /* It calls invocation_load_trace(), and so takes --member, and --from and --to unless it has its own. */
    bool loads_trace;
    /* After false, main() prints `err`, unless its message is empty, and chooses the exit status by its kind.
     */
    bool (*run)(const struct invocation *invocation, struct error *err);
};

struct given_option {
    const struct command_option *option;
    const char *value; /* "" for a flag */
};

struct invocation {
    const struct command *command;
    VECTOR(const char *) operands; /* the first is the trace */
    VECTOR(struct given_option) options;
};

/* The last value given for the option, "" for a flag, or NULL if it was not given. */
const char *invocation_option(const struct invocation *invocation, const char *name);

extern const struct command view_command, query_command, summary_command, why_command, export_command,
    redact_command;

/* The commands in turn, the viewer first; NULL after the last. */
const struct command *command_at(size_t index);
/* A command's own options in turn, then those that it shares with others; NULL after the last. */
const struct command_option *command_option_at(const struct command *command, size_t index);
bool command_has_own_option(const struct command *command, const char *name);
