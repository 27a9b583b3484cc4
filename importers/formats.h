/* The formats that tracetty reads. */
#pragma once

#include "importers/common/import.h"

extern const struct importer perfetto_importer;
extern const struct importer json_importer;
extern const struct importer ftrace_text_importer;
extern const struct importer tracecmd_importer;
extern const struct importer perf_importer;

/* The format of a file that starts with `head`, or NULL. */
const struct importer *format_of(struct bytes head);
bool is_known_format(struct bytes head);
/* As format_of() for the start of `input`, but with an error that names the cause. */
const struct importer *format_of_input(struct input *input, struct error *err);
