#include "importers/redact/redact.h"

#include <errno.h>

#include "importers/formats.h"
#include "tui/cli/command.h"
#include "tui/cli/progress.h"
#include "tui/cli/report.h"
#include "tui/commands/redact/rereadable.h"
#include "tui/output/whole_file.h"

struct job {
    const struct invocation *invocation;
    struct rereadable source;
    struct whole_file output;
    struct progress progress;
    unsigned readings;
    bool output_failed;
};

static bool parse_id(const char *option, const char *text, int64_t least, int64_t most, int64_t *id,
                     struct error *err)
{
    char *end;

    errno = 0;
    *id = strtoll(text, &end, 10);
    return (end != text && !*end && !errno && *id >= least && *id <= most) ||
           fail_with(err, ERROR_USAGE, "--%s takes a number of %d or more, not '%s'", option, (int)least,
                     text);
}

static bool parse_target(const struct invocation *invocation, struct redact_target *target, struct error *err)
{
    const char *pid = invocation_option(invocation, "pid");
    const char *uid = invocation_option(invocation, "uid");
    size_t given = 0;

    for (size_t i = 0; i < invocation->options.count; i++) {
        const char *name = invocation->options.items[i].option->name;
        given += strcmp(name, "pid") == 0 || strcmp(name, "uid") == 0 || strcmp(name, "package") == 0;
    }
    if (given != 1)
        return fail_with(err, ERROR_USAGE, "say what to keep with exactly one of --package, --uid and --pid");
    *target = (struct redact_target){pid   ? REDACT_BY_PID
                                     : uid ? REDACT_BY_UID
                                           : REDACT_BY_PACKAGE,
                                     0, invocation_option(invocation, "package")};
    if (pid)
        return parse_id("pid", pid, 1, INT32_MAX, &target->id, err);
    return !uid || parse_id("uid", uid, 0, UINT32_MAX, &target->id, err);
}

/* One bar covers both readings. */
static bool show_progress(void *context, uint64_t done, uint64_t total)
{
    struct job *job = context;
    return progress_update(&job->progress, LOAD_READING, ((job->readings - 1) * total + done) / 2, total);
}

static struct input *open_input(void *context, struct error *err)
{
    struct job *job = context;
    const struct input_options options = {.member = invocation_option(job->invocation, "member"),
                                          .is_trace = is_known_format,
                                          .progress = show_progress,
                                          .context = job};

    job->readings++;
    return rereadable_read(&job->source, &options, err);
}

static bool write_output(void *context, struct bytes part, struct error *err)
{
    struct job *job = context;

    job->output_failed = !whole_file_write(&job->output, part, err);
    return !job->output_failed;
}

static bool fill_output(struct job *job, const struct redact_target *target, struct redact_report *outcome,
                        struct error *err)
{
    const char *path = job->invocation->operands.items[0];
    bool done = rereadable_open(&job->source, path, err);

    if (done) {
        progress_start(&job->progress);
        done = redact(&(struct redact_io){open_input, write_output, job}, target, outcome, err);
        progress_end(&job->progress);
        rereadable_close(&job->source);
    }
    if (!done && !job->output_failed)
        report_blame_file(path, err);
    return done;
}

static void print_outcome(const struct redact_report *outcome)
{
    struct buffer text = {0};

    if (outcome->was_cut_off)
        report("warning: the trace is cut off; its unfinished last packet was dropped");
    if (outcome->pid_was_reused)
        report("warning: several processes had that pid in turn; only the first is kept");
    redact_report_format(outcome, &text);
    fputs(buffer_text(&text), stdout);
    buffer_free(&text);
}

static void print_candidates(const struct redact_report *outcome, struct error *err)
{
    report("%s; it has:", err->message);
    for (size_t i = 0; i < outcome->candidates.count; i++)
        report("  %s", outcome->candidates.items[i]);
    err->message[0] = '\0';
}

static bool run(const struct invocation *invocation, struct error *err)
{
    struct job job = {.invocation = invocation};
    struct redact_report outcome = {0};
    struct redact_target target;

    if (!parse_target(invocation, &target, err) ||
        !whole_file_open(&job.output, invocation->operands.items[1], invocation->operands.items[0],
                         invocation_option(invocation, "force"), err))
        return false;
    bool done = fill_output(&job, &target, &outcome, err);
    if (done)
        done = whole_file_commit(&job.output, err);
    else
        whole_file_discard(&job.output);

    if (done)
        print_outcome(&outcome);
    else if (outcome.candidates.count)
        print_candidates(&outcome, err);
    redact_report_free(&outcome);
    return done;
}

static const struct command_option options[] = {
    {"package", 0, "NAME", "Keep this Android app, under every Android user"},
    {"uid", 0, "UID", "Keep the processes of this user"},
    {"pid", 0, "PID", "Keep this process and its descendants"},
    {"force", 0, NULL, "Replace OUT if it exists"},
    {"member", 0, "NAME", "The trace to read from a zip or tar that holds several"},
    {0},
};

const struct command redact_command = {
    .name = "redact",
    .operands = "TRACE OUT",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Hide every program but one, so that a trace can be shared",
    .description =
        "Rewrites a Perfetto trace. The chosen program keeps its names, markers, counters and thread "
        "states. Of all others only ids and scheduling remain, so it still shows that something else held "
        "the CPU. Whatever is not known to be safe is dropped.",
    .options = options,
    .examples =
        (const char *const[]){"tracetty redact server.pftrace shared.pftrace --uid 33",
                              "tracetty redact server.pftrace shared.pftrace --pid 152",
                              "tracetty redact phone.pftrace shared.pftrace --package com.example.app", NULL},
    .run = run,
};
