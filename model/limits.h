/* What a trace may hold. Each limit is far above what real recordings need; docs/formats.md lists them. */
#pragma once

#include <stddef.h>

enum {
    LIMIT_CPUS = 8192,
    LIMIT_NESTING = 256, /* of args, annotations and messages */
    LIMIT_SLICE_DEPTH = 16384,
};

/* One packet, JSON event, text line or binary record, and so also one string. */
#define LIMIT_RECORD_SIZE ((size_t)256 << 20)
