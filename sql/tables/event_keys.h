/* What the fields of kernel events tell about an arg's key, without reading all of an event's args. */
#pragma once

#include "model/trace.h"
#include "sql/value.h"

/* False if no event of this type has an arg with this key or flat key. */
bool event_type_may_have_key(const struct trace *trace, const struct event_type *type, struct bytes key);

/* Remembers which field a key stood for last time. All zeros is an empty one. */
struct event_key_cache {
    string_id event_name;
    const struct event_field *field;
};

/* Reads a field of the event in this row of ftrace_event. False if `key` is not that of a field that the
 * event has; it may still be that of another of its args. */
bool event_read_field(const struct trace *trace, uint32_t event, struct bytes key,
                      struct event_key_cache *cache, struct sql_value *value);
