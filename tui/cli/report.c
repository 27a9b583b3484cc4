#include "tui/cli/report.h"

#include <stdarg.h>
#include <stdio.h>

#include "tui/text/text.h"

void report(const char *format, ...)
{
    char line[2048];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fputs("tracetty: ", stderr);
    text_write(stderr, bytes_of_text(line));
    fputc('\n', stderr);
}

void report_error(const struct error *err)
{
    if (err->message[0])
        report("%s", err->message);
    if (err->hint)
        report("%s", err->hint);
}

void report_blame_file(const char *path, struct error *err)
{
    const char *hint = err->hint;

    error_set(err, err->kind, err->offset, "%s: %s", strcmp(path, "-") == 0 ? "standard input" : path,
              err->message);
    err->hint = hint;
}
