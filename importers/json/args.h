/* JSON values as args. */
#pragma once

#include "model/args.h"

/* Adds an arg to `list` for each string, number and boolean in `json`, one whole value, under keys that
 * extend `key`, such as "args.sizes[2]". Nulls add nothing. The args may point into `json`. Returns false,
 * having added nothing, if `json` is not a value. */
bool json_flatten(struct bytes json, struct bytes key, struct arg_list *list);

/* An arg_decoder for the "args" member of an event. */
void json_decode_event_args(const struct trace *trace, struct bytes encoded, struct arg_list *list);
