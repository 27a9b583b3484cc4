/* A trace that can be read more than once. What comes through a pipe is first saved in a nameless file. */
#pragma once

#include <stdio.h>

#include "importers/common/input/input.h"

struct rereadable {
    const char *path;
    FILE *copy; /* NULL if `path` is a plain file */
};

bool rereadable_open(struct rereadable *source, const char *path, struct error *err);
/* A new reading from the start. NULL on failure. */
struct input *rereadable_read(const struct rereadable *source, const struct input_options *options,
                              struct error *err);
void rereadable_close(struct rereadable *source);
