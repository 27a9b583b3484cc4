/* The pages of the kernel's ring buffer. libtraceevent's kbuffer believes the lengths that a page states, so
 * it cannot be given a damaged one. */
#pragma once

#include "importers/tracecmd/file.h"

enum {
    MIN_PAGE_SIZE = 64,
    MAX_PAGE_SIZE = 16 << 20
};

/* Pushes the events of every extent. */
void tracecmd_read_pages(struct tracecmd_file *file);
