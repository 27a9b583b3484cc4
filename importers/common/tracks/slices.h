/* Nests slices on tracks. Calls for one track come in time order.
 *
 * Each call returns the slice's row, on which the caller may set the thread_* columns, or ROW_NONE if the
 * event was only counted. */
#pragma once

#include "importers/common/tracks/flows.h"
#include "importers/common/tracks/tracks.h"

struct slices;

struct slice_event {
    int64_t ts;
    uint32_t track;
    string_id category, name;
    arg_set_id args; /* ARG_SET_NONE or 0 for none; to refer to a kernel event's fields use args_add_set() */
};

struct slices *slices_new(struct trace *trace, struct tracks *tracks, struct flows *flows);
/* Slices that are still open keep DURATION_UNKNOWN. */
void slices_finish(struct slices *slices);
void slices_free(struct slices *slices);

uint32_t slices_begin(struct slices *slices, const struct slice_event *event);
/* Ends the innermost open slice that has the event's name and category, where STRING_NONE matches any, and
 * adds the event's args to it. `track` may be ROW_NONE. */
uint32_t slices_end(struct slices *slices, const struct slice_event *event);
/* Adds args to the slice that slices_end() would end. */
uint32_t slices_add_args(struct slices *slices, const struct slice_event *event);

/* A slice of known length: 0 for an instant, or DURATION_UNKNOWN to begin one. If it would stick out of an
 * enclosing slice it goes to a sibling of the track. */
uint32_t slices_complete(struct slices *slices, const struct slice_event *event, int64_t dur);
/* As slices_complete(), but it never nests: it goes to a sibling unless the track is free. */
uint32_t slices_complete_apart(struct slices *slices, const struct slice_event *event, int64_t dur);

/* The innermost slice on the track that has not ended before `ts`, or ROW_NONE. */
uint32_t slices_enclosing(const struct slices *slices, uint32_t track, int64_t ts);
/* The slice that slices_end() would end, or ROW_NONE. Nothing is counted. */
uint32_t slices_find_open(const struct slices *slices, const struct slice_event *event);
