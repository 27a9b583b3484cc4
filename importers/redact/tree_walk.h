/* One walk over an encoded ProcessTree, for any rewrite or survey of one. */
#pragma once

#include "importers/redact/pass.h"

enum {
    TREE_PROCESSES = 1,
    TREE_THREADS = 2,
    TREE_COLLECTION_END = 3,

    TREE_PROCESS_PID = 1,
    TREE_PROCESS_PPID = 2,
    TREE_PROCESS_CMDLINE = 3,
    TREE_PROCESS_UID = 5,
    TREE_PROCESS_NSPID = 6,
    TREE_PROCESS_START = 7,
    TREE_PROCESS_CMDLINE_IS_COMM = 9,
    TREE_THREAD_TID = 1,
    TREE_THREAD_NAME = 2,
    TREE_THREAD_TGID = 3,
};

struct tree_entry {
    struct wire_field encoded;
    struct fields fields;
    /* The recorder read the entry at some moment in this span. */
    bool has_ts;
    int64_t from, until;
};

struct tree_handlers {
    void (*process)(void *context, const struct tree_entry *entry);
    void (*thread)(void *context, const struct tree_entry *entry);
};

/* All processes come before any thread. False if the tree is damaged. */
bool tree_walk(const struct raw_packet *packet, struct bytes tree, const struct tree_handlers *handlers,
               void *context);
