/* Finds, once for each type of event, the rules that apply to it and the fields that they read. */
#pragma once

#include "importers/common/kernel/event.h"

struct binding {
    bool is_made;
    size_t field_count; /* of the type, when this was made */
    VECTOR(struct bound_rule) rules;
    VECTOR(uint32_t) text_fields;
    VECTOR(uint32_t) id_fields; /* those that hold a tid or pid */
};

/* Replaces what `binding` held. `states` has the state of each of event_families. */
void binding_make(struct binding *binding, struct trace *trace, struct event_type *type, void *const *states);
void binding_free(struct binding *binding);
