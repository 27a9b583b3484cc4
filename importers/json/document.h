/* Walks a file: an object with "traceEvents", a bare array, events one after another, or several of these. */
#pragma once

#include "importers/ftrace_text/kernel_text.h"
#include "importers/json/decode.h"
#include "importers/json/window.h"

struct json_document {
    struct import *import;
    struct json_decoder *decoder;
    struct json_window window;
    struct kernel_text *kernel_text; /* NULL unless the file has some */
    struct buffer name, text;
};

/* Reads to the end of the input, counting whatever is damaged. */
void json_document_read(struct json_document *document);
void json_document_free(struct json_document *document);
