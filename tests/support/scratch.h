/* Files for one test program, in a folder that is removed when it exits. */
#pragma once

#include "model/buffer.h"

/* The paths live until the program exits. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, struct bytes contents);

void test_write_file(const char *path, struct bytes contents);
/* Any file's contents. Free the result. */
struct buffer test_read_file(const char *path);
