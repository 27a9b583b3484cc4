/* Compressed fields of a packet. */
#pragma once

#include "importers/common/decompressor.h"

/* Replaces the contents of `out`. False, leaving what came before in `out`, if the data is damaged, cut off
 * or larger than LIMIT_RECORD_SIZE. */
bool decompress_field(enum compression kind, struct bytes packed, struct buffer *out);
