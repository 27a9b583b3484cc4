/* Inside the sorter: puts gathered records in time order. */
#pragma once

#include "importers/common/sorter/stream.h"

/* The `count` records stored in `gathered`, in order and stably. Free the result. `*late_count` is how many
 * came after a later one. */
struct record *records_in_order(struct bytes gathered, size_t count, size_t *late_count);
