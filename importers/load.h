/* From a file to tables. */
#pragma once

#include "model/error.h"
#include "model/trace.h"
#include "model/window.h"

enum load_phase {
    LOAD_READING,
    LOAD_ORDERING
};

struct load_options {
    const char *member;         /* the entry to read from an archive, or NULL */
    struct window_edges window; /* all zeros for the whole trace */
    /* Called often, on the calling thread. While reading, the amounts are bytes of the file, and `total` is 0
     * if unknown. Returning false cancels the load. May be NULL. */
    bool (*progress)(void *context, enum load_phase phase, uint64_t done, uint64_t total);
    void *context;
};

/* `path` is "-" for standard input. The trace is frozen. NULL on failure. */
struct trace *load_file(const char *path, const struct load_options *options, struct error *err);
struct trace *load_bytes(struct bytes stored, const struct load_options *options, struct error *err);
