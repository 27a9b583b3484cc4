/* Async operations of one name may overlap, so each, known by its cookie, borrows a lane: the group's first
 * track or a sibling of it. The lowest free lane is used. `group` is that first track. */
#pragma once

#include "importers/common/tracks/tracks.h"

struct lanes;

struct lanes *lanes_new(struct tracks *tracks);
void lanes_free(struct lanes *lanes);

enum lane_nesting {
    LANE_NESTS,      /* the lane is held until there have been as many ends as begins */
    LANE_NO_NESTING, /* the first end frees it */
};

/* Each returns the track for the event. */
uint32_t lanes_begin(struct lanes *lanes, uint32_t group, int64_t cookie, enum lane_nesting nesting);
uint32_t lanes_instant(struct lanes *lanes, uint32_t group, int64_t cookie);
/* ROW_NONE if the cookie holds no lane. slices_end() accepts that, and counts it. */
uint32_t lanes_end(struct lanes *lanes, uint32_t group, int64_t cookie);
