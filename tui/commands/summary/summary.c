#include "tui/commands/summary/summary.h"

#include "tui/cli/loading.h"
#include "tui/output/printout.h"
#include "tui/screens/overview/chart.h"
#include "tui/screens/overview/page.h"

enum {
    USUAL_ROWS = 5,
    MOST_ROWS = 1000,
    JSON_BUCKETS = 50
};

struct summary {
    bool is_json;
    int64_t table_rows;
    struct arena arena;
    struct rows rows[SECTION_COUNT];
};

static bool fetch_sections(struct summary *summary, const struct trace *trace, struct error *err)
{
    const struct parameter parameters[] = {
        BIND_INTEGER(":rows", summary->table_rows),
        BIND_INTEGER(":buckets", summary->is_json ? JSON_BUCKETS : page_buckets(printout_width())),
    };
    struct database *database = database_open(trace, err);
    bool succeeded = database != NULL;

    for (int i = 0; succeeded && i < SECTION_COUNT; i++)
        succeeded = printout_fetch(database, sections[i].sql, parameters, COUNT_OF(parameters),
                                   &summary->arena, &summary->rows[i], err);
    database_close(database);
    return succeeded;
}

/* Every key is always there, so that a script need not test for it. */
static void print_json(const struct summary *summary)
{
    struct buffer json = {0};

    for (int i = 0; i < SECTION_COUNT; i++) {
        buffer_printf(&json, "%s\n  \"%s\": ", i ? "," : "{", sections[i].key);
        if (sections[i].kind == SECTION_RECORDING)
            printout_add_object(&json, &summary->rows[i], 0);
        else
            printout_add_array(&json, &summary->rows[i], 0);
    }
    buffer_add_text(&json, "\n}");
    puts(buffer_text(&json));
    buffer_free(&json);
}

static void print_text(const struct summary *summary)
{
    struct page page = {.selected_bar = NO_BAR};

    for (int i = 0; i < SECTION_COUNT; i++)
        page.rows[i] = &summary->rows[i];
    printout_paint(page_paint, &page);
}

static bool print(struct summary *summary, const struct trace *trace, struct error *err)
{
    const bool succeeded = fetch_sections(summary, trace, err);

    if (succeeded)
        (summary->is_json ? print_json : print_text)(summary);
    arena_free(&summary->arena);
    return succeeded;
}

bool summary_print(const struct trace *trace, struct error *err)
{
    return print(&(struct summary){.table_rows = USUAL_ROWS}, trace, err);
}

static bool run(const struct invocation *invocation, struct error *err)
{
    struct summary summary = {.is_json = printout_wants_json(invocation), .table_rows = USUAL_ROWS};

    if (!printout_read_number(invocation, "rows", &summary.table_rows, err))
        return false;
    if (summary.table_rows < 1 || summary.table_rows > MOST_ROWS)
        return fail_with(err, ERROR_USAGE, "--rows takes a number from 1 to %d", MOST_ROWS);

    struct trace *trace = invocation_load_trace(invocation, WARNINGS_LEFT_TO_CALLER, err);
    if (!trace)
        return false;
    return print(&summary, trace, err);
}

const struct command summary_command = {
    .name = "summary",
    .operands = "TRACE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Say what stands out in a trace",
    .description =
        "Prints the findings that matter most, the health of the trace, and then CPU use, waits, slow "
        "slices, janky frames and short-lived processes, as far as the trace has them.",
    .options =
        (const struct command_option[]){
            {"format", 0, "text|json", "Text to read, or exact numbers for a script"},
            {"rows", 'n', "COUNT", "How many rows each table shows (default 5)"},
            {0},
        },
    .examples = (const char *const[]){"tracetty summary trace.pftrace",
                                      "tracetty summary trace.dat --format json --rows 20", NULL},
    .loads_trace = true,
    .run = run,
};
