/* What `atrace -z` writes: a line "TRACE:", and then the text as a zlib stream. */
#pragma once

#include "importers/ftrace_text/kernel_text.h"

/* Where the stream starts in `head`; 0 if there is none. */
size_t atrace_find_stream(struct bytes head);
/* Reads the import's input to its end. `start` is from atrace_find_stream(). */
void atrace_read(struct import *import, struct kernel_text *text, size_t start);
