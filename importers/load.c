#include "importers/load.h"

#include "importers/formats.h"
#include "model/metadata.h"

static const struct stat_info container_damaged = {
    "container_damaged", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "The file is cut off or damaged; all that came before is shown"};

static bool report_reading(void *context, uint64_t done, uint64_t total)
{
    const struct load_options *options = context;
    return !options->progress || options->progress(options->context, LOAD_READING, done, total);
}

struct load {
    const struct load_options *options;
    const struct importer *format;
    struct import import;
    struct window *window; /* NULL for the whole trace */
};

static bool between_batches(void *context, uint64_t done, uint64_t total)
{
    const struct load *load = context;
    const struct load_options *options = load->options;

    if (load->window)
        window_sweep(load->window);
    return !options->progress || options->progress(options->context, LOAD_ORDERING, done, total);
}

static void describe_file(const struct load *load)
{
    const struct input *input = load->import.input;
    struct trace *trace = load->import.trace;

    if (input_damage(input))
        stats_note(trace, &container_damaged, STAT_NO_INDEX, "%s", input_damage(input));
    metadata_set_text(trace, METADATA_SINGLE, "trace_type", bytes_of_text(load->format->name));
    metadata_set_integer(trace, METADATA_SINGLE, "trace_size_bytes", (int64_t)input_offset(input));
}

static bool fill_tables(struct load *load, void *reader, struct error *err)
{
    struct import *import = &load->import;
    const bool read = load->format->read(reader, err);

    /* A failed or cancelled read is the cause of whatever the reader then complained of. */
    if (!input_check(import->input, err) || !read || !sorter_run(import->sorter, between_batches, load, err))
        return false;
    if (load->format->finish)
        load->format->finish(reader);
    describe_file(load);
    import_finish(import);
    return spill_check(import->trace->args.spill, err) && (!load->window || window_finish(load->window, err));
}

static struct trace *run_importer(const struct importer *format, struct input *input,
                                  const struct load_options *options, struct error *err)
{
    const bool has_window = options->window.from.kind != EDGE_NONE || options->window.to.kind != EDGE_NONE;
    struct spill *spill = has_window ? spill_open(err) : NULL;
    struct load load = {.options = options, .format = format};
    struct trace *trace = NULL;

    if (has_window && !spill)
        return NULL;
    import_start(&load.import, input, spill);
    load.window = has_window ? window_new(load.import.trace, options->window) : NULL;
    void *reader = format->open(&load.import);
    const bool filled = fill_tables(&load, reader, err);

    format->close(reader);
    if (filled) {
        trace = load.import.trace;
        trace_freeze(trace);
        load.import.trace = NULL;
    }
    window_free(load.window);
    import_free(&load.import);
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
    return (struct input_options){.member = options->member,
                                  .is_trace = is_known_format,
                                  .progress = report_reading,
                                  .context = (void *)options};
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
