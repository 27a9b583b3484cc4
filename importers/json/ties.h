/* Orders the events of one time. Clocks are coarse, so a parent often starts in the same microsecond as its
 * child, and is written after it.
 *
 * The file's order stands, but for what it cannot show on each thread: ends of earlier slices come before
 * starts, and starts come longest first, before the instants and flow events that lie in them. */
#pragma once

#include "importers/json/apply.h"

struct ties {
    struct json_applier *applier;
    int64_t ts;
    VECTOR(struct json_record) held;
    VECTOR(struct tie_place) places;
    VECTOR(struct tie_thread) threads; /* by writer */
    uint64_t round;                    /* counts the times handled */
};

/* A record_handler for json_record, whose context is a struct ties. */
void ties_add(void *context, int64_t ts, const void *record, size_t size);
/* Applies what is held. */
void ties_flush(void *context);
void ties_free(struct ties *ties);
