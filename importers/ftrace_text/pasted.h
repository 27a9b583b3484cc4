/* Undoes what a terminal or a web page adds to text that is copied from it. */
#pragma once

#include "model/buffer.h"

/* A quick test for any amount of text. If it is false, pasted_restore() would change none of its lines. */
bool pasted_is_possible(struct bytes text);
/* The line without colour codes, and with spaces if its columns are padded with non-breaking ones. The result
 * may borrow from `scratch`. */
struct bytes pasted_restore(struct buffer *scratch, struct bytes line);
