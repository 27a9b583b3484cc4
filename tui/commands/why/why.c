#include "model/format.h"
#include "sql/statements.h"
#include "tui/cli/loading.h"
#include "tui/output/printout.h"
#include "tui/screens/why/tree.h"

struct asking {
    const struct invocation *invocation;
    int64_t slice_id, tid;
    struct parameter from, to; /* NULL unless given */
    int64_t start, end;        /* the same, or else the trace's bounds */
    struct database *database;
    struct arena arena;
    struct rows rows; /* of the latest statement */
};

#define FETCH(asking, sql, err, ...)                                                                       \
    printout_fetch((asking)->database, sql, (const struct parameter[]){__VA_ARGS__},                       \
                   COUNT_OF(((const struct parameter[]){__VA_ARGS__})), &(asking)->arena, &(asking)->rows, \
                   err)

static bool has_option(const struct asking *asking, const char *name)
{
    return invocation_option(asking->invocation, name) != NULL;
}

static bool has_range(const struct asking *asking)
{
    return has_option(asking, "from") || has_option(asking, "to");
}

/* Leaves `*time` alone if the option was not given. */
static bool read_time(const struct asking *asking, const char *name, int64_t trace_start,
                      struct parameter *time, struct error *err)
{
    const char *const text = invocation_option(asking->invocation, name);

    if (text)
        time->value.type = DATUM_INTEGER;
    return !text || parse_time(text, trace_start, &time->value.integer) ||
           fail_with(err, ERROR_USAGE, "--%s takes a time such as 1.5s or 200ms, or a timestamp, not '%s'",
                     name, text);
}

/* All that can be checked before the trace is loaded. */
static bool read_options(struct asking *asking, struct error *err)
{
    struct parameter time = {0};

    if (has_option(asking, "slice") + has_option(asking, "slice-id") + has_option(asking, "tid") != 1)
        return fail_with(err, ERROR_USAGE, "say what to explain, with one of --slice, --slice-id and --tid");
    if (has_option(asking, "window") && !has_range(asking))
        return fail_with(err, ERROR_USAGE, "--window needs --from or --to");
    if (has_range(asking) && has_option(asking, "slice-id") && !has_option(asking, "window"))
        return fail_with(err, ERROR_USAGE, "--from and --to go with --slice or --tid, or with --window");
    return printout_read_number(asking->invocation, "slice-id", &asking->slice_id, err) &&
           printout_read_number(asking->invocation, "tid", &asking->tid, err) &&
           read_time(asking, "from", 0, &time, err) && read_time(asking, "to", 0, &time, err);
}

static bool fail_with_similar_names(struct asking *asking, const char *name, struct error *err)
{
    if (!FETCH(asking, triage_why_similar_slices_sql, err, BIND_TEXT(":name", name)))
        return false;
    if (asking->rows.count == 0)
        return fail_with(err, ERROR_NOT_FOUND,
                         "the trace has no slices; use --tid to explain a thread's time");
    return fail_with(err, ERROR_NOT_FOUND, "no slice is called \"%s\"; there are %s", name,
                     rows_text(&asking->rows, 0, 0));
}

static bool explain_slice(struct asking *asking, struct error *err)
{
    const char *const name = invocation_option(asking->invocation, "slice");

    if (name) {
        if (!FETCH(asking, triage_why_longest_slice_sql, err, BIND_TEXT(":name", name), asking->from,
                   asking->to))
            return false;
        if (asking->rows.count == 0 && has_range(asking))
            return fail_with(err, ERROR_NOT_FOUND, "no slice in that time is called \"%s\"", name);
        if (asking->rows.count == 0)
            return fail_with_similar_names(asking, name, err);
        asking->slice_id = rows_integer(&asking->rows, 0, 0);
    }
    return FETCH(asking, triage_why_slice_sql, err, BIND_INTEGER(":slice_id", asking->slice_id)) &&
           (asking->rows.count > 0 ||
            fail_with(err, ERROR_NOT_FOUND, "no slice has the id %lld", (long long)asking->slice_id));
}

static bool read_range(struct asking *asking, struct error *err)
{
    const struct trace *trace = database_trace(asking->database);

    if (!read_time(asking, "from", trace->start_ts, &asking->from, err) ||
        !read_time(asking, "to", trace->start_ts, &asking->to, err))
        return false;
    /* A window's bounds are these times already, as counted from the start of the whole trace. */
    if (trace->is_window) {
        asking->from.value.integer = trace->start_ts;
        asking->to.value.integer = trace->end_ts;
    }

    asking->start = has_option(asking, "from") ? asking->from.value.integer : trace->start_ts;
    asking->end = has_option(asking, "to") ? asking->to.value.integer : trace->end_ts;
    if (has_option(asking, "from") && has_option(asking, "to") && asking->start >= asking->end)
        return fail_with(err, ERROR_USAGE, "--from must come before --to");
    if (asking->start > trace->end_ts || asking->end < trace->start_ts)
        return fail_with(
            err, ERROR_NOT_FOUND,
            "that time is outside the trace, which lasts %s. A time with a unit, such as 1.5s, counts "
            "from its start",
            format_duration(trace->end_ts - trace->start_ts).text);
    return true;
}

static bool explain_thread(struct asking *asking, struct error *err)
{
    if (!FETCH(asking, triage_why_thread_sql, err, BIND_INTEGER(":tid", asking->tid),
               BIND_INTEGER(":from", asking->start), BIND_INTEGER(":to", asking->end)))
        return false;
    if (asking->rows.count == 0)
        return fail_with(err, ERROR_NOT_FOUND,
                         "no thread has the tid %lld; `tracetty summary` lists the busiest",
                         (long long)asking->tid);
    return FETCH(asking, triage_why_range_sql, err, BIND_INTEGER(":utid", rows_integer(&asking->rows, 0, 0)),
                 asking->from, asking->to);
}

static void print_json(const struct rows *rows)
{
    struct buffer json = {0};

    buffer_add_text(&json, "{\n  \"whole\": ");
    printout_add_object(&json, rows, 0);
    buffer_add_text(&json, ",\n  \"parts\": ");
    printout_add_array(&json, rows, 1);
    buffer_add_text(&json, "\n}");
    puts(buffer_text(&json));
    buffer_free(&json);
}

static bool run(const struct invocation *invocation, struct error *err)
{
    struct asking asking = {.invocation = invocation, .from = BIND_NULL(":from"), .to = BIND_NULL(":to")};
    struct trace *trace =
        read_options(&asking, err) ? invocation_load_trace(invocation, WARNINGS_PRINTED, err) : NULL;

    if (!trace)
        return false;
    asking.database = database_open(trace, err);

    const bool succeeded = asking.database && read_range(&asking, err) &&
                           (has_option(&asking, "tid") ? explain_thread : explain_slice)(&asking, err);
    if (succeeded && printout_wants_json(invocation))
        print_json(&asking.rows);
    else if (succeeded)
        printout_paint(why_tree_paint, &(struct why_tree){&asking.rows, true});
    arena_free(&asking.arena);
    database_close(asking.database);
    return succeeded;
}

const struct command why_command = {
    .name = "why",
    .operands = "TRACE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Say why a slice, or a stretch of a thread's time, took so long",
    .description =
        "Accounts for all of the time: where the thread ran, who held the CPU that it waited for, and, "
        "where it slept, what the threads that woke it were doing meanwhile.",
    .options =
        (const struct command_option[]){
            {"slice", 0, "NAME", "Explain the longest slice of this name"},
            {"slice-id", 0, "ID", "Explain the slice with this id"},
            {"tid", 0, "TID", "Explain this thread's time"},
            {"from", 0, "TIME", "With --slice or --tid: from this time, such as 1.5s into the trace"},
            {"to", 0, "TIME", "With --slice or --tid: until this time"},
            {"window", 0, NULL, "Load only that time, for a trace larger than memory"},
            {"format", 0, "text|json", "Text to read, or exact numbers for a script"},
            {0},
        },
    .examples = (const char *const[]){"tracetty why examples/lock-stall.pftrace --slice frame",
                                      "tracetty why trace.dat --tid 1234 --from 1.5s --to 2s", NULL},
    .loads_trace = true,
    .run = run,
};
