#include "tui/cli/command.h"
#include "tui/cli/loading.h"

static const struct command *const commands[] = {
    &view_command, &query_command, &summary_command, &why_command, &export_command, &redact_command,
};

static const struct command_option help_option = {"help", 'h', NULL, "Show this help"};

const struct command *command_at(size_t index)
{
    return index < COUNT_OF(commands) ? commands[index] : NULL;
}

bool command_has_own_option(const struct command *command, const char *name)
{
    for (const struct command_option *own = command->options; own && own->name; own++)
        if (strcmp(own->name, name) == 0)
            return true;
    return false;
}

const struct command_option *command_option_at(const struct command *command, size_t index)
{
    for (const struct command_option *own = command->options; own && own->name; own++)
        if (index-- == 0)
            return own;
    for (const struct command_option *shared = loading_options; command->loads_trace && shared->name;
         shared++)
        if (!command_has_own_option(command, shared->name) && index-- == 0)
            return shared;
    return index == 0 ? &help_option : NULL;
}
