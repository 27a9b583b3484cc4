#include "tui/cli/loading.h"

#include "model/format.h"
#include "tui/cli/memory_guard.h"
#include "tui/cli/progress.h"
#include "tui/cli/report.h"

enum {
    MOST_WARNINGS = 5
};

const struct command_option loading_options[] = {
    {"member", 0, "NAME", "The trace to read from a zip or tar that holds several"},
    {"from", 0, "TIME", "Load only what comes after TIME: 1.5s since the trace's start, or a timestamp"},
    {"to", 0, "TIME", "Load only what comes before TIME"},
    {0},
};

/* A command with a --from and --to of its own loads by them only if it is also given --window. */
static bool lacks_window_flag(const struct invocation *invocation)
{
    return command_has_own_option(invocation->command, "from") && !invocation_option(invocation, "window");
}

static const char *way_to_load_less(const struct invocation *invocation, struct window_edges window)
{
    if (window.from.kind != EDGE_NONE || window.to.kind != EDGE_NONE)
        return "give a shorter window with --from TIME --to TIME";
    return command_has_own_option(invocation->command, "from")
               ? "to load only a part of the trace, give --window --from TIME --to TIME"
               : "to load only a part of the trace, give --from TIME --to TIME";
}

static bool parse_edge(const struct invocation *invocation, const char *name, struct window_edge *edge,
                       struct error *err)
{
    const char *text = invocation_option(invocation, name);

    if (!text || lacks_window_flag(invocation))
        return true;
    edge->kind = parse_duration(text, &edge->ns) ? EDGE_SINCE_START : EDGE_TIMESTAMP;
    return edge->kind == EDGE_SINCE_START || parse_time(text, 0, &edge->ns) ||
           fail_with(err, ERROR_USAGE, "--%s takes a time such as 1.5s or 200ms, or a timestamp; not '%s'",
                     name, text);
}

static struct bytes text_in(const struct trace *trace, const struct column *column, uint32_t row)
{
    return string_get(&trace->strings, column_get_string(column, row));
}

static void print_warnings(const struct trace *trace)
{
    const struct stats_table *stats = &trace->stats;
    unsigned kinds = 0;

    /* The rows of one counter, such as one for each CPU, are neighbours. */
    for (uint32_t row = 0, next = 0; row < stats->rows; row = next) {
        const struct bytes detail = text_in(trace, &stats->detail, row);
        int64_t count = 0;

        for (; next < stats->rows && column_get(&stats->name, next) == column_get(&stats->name, row); next++)
            count = time_add(count, column_get(&stats->value, next));
        if (count <= 0 || bytes_equal(text_in(trace, &stats->severity, row), BYTES_LITERAL("info")) ||
            ++kinds > MOST_WARNINGS)
            continue;
        report("warning: %.*s (%s%s%.*s)", BYTES_PRINTF(text_in(trace, &stats->description, row)),
               count == 1 && detail.size ? "" : format_count(count).text,
               count > 1 && detail.size ? "; " : "", BYTES_PRINTF(detail));
    }
    if (kinds > MOST_WARNINGS)
        report("warning: the stats table has %u more", kinds - MOST_WARNINGS);
}

static bool has_events(const struct trace *trace, struct error *err)
{
    const struct table_info *table;

    for (size_t i = 0; (table = table_at(i)); i++)
        if (table_rows(trace, table) && table_column_with(trace, table, COLUMN_START))
            return true;
    print_warnings(trace);
    error_set(err, ERROR_FORMAT, -1,
              "the trace holds no slices, counters, kernel events or log lines to show");
    err->hint = "`tracetty query` can show the rest, and the stats table names what was not read";
    return false;
}

/* Freeing a large trace takes a tenth as long as loading it, so that is left to the exit. This shows leak
 * checkers that it was not forgotten. */
static struct trace *volatile kept_until_exit;

struct trace *invocation_load_trace(const struct invocation *invocation, enum load_warnings warnings,
                                    struct error *err)
{
    const char *path = invocation->operands.items[0];
    struct progress progress;
    struct load_options options = {
        .member = invocation_option(invocation, "member"), .progress = progress_update, .context = &progress};

    if (!parse_edge(invocation, "from", &options.window.from, err) ||
        !parse_edge(invocation, "to", &options.window.to, err))
        return NULL;
    memory_guard_advise(way_to_load_less(invocation, options.window));
    progress_start(&progress);
    struct trace *trace = load_file(path, &options, err);
    progress_end(&progress);

    if (!trace || (warnings == WARNINGS_LEFT_TO_CALLER && !has_events(trace, err))) {
        report_blame_file(path, err);
        trace_free(trace);
        return NULL;
    }
    if (warnings == WARNINGS_PRINTED)
        print_warnings(trace);
    return kept_until_exit = trace;
}
