/* Bundles of kernel events. The first phase only surveys a bundle and pushes it whole; the merge thread
 * decodes it when its time comes. */
#pragma once

#include "importers/perfetto/module.h"

struct bundles;

struct bundles *bundles_new(struct import *import, struct perfetto_reader *reader);
void bundles_free(struct bundles *bundles);

/* False if the bundle is damaged; the events before the damage are kept. */
bool bundles_read(struct bundles *bundles, const struct packet *packet, struct bytes encoded);
/* From when the events of every CPU are in the trace, as a ring buffer loses the start of each at a different
 * time. INT64_MIN if the trace does not say. */
int64_t bundles_all_cpus_start(const struct bundles *bundles);
