/* Copies of a message only what an allow-list names. The lists are the schemas in allowed/.
 *
 * A field is copied only if its wire type is the declared one, so text cannot pass in the place of a number.
 * A repeated number may come packed only where it is declared so. */
#pragma once

#include <protobuf-c/protobuf-c.h>

#include "importers/common/wire.h"

/* An id, in what was copied, of an entry in this field of InternedData. */
struct reference {
    uint32_t kind;
    uint64_t iid;
};

struct filter {
    struct buffer out;
    VECTOR(struct reference) references;
    bool notes_references;
    bool met_damage;
    uint64_t unlisted; /* how many fields were left out */
};

/* Adds one field, if `list` allows it. Returns whether it did. */
bool filter_field(struct filter *filter, const ProtobufCMessageDescriptor *list,
                  const struct wire_field *field);
/* Adds the allowed fields of `message`. Those with a bit in `handled` are the caller's, and not counted. */
void filter_fields(struct filter *filter, const ProtobufCMessageDescriptor *list, struct bytes message,
                   uint64_t handled);
/* Adds `field`, which is a message, with what `list` allows of it. */
void filter_message(struct filter *filter, const ProtobufCMessageDescriptor *list,
                    const struct wire_field *field);

#define FIELD_BIT(number) ((uint64_t)1 << (number))
