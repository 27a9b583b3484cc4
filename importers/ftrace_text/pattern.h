/* Reads an event's text back into the fields that were printed.
 *
 * A pattern is literal text with {name:kind} for each value. After "key=", {kind} alone takes the key as its
 * name. The kinds:
 *
 *     d  decimal, or hexadecimal after 0x      s  text, up to where the rest of the pattern matches
 *     x  hexadecimal                           w  text without blanks
 *     v  a device, as "major,minor"            _  text that only repeats another field
 *     c  the flags of clone()                  a|b|c  one of these words, as 0, 1 or 2
 *     t  a task state from trace-cmd, whose table of letters is too old to have I, and prints W
 */
#pragma once

#include "importers/ftrace_text/fields.h"

enum {
    MAX_PATTERN_STEPS = 12
};

struct pattern_step {
    struct bytes name, kind;
    struct bytes following; /* the literal text after the value */
};

struct pattern {
    struct bytes leading;
    size_t count;
    struct pattern_step steps[MAX_PATTERN_STEPS];
};

/* `source` is static text of ours. */
void pattern_compile(struct pattern *pattern, const char *source);
/* Matches the start of `*body`, up to its end or a space, and leaves the rest there. Replaces `fields`. */
bool pattern_match(const struct pattern *pattern, struct bytes *body, struct printed_fields *fields);
