/* Names for the args that hold a upid or a utid, as arg_annotation lists them. */
#pragma once

#include "model/trace.h"

/* Whether args with this flat key hold such an id. */
bool arg_is_annotated(const struct trace *trace, struct bytes flat_key, enum arg_annotation annotation);

/* After each arg that holds the id of a named process or thread, adds one with that name: "next_thread_name"
 * after "next_utid". An arg that the trace itself has under that key wins. */
void arg_list_add_names(const struct trace *trace, struct arg_list *list);

/* Whether arg_list_add_names() could add this key. */
bool arg_key_may_be_name(struct bytes key);
