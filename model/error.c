#include "model/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(struct error *err, enum error_kind kind, int64_t offset, const char *format, ...)
{
    /* A copy, so that a caller may quote the old message in the new one. */
    struct error filled = {.kind = kind, .offset = offset};
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(filled.message, sizeof filled.message, format, arguments);
    va_end(arguments);
    *err = filled;
}
