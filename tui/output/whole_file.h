/* An output file that appears whole or not at all: it is written under a temporary name beside its own, and
 * then renamed. The temporary file is removed even if a signal or a lack of memory ends the program. Only one
 * may be open at a time. */
#pragma once

#include "model/bytes.h"
#include "model/error.h"

struct whole_file {
    const char *path;
    bool may_replace;
    char *temporary_path; /* for a library that opens the file itself */
    int fd;
};

/* Refuses a `path` that is the file `input_path` ("-" for standard input) under any name, one that is not a
 * plain file, and, unless `may_replace`, one that exists. */
bool whole_file_open(struct whole_file *file, const char *path, const char *input_path, bool may_replace,
                     struct error *err);
bool whole_file_write(struct whole_file *file, struct bytes part, struct error *err);
/* After a successful open, call one of these. */
bool whole_file_commit(struct whole_file *file, struct error *err);
void whole_file_discard(struct whole_file *file);
