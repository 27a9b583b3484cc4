/* Messages on standard error. They may quote a trace, so control bytes are made visible. */
#pragma once

#include "model/error.h"

/* One line, after "tracetty: ". */
__attribute__((format(printf, 1, 2))) void report(const char *format, ...);
/* Prints nothing if the message is empty. */
void report_error(const struct error *err);
/* Puts the name of the file, or of standard input for "-", before the message. */
void report_blame_file(const char *path, struct error *err);
