/* Passes records, in their final order, to the trackers. */
#pragma once

#include "importers/json/record.h"
#include "importers/json/writers.h"

struct json_applier {
    struct import *import;
    struct writers *writers;
    /* (id, category) of each open async operation, to its first track and how many of its slices are open. */
    struct map operations;
    struct map cut_short; /* (track, name) of slices that were open when one around them ended */
    struct arg_list args;
};

void json_apply(struct json_applier *applier, int64_t ts, const struct json_record *record);
/* The format cannot say that a flow belongs to an async slice. Chrome shows it by writing the flow event just
 * before the slice, with the slice's name or its start. If `flow` and `next` are such a pair, applies both.
 */
bool json_apply_async_with_flow(struct json_applier *applier, int64_t ts, const struct json_record *flow,
                                const struct json_record *next);
/* Whether a slice that has this end event's name is open on its thread. */
bool json_end_matches_by_name(struct json_applier *applier, int64_t ts, const struct json_record *end);
void json_applier_free(struct json_applier *applier);
