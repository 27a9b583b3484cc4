#include "tui/commands/query/packages.h"

#include <unistd.h>

static bool add_package(struct database *database, const char *given, struct error *err)
{
    const char *at = access(given, F_OK) == 0 ? NULL : strrchr(given, '@');
    char *directory = memory_copy_text(bytes_of(given, at ? (size_t)(at - given) : strlen(given)));
    const bool succeeded = database_add_modules(database, directory, at ? at + 1 : NULL, err);

    free(directory);
    return succeeded;
}

bool invocation_add_sql_packages(const struct invocation *invocation, struct database *database,
                                 struct error *err)
{
    static const struct command_option wanted = SQL_PACKAGE_OPTION;

    for (size_t i = 0; i < invocation->options.count; i++) {
        const struct given_option *given = &invocation->options.items[i];

        if (strcmp(given->option->name, wanted.name) == 0 && !add_package(database, given->value, err))
            return false;
    }
    return true;
}
