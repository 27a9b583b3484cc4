/* Holds back a sequence's interned strings until something that is kept refers to one. A writer may intern on
 * behalf of several processes, so the strings themselves have no owner. */
#pragma once

#include "importers/redact/filter.h"
#include "importers/redact/report.h"
#include "model/map.h"

/* All zeros is an empty store. */
struct interned {
    struct map places; /* from a kind and an iid to a place in `entries` plus 1, or 0 once it is written */
    struct buffer entries;
};

/* These count each entry as dropped until it is written. False if the InternedData message is damaged. */
bool interned_add(struct interned *interned, struct bytes interned_data, struct tally *tally);
/* Adds to the packet being written the entries that it refers to and that are not in the output yet. */
void interned_write_referred(struct interned *interned, struct filter *filter, struct tally *tally);

bool interned_has(const struct interned *interned, struct reference reference);
/* Also leaves the store empty and ready for use. */
void interned_free(struct interned *interned);
