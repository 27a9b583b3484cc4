#include "tui/cli/report.h"

#include <stdarg.h>
#include <stdio.h>

void report(const char *format, ...)
{
    char line[2048];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "tracetty: %s\n", line);
}

void report_error(const struct error *err)
{
    if (err->message[0])
        report("%s", err->message);
    if (err->hint)
        report("%s", err->hint);
}
