/* Finds, once for each type of event, the rules that apply to it and the fields that they read. */
#pragma once

#include "importers/common/kernel/event.h"

/* A field that holds a tid or pid. */
struct id_field {
    uint32_t place;
    enum id_kind kind;
};

struct binding {
    bool is_current; /* false until it is made, and once its type has gained a field */
    uint32_t field_count;
    VECTOR(struct bound_rule) rules;
    VECTOR(uint32_t) text_fields;
    VECTOR(struct id_field) id_fields;
};

/* Replaces what `binding` held. `states` has the state of each of event_families. */
void binding_make(struct binding *binding, struct trace *trace, struct event_type *type, void *const *states);
void binding_free(struct binding *binding);
