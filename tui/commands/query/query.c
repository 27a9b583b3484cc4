#include <time.h>
#include <unistd.h>

#include "sql/script.h"
#include "tui/cli/loading.h"
#include "tui/cli/report.h"
#include "tui/commands/query/packages.h"
#include "tui/output/results.h"
#include "tui/text/text.h"

enum {
    CONTEXT_BYTES = 60
};

struct query {
    const char *script;
    enum result_format format;
    bool shows_timing;
    struct timespec lap_start;
};

static void report_lap(struct query *query, const char *what)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    if (query->shows_timing && what)
        fprintf(stderr, "%s: %.3f ms\n", what,
                (double)(now.tv_sec - query->lap_start.tv_sec) * 1e3 +
                    (double)(now.tv_nsec - query->lap_start.tv_nsec) / 1e6);
    query->lap_start = now;
}

/* Prints the error with the line that it is about and a caret, and leaves nothing for main() to print. */
static void point_at_error(const char *script, size_t offset, struct error *err)
{
    const struct script_place place = script_locate(script, offset);
    const size_t skipped = place.offset > CONTEXT_BYTES ? place.offset - CONTEXT_BYTES : 0;
    char *shown = memory_copy_text(bytes_take(bytes_drop(place.line, skipped), 2 * (size_t)CONTEXT_BYTES));

    for (char *tab = shown; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    report("line %zu: %s", place.line_number, err->message);
    fputs("    ", stderr);
    text_write(stderr, bytes_of_text(shown));
    fprintf(stderr, "\n    %*s^\n", (int)text_width(bytes_of(shown, place.offset - skipped)), "");
    free(shown);
    err->message[0] = '\0';
}

static bool run_statements(struct query *query, struct database *database, struct error *err)
{
    const char *rest = query->script;
    bool has_written = false;

    for (size_t number = 1;; number++) {
        sqlite3_stmt *statement;
        char label[32];

        if (!database_prepare(database, &rest, &statement, err)) {
            if (err->offset >= 0)
                point_at_error(query->script, (size_t)(rest - query->script + err->offset), err);
            return false;
        }
        if (!statement)
            return true;
        if (sqlite3_column_count(statement) && has_written && query->format != RESULT_JSONL)
            putchar('\n');
        has_written |= sqlite3_column_count(statement) > 0;
        const bool succeeded = results_write(stdout, query->format, database, statement, err);

        sqlite3_finalize(statement);
        if (!succeeded)
            return err->kind == ERROR_IO && !err->message[0]; /* a closed pipe: the reader has had enough */
        snprintf(label, sizeof label, "statement %zu", number);
        report_lap(query, label);
    }
}

static bool run_on_trace(struct query *query, const struct invocation *invocation, struct error *err)
{
    report_lap(query, NULL);
    struct trace *trace = invocation_load_trace(invocation, WARNINGS_PRINTED, err);

    if (!trace)
        return false;
    report_lap(query, "load");
    struct database *database = database_open(trace, err);

    report_lap(query, "open");
    const bool succeeded = database && invocation_add_sql_packages(invocation, database, err) &&
                           run_statements(query, database, err);

    database_close(database);
    return succeeded;
}

static char *read_script(const struct invocation *invocation, struct error *err)
{
    const char *file = invocation_option(invocation, "file");
    const bool has_operand = invocation->operands.count > 1;
    const bool reads_input = !has_operand && (!file || strcmp(file, "-") == 0);

    if (has_operand && file)
        error_set(err, ERROR_USAGE, -1, "give the SQL as an argument or with -f, not both");
    else if (reads_input && strcmp(invocation->operands.items[0], "-") == 0)
        error_set(err, ERROR_USAGE, -1, "the trace and the SQL cannot both come from standard input");
    else if (reads_input && !file && isatty(STDIN_FILENO))
        error_set(err, ERROR_USAGE, -1, "no SQL: give it as an argument, with -f FILE or on standard input");
    else
        return has_operand ? memory_copy_text(bytes_of_text(invocation->operands.items[1]))
                           : script_read(file ? file : "-", err);
    return NULL;
}

static bool run(const struct invocation *invocation, struct error *err)
{
    const char *format = invocation_option(invocation, "format");
    char *script = read_script(invocation, err);
    struct query query = {.script = script,
                          .format = isatty(STDOUT_FILENO) ? RESULT_TABLE : RESULT_CSV,
                          .shows_timing = invocation_option(invocation, "timing")};

    if (format)
        result_format_named(format, &query.format);
    const bool succeeded = script && run_on_trace(&query, invocation, err);

    free(script);
    return succeeded;
}

const struct command query_command = {
    .name = "query",
    .operands = "TRACE [SQL]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "Run SQL on a trace",
    .description =
        "The SQL comes from the argument, from -f FILE or from standard input, and may hold several "
        "statements. Tables and columns have Perfetto's names.",
    .options =
        (const struct command_option[]){
            {"file", 'f', "FILE", "Read the SQL from FILE; - is standard input"},
            {"format", 0, RESULT_FORMAT_NAMES, "The default is a table on a terminal and CSV in a pipe"},
            SQL_PACKAGE_OPTION,
            {"timing", 0, NULL, "Print how long loading and each statement took, on standard error"},
            {0},
        },
    .examples =
        (const char *const[]){
            "tracetty query app.pftrace 'SELECT name, dur FROM slice ORDER BY dur DESC LIMIT 5'",
            "tracetty query app.pftrace -f report.sql --format jsonl",
            NULL,
        },
    .loads_trace = true,
    .run = run,
};
