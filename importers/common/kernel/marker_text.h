/* The text that programs write to trace_marker, in Android's atrace form:
 *
 *     B|pid|name   E|pid   I|pid|name   C|pid|name|value           on the thread, or the process's counter
 *     S|pid|name|cookie    F|pid|name|cookie                       async, on a track of that name
 *     G|pid|track|name|cookie   H|pid|track|cookie   N|pid|track|name      async, on a named track
 */
#pragma once

#include "model/bytes.h"

struct marker {
    uint8_t phase;
    int64_t pid; /* 0 if the marker does not say */
    struct bytes track, name;
    int64_t cookie;
    double value;
};

enum marker_form {
    MARKER_VALID,
    MARKER_MALFORMED,
    MARKER_FREE_TEXT
};

enum marker_form marker_parse(struct bytes text, struct marker *marker);
