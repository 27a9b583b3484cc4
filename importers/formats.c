#include "importers/formats.h"

static const struct importer *const formats[] = {
    &tracecmd_importer, &perf_importer, &perfetto_importer, &json_importer, &ftrace_text_importer,
};

const struct importer *format_of(struct bytes head)
{
    const struct importer *best = NULL;
    enum match best_match = MATCH_NO;

    for (size_t i = 0; i < COUNT_OF(formats) && best_match != MATCH_SURE; i++) {
        const enum match match = formats[i]->probe(bytes_take(head, PROBE_SIZE));
        if (match > best_match) {
            best = formats[i];
            best_match = match;
        }
    }
    return best;
}

bool is_known_format(struct bytes head)
{
    return format_of(head) != NULL;
}

static void report_unknown_format(struct error *err)
{
    struct buffer names = {0};

    for (size_t i = 0; i < COUNT_OF(formats); i++)
        buffer_printf(&names, "%s%s",
                      i == 0                      ? ""
                      : i + 1 < COUNT_OF(formats) ? ", "
                                                  : " and ",
                      formats[i]->description);
    error_set(err, ERROR_FORMAT, -1, "not a trace in a known format; tracetty reads %s", buffer_text(&names));
    buffer_free(&names);
}

const struct importer *format_of_input(struct input *input, struct error *err)
{
    const struct bytes head = input_peek(input, PROBE_SIZE);

    if (!input_check(input, err))
        return NULL;
    const struct importer *format = head.size ? format_of(head) : NULL;

    if (format)
        return format;
    if (input_damage(input))
        error_set(err, ERROR_FORMAT, -1, "no trace could be read: %s", input_damage(input));
    else if (!head.size)
        error_set(err, ERROR_FORMAT, -1, "the file is empty");
    else
        report_unknown_format(err);
    return NULL;
}
