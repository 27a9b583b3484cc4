/* The fields of one printed event. Names and texts borrow from the line or from static text. */
#pragma once

#include "model/arg_list.h"

enum {
    MAX_PRINTED_FIELDS = 48
};

struct printed_field {
    struct bytes name;
    enum arg_kind kind; /* ARG_INT, ARG_UINT or ARG_STRING */
    int64_t number;
    struct bytes text;
};

struct printed_fields {
    size_t count;
    struct printed_field items[MAX_PRINTED_FIELDS];
};

/* Adds the fields of an event whose form we do not know, by the habits of kernel authors: "key=value",
 * "key = value,", "key: value," and "key 12". What fits none of these is kept in a field named "text". */
void printed_fields_guess(struct printed_fields *fields, struct bytes body);

/* There must be room. */
static inline void printed_fields_add_text(struct printed_fields *fields, struct bytes name,
                                           struct bytes text)
{
    fields->items[fields->count++] = (struct printed_field){.name = name, .kind = ARG_STRING, .text = text};
}
