#include "sql/export.h"

#include "tui/cli/loading.h"
#include "tui/output/whole_file.h"

static bool export_to(const struct invocation *invocation, const char *path, struct error *err)
{
    struct trace *trace = invocation_load_trace(invocation, WARNINGS_PRINTED, err);
    struct database *database = trace ? database_open(trace, err) : NULL;
    const bool succeeded = database && database_export(database, path, err);

    database_close(database);
    return succeeded;
}

static bool run(const struct invocation *invocation, struct error *err)
{
    const char *const *operands = invocation->operands.items;
    struct whole_file file;

    if (!whole_file_open(&file, operands[1], operands[0], invocation_option(invocation, "force"), err))
        return false;
    if (export_to(invocation, file.temporary_path, err))
        return whole_file_commit(&file, err);
    whole_file_discard(&file);
    return false;
}

const struct command export_command = {
    .name = "export",
    .operands = "TRACE OUT.db",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Write a trace's tables to an SQLite database",
    .description =
        "The database is an ordinary one, for the sqlite3 shell or any other program. It appears only "
        "once it is complete.",
    .options = (const struct command_option[]){{"force", 0, NULL, "Replace OUT.db if it exists"}, {0}},
    .examples = (const char *const[]){"tracetty export app.pftrace app.db", NULL},
    .loads_trace = true,
    .run = run,
};
