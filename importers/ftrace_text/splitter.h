/* Cuts chunks of text into lines. All zeros is a splitter at the start of a line. */
#pragma once

#include "model/buffer.h"

/* A longer line is given only this far. No kernel prints more than a page. */
enum {
    MAX_LINE_SIZE = 1 << 20
};

struct splitter {
    size_t longest; /* in place of MAX_LINE_SIZE, unless it is 0 */
    struct buffer partial;
    bool partial_was_given;
    uint8_t ending; /* of lines: a newline, or a carriage return alone; 0 until the first is seen */
};

/* Takes the next whole line from `*chunk`, and keeps a part of one for the next chunk. The line has no blanks
 * or carriage returns at its end, and is valid until the next call. */
bool splitter_next(struct splitter *splitter, struct bytes *chunk, struct bytes *line);
/* The last line, if it lacked a newline. */
bool splitter_last(struct splitter *splitter, struct bytes *line);
void splitter_free(struct splitter *splitter);
