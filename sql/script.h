/* SQL in files. */
#pragma once

#include "model/buffer.h"
#include "model/error.h"

/* The text of a file, or of standard input if `path` is "-", without any byte order mark. NULL on failure.
 * Free the result. */
char *script_read(const char *path, struct error *err);

struct script_place {
    size_t line_number; /* from 1 */
    struct bytes line;  /* without its end */
    size_t offset;      /* in the line */
};

struct script_place script_locate(const char *script, size_t offset);
