/* Random access to the input, for formats that keep their index at the end. A plain file is read in place;
 * what comes through a pipe or a container is held in memory until it is released, or goes to the import's
 * spill file if it has one. */
#pragma once

#include "importers/common/import.h"
#include "model/spill.h"

struct stored_file {
    struct input *input;
    uint64_t size;
    enum {
        STORED_IN_PLACE,
        STORED_IN_MEMORY,
        STORED_IN_SPILL
    } place;
    struct buffer held; /* all of the file, or the part of the spill that was last read */
    struct spill *spill;
    uint64_t spill_start;
};

/* There is nothing to close after a failure. */
bool stored_file_open(struct stored_file *file, const struct import *import, struct error *err);
/* Fewer than `size` bytes only at the end of the file. Valid until the next call. */
struct bytes stored_file_read(struct stored_file *file, uint64_t offset, uint64_t size);
/* Says that a range will not be read again. If it is, it may read as zeros. */
void stored_file_release(struct stored_file *file, uint64_t start, uint64_t end);
/* Leaves the input at its end. */
void stored_file_close(struct stored_file *file);
