/* Flat args as the nested object that they came from. */
#pragma once

#include "model/arg_list.h"
#include "model/buffer.h"

/* No arg is lost: where a key does not fit the tree, as "a.b" does not beside "a", the rest of it is one
 * name. */
void json_add_args(struct buffer *json, const struct arg_list *list);
