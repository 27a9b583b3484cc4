#include "importers/redact/redact.h"

#include "importers/formats.h"
#include "importers/redact/rewrite.h"

static bool is_perfetto_trace(struct input *input, struct error *err)
{
    const struct importer *format = format_of_input(input, err);

    if (format && format != &perfetto_importer)
        return fail_with(err, ERROR_FORMAT, "only %s can be redacted, and this is %s",
                         perfetto_importer.description, format->description);
    return format;
}

static bool read_first_time(const struct redact_io *io, struct survey *survey, struct error *err)
{
    struct input *input = io->open(io->context, err);

    if (!input)
        return false;
    const bool done = is_perfetto_trace(input, err) && survey_run(survey, input, err);
    input_close(input);
    return done;
}

static bool read_second_time(struct rewrite rewrite, struct error *err)
{
    struct input *input = rewrite.io->open(rewrite.io->context, err);

    if (!input)
        return false;
    const bool done = rewrite_run(&rewrite, input, err);
    rewrite_free(&rewrite);
    input_close(input);
    return done;
}

bool redact(const struct redact_io *io, const struct redact_target *chosen, struct redact_report *report,
            struct error *err)
{
    struct survey survey = {0};
    struct ownership ownership = {0};
    bool done = read_first_time(io, &survey, err);

    if (done) {
        struct target target = target_of(chosen, &survey);

        report->was_cut_off = survey.pass.was_cut_off;
        ownership_decide(&ownership, &survey, &target, report);
        if (report->target_threads)
            done = read_second_time((struct rewrite){.io = io,
                                                     .survey = &survey,
                                                     .target = &target,
                                                     .ownership = &ownership,
                                                     .report = report},
                                    err);
        else
            done = target_not_found(&target, report, err);
    }
    ownership_free(&ownership);
    survey_free(&survey);
    return done;
}

struct in_memory {
    struct bytes stored;
    struct buffer *redacted;
};

static struct input *open_memory(void *context, struct error *err)
{
    const struct in_memory *memory = context;
    return input_open_bytes(memory->stored, &(struct input_options){0}, err);
}

static bool write_memory(void *context, struct bytes part, struct error *err)
{
    const struct in_memory *memory = context;

    (void)err;
    buffer_add(memory->redacted, part);
    return true;
}

bool redact_bytes(struct bytes stored, const struct redact_target *target, struct buffer *redacted,
                  struct redact_report *report, struct error *err)
{
    struct in_memory memory = {stored, redacted};
    const bool done = redact(&(struct redact_io){open_memory, write_memory, &memory}, target, report, err);

    if (!done)
        redacted->size = 0;
    return done;
}
