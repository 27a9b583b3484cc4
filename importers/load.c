#include "importers/load.h"

#include "importers/formats.h"
#include "model/metadata.h"

static const struct stat_info container_damaged = {
    "container_damaged", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "The compressed file is cut off or damaged; all that came before is shown"};

static bool report_reading(void *context, uint64_t done, uint64_t total)
{
    const struct load_options *options = context;
    return !options->progress || options->progress(options->context, LOAD_READING, done, total);
}

static bool report_ordering(void *context, uint64_t done, uint64_t total)
{
    const struct load_options *options = context;
    return !options->progress || options->progress(options->context, LOAD_ORDERING, done, total);
}

static struct trace *run_importer(const struct importer *format, struct input *input,
                                  const struct load_options *options, struct error *err)
{
    struct import import;
    struct trace *trace = NULL;

    import_start(&import, input);
    void *reader = format->open(&import);
    const bool read = format->read(reader, err);

    /* A failed or cancelled read is the cause of whatever the reader then complained of. */
    if (input_check(input, err) && read && sorter_run(import.sorter, report_ordering, (void *)options, err)) {
        if (format->finish)
            format->finish(reader);
        if (input_damage(input))
            stats_note(import.trace, &container_damaged, STAT_NO_INDEX, "%s", input_damage(input));
        metadata_set_text(import.trace, METADATA_SINGLE, "trace_type", bytes_of_text(format->name));
        metadata_set_integer(import.trace, METADATA_SINGLE, "trace_size_bytes", (int64_t)input_offset(input));
        trace = import_finish(&import);
    }
    format->close(reader);
    import_free(&import);
    return trace;
}

static struct trace *load_input(struct input *input, const struct load_options *options, struct error *err)
{
    if (!input)
        return NULL;
    const struct importer *format = format_of_input(input, err);
    struct trace *trace = format ? run_importer(format, input, options, err) : NULL;

    input_close(input);
    return trace;
}

static struct input_options input_options_for(const struct load_options *options)
{
    return (struct input_options){
        .member = options->member, .progress = report_reading, .context = (void *)options};
}

struct trace *load_file(const char *path, const struct load_options *options, struct error *err)
{
    const struct input_options reading = input_options_for(options);
    return load_input(input_open(path, &reading, err), options, err);
}

struct trace *load_bytes(struct bytes stored, const struct load_options *options, struct error *err)
{
    const struct input_options reading = input_options_for(options);
    return load_input(input_open_bytes(stored, &reading, err), options, err);
}
