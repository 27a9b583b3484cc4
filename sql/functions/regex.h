/* Perl-style regular expressions over UTF-8, which need not be valid. */
#pragma once

#include "model/bytes.h"
#include "model/error.h"

struct regex;

enum regex_outcome {
    REGEX_NO_MATCH,
    REGEX_MATCH,
    REGEX_TOO_COMPLEX
};

/* `flags` may hold i, to ignore case, and c, to heed it; the last wins. NULL on failure. */
struct regex *regex_new(struct bytes pattern, const char *flags, struct error *err);
/* Takes NULL. */
void regex_free(struct regex *regex);

/* Looks anywhere in `text`. */
enum regex_outcome regex_match(struct regex *regex, struct bytes text);
/* After a match in `text`: what the first group took, or with no such group the whole match. */
struct bytes regex_capture(const struct regex *regex, struct bytes text);
