/* Walks the files of a zip or tar, and of any archives inside it, in one pass, so that a pipe will do. */
#pragma once

#include "importers/common/input/layer.h"

struct entries {
    struct layer *archive; /* borrowed: the bytes of the outermost archive */
    struct layer *file;    /* the present file, decompressed */
    struct buffer path;    /* its name, after those of the inner archives that hold it, parted by / */
};

/* "zip" or "tar" if `layer` starts as one does, and otherwise NULL. */
const char *archive_format_of(struct layer *layer);

/* The rest needs libarchive. */

void entries_start(struct entries *entries, struct layer *archive);
/* Moves to the next file. False after the last, or at damage, which is then set on `archive`. */
bool entries_next(struct entries *entries);
void entries_free(struct entries *entries);
